"""What a Swift package or an Xcode project says of itself, and the commands that build it."""

import re
import shlex
from collections.abc import Iterator

from lodemap.parsers.languages.ecosystems import Default, Ecosystem, Fact, Landmark, Manifest, Topic
from lodemap.parsers.manifests import load_xml
from lodemap.workspace.paths import name_of


def _read_package(manifest: Manifest) -> Iterator[Fact]:
    name = re.search(r'\bPackage\(\s*+name:\s*+"([^"\n]*+)"', manifest.text)
    yield Fact(Topic.PACKAGES, name[1] if name else "")


def _read_scheme(manifest: Manifest) -> Iterator[Fact]:
    """A shared scheme. The one with the name of its project is the main one."""
    container, *_, file = manifest.path.split("/")[-4:]
    (project, _, kind), scheme = container.rpartition("."), name_of(file).removesuffix(".xcscheme")
    if kind in ("xcodeproj", "xcworkspace"):
        option = "-project" if kind == "xcodeproj" else "-workspace"
        command = shlex.join(["xcodebuild", option, container, "-scheme", scheme])
        weight = 0.7 if scheme == project else 0.1
        yield Fact(Topic.BUILD, f"{command} build", weight=weight)
        if load_xml(manifest.text).find("TestAction/*/TestableReference") is not None:
            yield Fact(Topic.TEST, f"{command} test", weight=weight)


ECOSYSTEMS = (
    Ecosystem(
        "Swift",
        ("swift", "objc"),
        readers={"Package.swift": _read_package, "*/xcshareddata/xcschemes/*.xcscheme": _read_scheme},
        defaults=(
            Default("Package.swift", Topic.BUILD, "swift build"),
            Default("Package.swift", Topic.TEST, "swift test", r"\.testTarget\("),
            Default(".swiftlint.yml", Topic.LINT, "swiftlint"),
            Default(".swiftformat", Topic.FORMAT, "swiftformat ."),
        ),
        landmarks=(
            Landmark(Topic.ENTRY, "main.swift"),
            Landmark(
                Topic.ENTRY,
                "*App.swift *Main.swift AppDelegate.swift entrypoint.swift",
                text=r"(?m)^@(?:main|UIApplicationMain|NSApplicationMain)\b",
            ),
            Landmark(Topic.ROUTES, "routes.swift"),
            Landmark(Topic.SETTINGS, "*.xcconfig *.xcconfig.template configure.swift", weight=0.6),
        ),
        programs={
            Topic.TEST: r"swift test|xcodebuild(?: \S+)*? test|fastlane tests?",
            Topic.BUILD: "swift build|xcodebuild",
            Topic.LINT: "swiftlint|swift[ -]format lint",
        },
        launchers="bundle exec|xcrun",
    ),
)
