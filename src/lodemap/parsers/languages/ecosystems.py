"""The declaration of an ecosystem: the files that describe its projects, and what they say.

A language's folder may list `ECOSYSTEMS` in its `orientation.py`. Files are named by *patterns*, separated by
spaces. A pattern is the end of a path, such as `go.mod` or `.github/workflows/*.yml`, and its last part may
have one `*`. A leading `*/` is any folder. The folder in which the pattern starts is the file's *home*.
"""

import shlex
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from itertools import islice
from typing import NamedTuple

from lodemap.parsers.modules import join
from lodemap.parsers.tree import FileTree
from lodemap.workspace.paths import path_and_ancestors

_STEPS = 5
"""How many of a task's commands are kept."""


class Topic(Enum):
    """The values are the headings of the map, in their order."""

    ABOUT = "About"
    PACKAGES = "Packages"
    ENTRY = "Entry points"
    ROUTES = "Routes"
    SETTINGS = "Settings"
    GUIDES = "Guides"
    SETUP = "Set up"
    BUILD = "Build"
    TEST = "Test"
    LINT = "Lint"
    FORMAT = "Format"
    RUN = "Run"


COMMANDS = (Topic.SETUP, Topic.BUILD, Topic.TEST, Topic.LINT, Topic.FORMAT, Topic.RUN)


class Fact(NamedTuple):
    """One thing that a manifest says."""

    topic: Topic | None
    """None for a command whose purpose is to be told from its `task` and its programs."""
    text: str
    """A description, the name of a package, an entry point or a command line."""
    detail: str = ""
    """What a task or an entry point runs."""
    weight: float = 1.0
    """From 0 to 1: how likely it is to be the one that a newcomer wants."""
    task: str = ""
    """The name of the task that the command runs."""
    folder: str | None = None
    """Where the command runs, if not in the manifest's home."""


def task(runner: str, name: str, body: Iterable[str] = ()) -> Fact:
    """A named task, such as a target of a Makefile. `body` is the commands that it runs."""
    lines = (
        " ".join(line.split()) for step in islice(body, _STEPS) for line in step.split("\n", _STEPS)[:_STEPS]
    )
    return Fact(None, f"{runner} {shlex.quote(name)}", "; ".join(filter(None, lines)), task=name)


class Manifest(NamedTuple):
    """A file that describes a project."""

    path: str
    home: str
    tree: FileTree
    exists: Callable[[str], bool]
    """Whether there is a file or a folder at a path, even one that is too large or binary to be indexed."""

    @property
    def text(self) -> str:
        return self.tree.text(self.path)

    def has(self, name: str) -> bool:
        return self.exists(join(self.home, name))

    def nearest(self, names: Iterable[str]) -> list[str]:
        """The paths of the named files in the nearest folder, from the home upwards, that has any."""
        for folder in path_and_ancestors(self.home):
            if found := [join(folder, name) for name in names if self.exists(join(folder, name))]:
                return found
        return []


type Reader = Callable[[Manifest], Iterable[Fact]]
"""It raises `ValueError` for a file that does not parse."""


def unnamed_package(manifest: Manifest) -> Iterable[Fact]:
    """Read a file that marks a package and does not name it. A stated name wins."""
    return [Fact(Topic.PACKAGES, "", weight=0.99)]


class Default(NamedTuple):
    """A command that a tool offers to every project that has its file. It runs in the file's home."""

    files: str
    topic: Topic
    command: str
    """`{tool}` stands for the ecosystem's `tool`, and `{file}` for the name of the file."""
    text: str = ""
    """A regular expression that the file must contain."""
    beside: str = ""
    """Files or folders, separated by spaces, of which the home must have one."""
    unless: str = ""
    """Those of which it must have none."""
    weight: float = 1.0


class Landmark(NamedTuple):
    """A file that plays a part by convention, as `manage.py` does. It meets every condition that is given."""

    topic: Topic
    files: str = ""
    defines: str = ""
    """The name of a symbol."""
    mentions: str = ""
    """Names, separated by spaces, of which it uses one."""
    text: str = ""
    """A regular expression that it contains."""
    in_package: bool = False
    """Whether its home must be the root, or have one of the ecosystem's manifests."""
    is_folder: bool = False
    """Whether the landmark is the folder that holds such a file."""
    weight: float = 1.0


class Ecosystem(NamedTuple):
    name: str
    languages: tuple[str, ...] = ()
    """Its facts count for as much as there is code in these. With none, all code counts."""
    readers: Mapping[str, Reader] = {}
    """By the patterns of their files."""
    defaults: tuple[Default, ...] = ()
    tool: Callable[[Manifest], str] = lambda _: ""
    """What starts its commands in one project: the package manager of the lock file, or a wrapper script."""
    builds_from_top: bool = False
    """Whether a project inside another can only be built from the outer one."""
    landmarks: tuple[Landmark, ...] = ()
    programs: Mapping[Topic, str] = {}
    """Regular expressions for the start of a command line, by its purpose. The first to match decides."""
    launchers: str = ""
    """A regular expression for the words that may come before one of the `programs`, such as `npx`."""
    task_calls: str = ""
    """A regular expression for the start of a command line that runs a task, up to the task's name."""
