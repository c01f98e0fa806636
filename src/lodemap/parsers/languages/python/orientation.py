"""What a Python project says of itself, and the commands of its tools."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from lodemap import lazy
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
from lodemap.parsers.manifests import Table, table_at, text_at, texts_at
from lodemap.workspace import toml
from lodemap.workspace.paths import name_of

if TYPE_CHECKING:
    from lodemap.parsers.languages.python import projects
else:
    projects = lazy.module("lodemap.parsers.languages.python.projects")

_MANAGERS = {
    "uv.lock": "uv",
    "poetry.lock": "poetry",
    "pdm.lock": "pdm",
    "Pipfile.lock": "pipenv",
    "Pipfile": "pipenv",
}


def _runner(manifest: Manifest) -> str:
    """What runs a program in the project's environment."""
    return next((f"{_MANAGERS[name_of(lock)]} run " for lock in manifest.nearest(_MANAGERS)), "")


def _read_pyproject(manifest: Manifest) -> Iterator[Fact]:
    settings = toml.loads(manifest.text)
    tool = table_at(settings, "tool")
    project = table_at(tool, "poetry") | table_at(settings, "project")
    scripts = table_at(project, "scripts") | table_at(project, "gui-scripts")
    yield from unnamed_package(manifest)
    yield from _described(project, [f"{name}={text_at(scripts, name)}" for name in scripts])
    for runner, tasks in (
        (f"{_runner(manifest)}poe", table_at(tool, "poe", "tasks")),
        (f"{_runner(manifest)}task", table_at(tool, "taskipy", "tasks")),
        ("pdm run", table_at(tool, "pdm", "scripts")),
        ("hatch run", table_at(tool, "hatch", "envs", "default", "scripts")),
    ):
        for name in tasks:
            yield task(runner, name, texts_at(tasks, name) or texts_at(tasks, name, "cmd"))


def _read_setup_script(manifest: Manifest) -> Iterator[Fact]:
    arguments = projects.setup_arguments(manifest.text)
    return _described(arguments, texts_at(arguments, "entry_points", "console_scripts"))


def _read_setup_settings(manifest: Manifest) -> Iterator[Fact]:
    settings = projects.read_ini(manifest.text)
    scripts = text_at(settings, "options.entry_points", "console_scripts")
    return _described(table_at(settings, "metadata"), scripts.splitlines())


def _read_tox(manifest: Manifest) -> Iterator[Fact]:
    for section, settings in projects.read_ini(manifest.text).items():
        if re.fullmatch(r"testenv:[\w.-]+", section):
            yield task(
                "tox -e", section.partition(":")[2], text_at(settings, "commands").strip().splitlines()
            )


def _read_noxfile(manifest: Manifest) -> Iterator[Fact]:
    """A session that is given a name of its own is left out."""
    for options, name in re.findall(r"(?m)^@nox\.session([^\n]*+)\ndef (\w++)", manifest.text):
        if "name=" not in options:
            yield task("nox -s", name)


def _described(project: Table, scripts: list[str]) -> Iterator[Fact]:
    if name := text_at(project, "name"):
        yield Fact(Topic.PACKAGES, name)
    if (description := text_at(project, "description")) != "Add your description here":
        yield Fact(Topic.ABOUT, description)
    for name, _, function in (script.partition("=") for script in scripts):
        yield Fact(Topic.ENTRY, name.strip(), function.strip())


_LOCKS = " ".join(_MANAGERS)
_CONSTANTS = r"(?ms)\A(?>.*?^ *[A-Z][A-Z_]+ ?[=:]){3}|Settings\)|\benviron\b"
_SETTINGS = "pyproject.toml setup.cfg tox.ini"
_REQUIREMENTS = "requirements*.txt requirements/*.txt Pipfile"

