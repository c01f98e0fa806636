"""What is remembered of the disk between two looks at it."""

from typing import NamedTuple, Protocol

GIT_ENTRY = ".git"
"""The name under which a folder records that git failed there."""


class Entry(NamedTuple):
    """A path that no rule ignores."""

    path: str
    is_folder: bool
    stamp: int | None
    """None for a file that has not been read: it waits in the backlog, or its name or type leaves it out."""
    reason: str = ""
    rules: bytes = b""
    """A digest of a folder's rules: while it stands, so does all that was decided below the folder.
    For a file, the roles that `.gitattributes` declares."""


class KnownEntries(Protocol):
    """The entries as they were last seen."""

    def entry(self, path: str) -> Entry | None: ...

    def children(self, folder: str) -> list[Entry]: ...
