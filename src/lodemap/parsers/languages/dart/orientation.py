"""What a pubspec.yaml says of its project, and the commands of Dart, Flutter and Melos."""

import re
from collections.abc import Iterator

from lodemap.parsers.languages.ecosystems import Default, Ecosystem, Fact, Landmark, Manifest, Topic, task
from lodemap.parsers.manifests import Table, load_yaml, table_at, text_at, texts_at


def _read_pubspec(manifest: Manifest) -> Iterator[Fact]:
    package = load_yaml(manifest.text)
    yield Fact(Topic.PACKAGES, text_at(package, "name"))
    if not (description := text_at(package, "description")).startswith("A new Flutter "):
        yield Fact(Topic.ABOUT, description)
    yield from _scripts(table_at(package, "melos"))


def _scripts(melos: Table) -> Iterator[Fact]:
    scripts = table_at(melos, "scripts")
    for name in scripts:
        body = texts_at(scripts, name) or texts_at(scripts, name, "run") or texts_at(scripts, name, "exec")
        yield task("melos run", name, body)


def _sdk(manifest: Manifest) -> str:
    return "flutter" if re.search(r"sdk:\s*flutter", manifest.text) else "dart"


ECOSYSTEMS = (
    Ecosystem(
        "Dart",
        ("dart",),
        readers={"pubspec.yaml": _read_pubspec, "melos.yaml": lambda each: _scripts(load_yaml(each.text))},
        tool=_sdk,
        defaults=(
            Default("pubspec.yaml", Topic.SETUP, "{tool} pub get"),
            Default("pubspec.yaml", Topic.TEST, "{tool} test", beside="test"),
            Default("pubspec.yaml", Topic.LINT, "{tool} analyze", beside="lib"),
            Default("pubspec.yaml", Topic.RUN, "flutter run", r"sdk:\s*flutter", beside="lib/main.dart"),
        ),
        landmarks=(Landmark(Topic.ENTRY, "lib/main.dart bin/*.dart", in_package=True),),
        programs={
            Topic.TEST: "(?:dart|flutter) test",
            Topic.LINT: "(?:dart|flutter) analyze|dart format .*--set-exit-if-changed",
            Topic.BUILD: "flutter build|dart compile",
        },
        launchers="fvm",
        task_calls="melos run ",
    ),
)
