import subprocess
import sys
from pathlib import Path

from lodemap.index.impact.commands import commands_for
from lodemap.tools import render
from tests.trees import write

# Each project has a folder: its other files, its tests, and the command that runs those.
PROJECTS = {
    "go": ({"go.mod": "module m\n"}, ["a/x_test.go", "a/y_test.go", "z_test.go"], "go test ./a ./"),
    "django": ({"manage.py": "import django\n"}, ["shop/tests.py"], "python manage.py test shop.tests"),
    "pytest": ({"pytest.ini": "[pytest]\n"}, ["-x/test_a b.py"], "python -m pytest './-x/test_a b.py'"),
    "vitest": (
        {"package.json": '{"scripts": {"test": "vitest"}}'},
        ["a.test.ts"],
        "npx vitest run a.test.ts",
    ),
    "maven": (
        {"pom.xml": "<project/>", "mvnw": "#!/bin/sh\n"},
        ["src/test/java/ATest.java", "src/test/java/BTest.java"],
        "./mvnw test -Dtest=ATest,BTest",
    ),
    "gradle": ({"build.gradle": "plugins {}"}, ["src/test/kotlin/ATest.kt"], "gradle test --tests ATest"),
    "cargo": ({"Cargo.toml": "[package]\n"}, ["tests/cli.rs"], "cargo test --test cli"),
    "rspec": ({"Gemfile": "gem 'rspec'\n"}, ["spec/a_spec.rb"], "bundle exec rspec spec/a_spec.rb"),
}


def test_each_project_gets_the_command_of_its_runner(root, repo):
    tests = ["native/a_test.c"]
    for folder, (files, own, _) in PROJECTS.items():
        write(root / folder, files)
        tests += [f"{folder}/{test}" for test in own]
    write(root, dict.fromkeys(tests, "x\n"))
    expected = [f"(cd {folder} && {command})" for folder, (_, _, command) in PROJECTS.items()]
    assert repo._read(lambda snapshot: commands_for(snapshot, tests)) == (expected, 1)


def test_the_printed_command_runs_the_listed_tests_alone(root, repo):
    test = "from tax import rate\ndef test_it(): assert rate()\n"
    files = {"tax.py": "def rate(): return 1\n", "tests/test_other.py": "def test_it(): assert False\n"}
    write(root, files | {"tests/test_a.py": test, "tests/test_it's.py": test})
    (command,) = repo.impact("rate").commands
    environment = {"PATH": str(Path(sys.executable).parent), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run(command, shell=True, cwd=root, env=environment, capture_output=True, text=True)
    assert done.returncode == 0 and "2 passed" in done.stdout


def test_a_list_that_is_cut_has_the_command_for_its_first_tests(root, repo):
    tests = {f"tests/test_{n}.py": "from tax import rate\ndef test_it(): rate()\n" for n in range(12)}
    write(root, tests | {"tax.py": "def rate(): ...\n"})
    reach = repo.impact("rate")

    def commands(window):
        return [row for row in render.impact(reach, window) if row.startswith("run")]

    assert commands(slice(None)) == [f"run: python -m pytest {' '.join(reach.tests)}"]
    assert commands(slice(11)) == [f"run the first 10: python -m pytest {' '.join(reach.tests[:10])}"]
    assert commands(slice(11, 22)) == []