ECOSYSTEMS = (
    Ecosystem(
        "Python",
        ("python",),
        readers={
            "pyproject.toml": _read_pyproject,
            "setup.py": _read_setup_script,
            "setup.cfg": _read_setup_settings,
            "requirements.txt Pipfile": unnamed_package,
            "tox.ini": _read_tox,
            "noxfile.py": _read_noxfile,
        },
        tool=_runner,
        defaults=(
            Default("pyproject.toml", Topic.SETUP, "uv sync", beside="uv.lock"),
            Default("pyproject.toml", Topic.SETUP, "poetry install", beside="poetry.lock"),
            Default("pyproject.toml", Topic.SETUP, "pdm install", beside="pdm.lock"),
            Default("Pipfile", Topic.SETUP, "pipenv install --dev"),
            Default("requirements.txt", Topic.SETUP, "pip install -r requirements.txt", unless=_LOCKS),
            Default("pyproject.toml", Topic.SETUP, "pip install -e .", r"\[build-system\]", unless=_LOCKS),
            Default("pytest.ini pytest.toml", Topic.TEST, "{tool}pytest"),
            Default(_SETTINGS, Topic.TEST, "{tool}pytest", r"\[(?:tool[.:])?pytest\b"),
            Default(f"{_SETTINGS} {_REQUIREMENTS}", Topic.TEST, "{tool}pytest", r"\bpytest\b", weight=0.9),
            Default(
                "manage.py",
                Topic.TEST,
                "{tool}python manage.py test",
                "django",
                unless="pytest.ini conftest.py",
                weight=0.6,
            ),
            Default("tests/runtests.py", Topic.TEST, "{tool}python tests/runtests.py"),
            Default("tox.ini tox.toml", Topic.TEST, "tox", r"\[(?:testenv|env_run_base)\]", weight=0.5),
            Default("ruff.toml .ruff.toml", Topic.LINT, "{tool}ruff check"),
            Default("pyproject.toml", Topic.LINT, "{tool}ruff check", r"\[tool\.ruff\b"),
            Default(".flake8 setup.cfg tox.ini", Topic.LINT, "{tool}flake8", r"\[flake8\]", weight=0.8),
            Default(f"mypy.ini {_SETTINGS}", Topic.LINT, "{tool}mypy .", r"\[(?:tool\.)?mypy\]", weight=0.6),
            Default("pyproject.toml", Topic.FORMAT, "{tool}black .", r"\[tool\.black\]"),
            Default("pyproject.toml", Topic.FORMAT, "{tool}ruff format", r"\[tool\.ruff\.format\]"),
            Default("manage.py", Topic.RUN, "{tool}python manage.py runserver", "django"),
        ),
        landmarks=(
            Landmark(
                Topic.ENTRY, "manage.py wsgi.py asgi.py", text=r"(?m)__main__|^app(?:lication)? =|create_app"
            ),
            Landmark(Topic.ENTRY, "__main__.py", weight=0.9),
            Landmark(
                Topic.ENTRY,
                mentions="FastAPI Flask Starlette create_app",
                text=r"(?m)^(?:\w+ = (?:flask\.)?(?:FastAPI|Flask|Starlette)|def create_app)\(",
            ),
            Landmark(Topic.ENTRY, "*.py", text=r"(?m)^if __name__ ==", in_package=True, weight=0.4),
            Landmark(Topic.SETTINGS, "settings.py *_settings.py", text=_CONSTANTS),
            Landmark(Topic.SETTINGS, "settings/*.py config/*.py configs/*.py config.py", text=_CONSTANTS),
            Landmark(Topic.SETTINGS, mentions="BaseSettings", text=r"\bBaseSettings\):"),
        ),
        programs={
            Topic.TEST: r"pytest|py\.test|unittest|manage\.py test|runtests\.py"
            r"|(?:tox|nox)(?: run)?$|hatch test",
            Topic.LINT: r"ruff check|(?:ruff format|black|isort) .*--check(?:-only)?"
            r"|flake8|pylint|mypy|pyright|ty check",
            Topic.FORMAT: "ruff format|black|isort",
            Topic.BUILD: "(?:uv|poetry|pdm|hatch) build|build$",
        },
        launchers=r"(?:uv|poetry|pdm|pipenv|hatch|coverage) run(?: --(?:group|extra|with) \S+| --\S+)*"
        r"|uvx|python3?|-m",
        task_calls=r"tox (?:run )?-e ?|nox -s |poe ",
    ),
)
