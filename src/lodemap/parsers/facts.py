"""The facts that are extracted from one file. They depend only on its text and language."""

from typing import Any, NamedTuple

MAX_NAME = 200
PARTLY_PARSED = "much of it did not parse; some symbols may be missing"
"""The reason that `status` gives for a file whose facts are partial."""


class Definition(NamedTuple):
    """A symbol. A file's definitions are in source order, each after the one that encloses it."""

    name: str
    qualified_name: str
    kind: str
    start_line: int
    """The first decorator or attribute, else the first line of the declaration."""
    end_line: int
    name_line: int
    head_end_line: int
    """The last line of the signature."""
    doc_line: int
    """The first line of a doc comment above the definition, else `start_line`."""
    parent: int
    """The position of the enclosing definition in the file's list, or -1."""
    signature: str
    doc: str


class Facts(NamedTuple):
    """`imports` and `uses` hold only built-in types, since the index stores them with `marshal`."""

    definitions: list[Definition]
    imports: list[Any]
    uses: Any
    mentions: list[str]
    """The names that the file refers to or imports: the keys under which the index finds it."""
    is_partial: bool = False
    """Whether much of the code did not parse, so that definitions and uses may be missing."""


class TooComplexError(Exception):
    """The text is past a stated limit of the parsers; the message names it."""
