"""What a gem or a Rails application says of itself. Its files are programs, so only plain lines are read."""

import re
from collections.abc import Iterator

from lodemap.parsers.languages.ecosystems import (
    Default,
    Ecosystem,
    Fact,
    Landmark,
    Manifest,
    Topic,
    task,
    unnamed_package,
)
from lodemap.parsers.modules import join
from lodemap.workspace.paths import name_of

_TASK_CLASSES = {
    "Rake::TestTask": "test",
    "Minitest::TestTask": "test",
    "RSpec::Core::RakeTask": "spec",
}
"""Each with the name that its task has unless it is given one."""


def _read_gemspec(manifest: Manifest) -> Iterator[Fact]:
    for topic, field in ((Topic.PACKAGES, "name"), (Topic.ABOUT, "summary")):
        stated = re.search(rf"""\.{field}\s*+=\s*+(["'])([^\n#]*?)\1""", manifest.text)
        yield Fact(topic, stated[2] if stated else "")
    library = join(manifest.home, "lib", name_of(manifest.path).removesuffix(".gemspec") + ".rb")
    if manifest.tree.has(library):
        yield Fact(Topic.ENTRY, library)


def _read_rakefile(manifest: Manifest) -> Iterator[Fact]:
    """A task that is indented may be in a namespace, which is part of its name."""
    runner = "bundle exec rake" if manifest.nearest(["Gemfile"]) else "rake"
    for name in re.findall(r"""(?m)^task[ (]++[:"']?(\w++(?::\w++)*+)""", manifest.text):
        yield task(runner, name)
    for kind, name in re.findall(r"""(?m)^([\w:]++)\.(?:new|create)(?:[ (]++[:"'](\w++))?""", manifest.text):
        if kind in _TASK_CLASSES:
            yield task(runner, name or _TASK_CLASSES[kind])


ECOSYSTEMS = (
    Ecosystem(
        "Ruby",
        ("ruby",),
        readers={"*.gemspec": _read_gemspec, "Gemfile": unnamed_package, "Rakefile": _read_rakefile},
        defaults=(
            Default("Gemfile", Topic.SETUP, "bundle install"),
            Default("Gemfile *.gemspec", Topic.TEST, "bundle exec rspec", r"\brspec\b", beside="spec"),
            Default(".rspec", Topic.TEST, "bundle exec rspec", beside="Gemfile"),
            Default("bin/rails", Topic.TEST, "bin/rails test", beside="test/test_helper.rb"),
            Default(".rubocop.yml", Topic.LINT, "bundle exec rubocop", beside="Gemfile"),
            Default(".standard.yml", Topic.LINT, "bundle exec standardrb", beside="Gemfile"),
            Default("bin/rails", Topic.RUN, "bin/rails server", beside="config.ru"),
        ),
        landmarks=(
            Landmark(Topic.ENTRY, "config.ru config/application.rb", in_package=True),
            Landmark(Topic.ENTRY, "exe/*", in_package=True, weight=0.4),
            Landmark(
                Topic.SETTINGS,
                "config/application.rb config/environments/*.rb config/initializers/*.rb",
                in_package=True,
            ),
        ),
        programs={
            Topic.TEST: "rspec|rails test",
            Topic.LINT: "rubocop|standardrb|erb_?lint|brakeman",
        },
        launchers="bundle exec",
        task_calls="(?:bin/)?rake ",
    ),
)
