"""Write the shell commands that run some test files."""

import posixpath
import re
import shlex
from collections.abc import Iterable
from fnmatch import fnmatchcase

from lodemap.index.impact.suite import runners_of
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.languages.runners import Runner
from lodemap.workspace.paths import ancestors, name_of, parent_of


def commands_for(snapshot: Snapshot, tests: Iterable[str]) -> tuple[list[str], int]:
    """A command for each runner and project, for a POSIX shell in the root; and how many tests have none."""
    groups: dict[tuple[Runner, str], list[str]] = {}
    without_runner = 0
    for test in tests:
        if found := _runner_and_project(snapshot, test):
            groups.setdefault(found, []).append(_below(found[1], test))
        else:
            without_runner += 1
    return [_command(snapshot, *group, paths) for group, paths in groups.items()], without_runner


def _runner_and_project(snapshot: Snapshot, test: str) -> tuple[Runner, str] | None:
    """The first runner that suits a test, reduced to what shapes its command, and the folder to run it in."""
    file = snapshot.file(test)
    for runner in runners_of(file.language) if file else ():
        if runner.test_text and not re.search(runner.test_text, snapshot.text(test)):
            continue
        projects = (folder for folder in ancestors(test) if _is_project(snapshot, runner, folder))
        project = next(projects, None) if runner.project_files else ""
        if project is not None and re.search(runner.test_path, _below(project, test)):
            return runner._replace(project_files=(), project_text="", test_path="", test_text=""), project
    return None


def _is_project(snapshot: Snapshot, runner: Runner, folder: str) -> bool:
    return snapshot.memoised(
        (_is_project, runner, folder),
        lambda: any(
            fnmatchcase(name_of(path), glob) and re.search(runner.project_text, snapshot.text(path))
            for path in snapshot.files_in(folder)
            for glob in runner.project_files
        ),
    )


def _command(snapshot: Snapshot, runner: Runner, project: str, paths: list[str]) -> str:
    arguments = list(dict.fromkeys(_argument(runner, path) for path in paths)) if runner.argument else []
    if runner.separator:
        arguments = [runner.prefix + runner.separator.join(arguments)]
    if runner.option:
        arguments = [word for argument in arguments for word in (runner.option, argument)]
    line = shlex.join([_program(snapshot, runner, project), *runner.command[1:], *arguments])
    return f"(cd {shlex.quote(_not_an_option(project))} && {line})" if project else line


def _program(snapshot: Snapshot, runner: Runner, project: str) -> str:
    folders = ancestors(posixpath.join(project, runner.wrapper)) if runner.wrapper else ()
    for levels, folder in enumerate(folders):
        if snapshot.has(posixpath.join(folder, runner.wrapper)):
            return ("../" * levels or "./") + runner.wrapper
    return runner.command[0]


def _argument(runner: Runner, path: str) -> str:
    bare = posixpath.splitext(path)[0]
    parts = {"path": path, "folder": parent_of(path), "stem": name_of(bare), "module": bare.replace("/", ".")}
    return _not_an_option(runner.argument.format_map(parts))


def _not_an_option(path: str) -> str:
    """Programs read a word that starts with `-` as an option, and some read `@name` as a file of options."""
    return f"./{path}" if path.startswith(("-", "@")) else path


def _below(folder: str, path: str) -> str:
    return path.removeprefix(f"{folder}/") if folder else path
