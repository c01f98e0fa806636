"""The commands of Mix, and the files that a Phoenix application starts from."""

from lodemap.parsers.languages.ecosystems import Default, Ecosystem, Landmark, Topic

ECOSYSTEMS = (
    Ecosystem(
        "Mix",
        ("elixir",),
        defaults=(
            Default("mix.exs", Topic.SETUP, "mix deps.get"),
            Default("mix.exs", Topic.BUILD, "mix compile"),
            Default("mix.exs", Topic.TEST, "mix test"),
            Default("mix.exs", Topic.LINT, "mix credo", ":credo"),
            Default("mix.exs", Topic.FORMAT, "mix format", beside=".formatter.exs"),
        ),
        landmarks=(
            Landmark(Topic.ENTRY, "application.ex"),
            Landmark(Topic.ROUTES, "router.ex", text=r"(?m)^  use \w+, :router"),
            Landmark(Topic.SETTINGS, "config/*.exs"),
        ),
        programs={Topic.TEST: "mix test", Topic.LINT: "mix credo|mix format .*--check-formatted"},
    ),
)
