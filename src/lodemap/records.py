"""The frozen records that the library returns. Paths are relative to the root; lines count from 1."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import ClassVar, Literal

Confidence = Literal["resolved", "guess"]
Where = Literal["", "code", "string", "text", "comment", "docs"]
PollingCause = Literal["", "settings", "mount", "inotify_limit", "events_failed"]


class Results[T](list[T]):
    """A list that a limit may have cut. `total` is its length before that; `note` names any other gap.

    For references, `unlisted` counts the lines that hold the name but define it or mean something else by it.
    """

    def __init__(
        self, items: Iterable[T] = (), total: int | None = None, note: str = "", unlisted: int = 0
    ) -> None:
        super().__init__(items)
        self.total = len(self) if total is None else total
        self.note = note
        self.unlisted = unlisted


@dataclass(frozen=True, slots=True)
class Symbol:
    """A definition. Its lines include decorators; `score` is set by a search."""

    name: str
    qualified_name: str
    kind: str
    path: str
    start_line: int
    end_line: int
    signature: str
    doc: str = ""
    score: float = 0.0


@dataclass(frozen=True, slots=True)
class FileOutline:
    """A file and its symbols."""

    path: str
    language: str
    symbols: tuple[Symbol, ...]


@dataclass(frozen=True, slots=True)
class SearchHit:
    """A ranked chunk: a symbol, or a stretch of text outside any."""

    path: str
    start_line: int
    end_line: int
    qualified_name: str
    score: float


@dataclass(frozen=True, slots=True)
class GrepHit:
    """A matching line, its enclosing symbol, and the lines around it."""

    path: str
    line: int
    text: str
    qualified_name: str
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Snippet:
    """A run of lines of one file. `note` names a guessed encoding, an installed package, or what was cut."""

    path: str
    start_line: int
    end_line: int
    content: str
    note: str = ""


@dataclass(frozen=True, slots=True)
class BadTarget:
    """One of several targets that could not be shown. `error` says why, and what to try."""

    target: str
    error: str


@dataclass(frozen=True, slots=True)
class Import:
    """An import as written, and the files that it names. If there are none, `note` says why."""

    module: str
    line: int
    paths: tuple[str, ...]
    note: Literal["", "outside", "unused", "no indexed file"] = ""


@dataclass(frozen=True, slots=True)
class Reference:
    """A use at `path:line`. `qualified_name` is the symbol that holds it or, for a callee, the one called."""

    path: str
    line: int
    qualified_name: str
    confidence: Confidence
    text: str
    kind: str = "call"
    target: str = ""
    where: Where = ""
    """What holds a `mention`. `text` is a template, configuration or any other file that is not parsed."""


@dataclass(frozen=True, slots=True)
class Impact:
    """What a change can reach, nearest first, and its tests, likeliest first. `note` says what was cut."""

    FIRST_TESTS: ClassVar[int] = 10

    symbols: tuple[Symbol, ...]
    files: tuple[str, ...]
    tests: tuple[str, ...]
    note: str = ""
    commands: tuple[str, ...] = ()
    """Lines for a POSIX shell in the root, which together run `tests`."""
    first_commands: tuple[str, ...] = ()
    """The same for the first `FIRST_TESTS` of them, if there are more."""
    tests_are_guessed: bool = False
    """Whether no link leads to any of `tests`."""


@dataclass(frozen=True, slots=True)
class Step:
    """A function in a chain. `line` is where it calls the next step or else, where it is defined."""

    path: str
    line: int
    qualified_name: str
    confidence: Confidence
    """Of the link from the step before."""
    via: str = ""
    """That link, unless a plain call: `implementation`, `reference`, or a route such as `GET /users`."""


@dataclass(frozen=True, slots=True)
class Trace:
    """Chains of calls, best first. `text` is for the model, and also says where a chain breaks."""

    paths: tuple[tuple[Step, ...], ...]
    text: str


@dataclass(frozen=True, slots=True)
class Commit:
    """`date` is the author's, as in `2026-03-01`. `body` is the start of the rest of the message."""

    hash: str
    date: str
    author: str
    subject: str
    body: str = ""
    note: str = ""
    """Whether it `added` the target, or from where it moved or renamed it."""


@dataclass(frozen=True, slots=True)
class History:
    """The commits that shaped `target`, newest first, and the files that they most often changed too.

    If a limit leaves fewer commits than `total`, the last is still the oldest. `note` names any other gap.
    """

    target: str
    commits: tuple[Commit, ...]
    files: tuple[str, ...]
    total: int
    note: str = ""


@dataclass(frozen=True, slots=True)
class FileGraph:
    """Imports between files, or between folders."""

    files: tuple[str, ...]
    edges: tuple[tuple[str, str], ...]
    cycles: tuple[tuple[str, ...], ...]


@dataclass(frozen=True, slots=True)
class RepoMap:
    """An overview of the repository, by importance."""

    text: str
    tokens: int


@dataclass(frozen=True, slots=True)
class Span:
    """A run of lines that a pack shows whole."""

    start_line: int
    end_line: int
    content: str


@dataclass(frozen=True, slots=True)
class PackFile:
    """One file of a pack, and why it is there."""

    path: str
    score: float
    reasons: tuple[str, ...]
    spans: tuple[Span, ...]


@dataclass(frozen=True, slots=True)
class Lead:
    """A place that a pack names without showing it, of at most 80 lines."""

    path: str
    start_line: int
    end_line: int
    qualified_name: str


@dataclass(frozen=True, slots=True)
class Pack:
    """`text` is for the model; `files` and `leads`, each best first, are for the program.

    As `known` in a later request, `id` stands for the code of this pack and for all that it took as known.
    """

    text: str
    tokens: int
    files: tuple[PackFile, ...]
    leads: tuple[Lead, ...] = ()
    id: str = ""


@dataclass(frozen=True, slots=True)
class Progress:
    """How far a stage of a long job has come; `total` is 0 while it is unknown."""

    stage: str
    done: int
    total: int
    seconds_left: float | None = None


@dataclass(frozen=True, slots=True)
class BuildReport:
    """The size of the index, and the work that bringing it up to date took."""

    files: int
    symbols: int
    parsed: int
    removed: int
    skipped: int
    seconds: float


@dataclass(frozen=True, slots=True)
class Skipped:
    """A file or folder that was left out, or indexed only in part. `reason` is worded for a person.

    If a file both parsed badly and has a guessed encoding, `kind` names the trouble with parsing.
    """

    path: str
    reason: str
    kind: Literal["left_out", "text_only", "partly_parsed", "guessed_encoding"] = "left_out"


@dataclass(frozen=True, slots=True)
class Status:
    """What the index holds. `languages` counts files, and `polling` says why a watcher polls, if it does."""

    root: str
    files: int
    symbols: int
    languages: Mapping[str, int]
    skipped: tuple[Skipped, ...]
    index: str
    freshness: str
    polling: PollingCause = ""
    backlog: int = 0
    """How many files of a huge tree have yet to be indexed."""
