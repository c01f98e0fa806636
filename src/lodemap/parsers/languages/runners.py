"""How a language's tests are run. Each language's folder may declare `RUNNERS` in its `testing.py`."""

from typing import NamedTuple


class Runner(NamedTuple):
    """A program that runs tests. A test file is run by the first runner whose conditions it meets."""

    command: tuple[str, ...]
    argument: str = "{path}"
    """What selects one test file; if empty, the command runs them all.

    `{path}` and `{folder}` start at the project's folder. `{stem}` is the file's name without its extension,
    and `{module}` is the path without it, with dots for slashes.
    """
    option: str = ""
    """The option that precedes each argument."""
    separator: str = ""
    """If given, the arguments are joined by it into one, which starts with `prefix`."""
    prefix: str = ""
    wrapper: str = ""
    """A script that is run in place of the program, if the project's folder or one above it has it."""

    project_files: tuple[str, ...] = ()
    """Globs for the names of the files that mark a project. The command runs in the nearest such folder.

    With none, it runs in the root.
    """
    project_text: str = ""
    """A regular expression that the project's file must contain. Other files do not mark a project."""
    test_path: str = ""
    """A regular expression that the test's `{path}` must contain."""
    test_text: str = ""
    """A regular expression that the test file must contain."""
    case_names: tuple[str, ...] = ()
    """Functions that declare a test. If given, a file that names none of them only supports the tests."""
