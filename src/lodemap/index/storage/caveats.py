"""Warnings that go with an answer: a partial index, a guessed encoding, broken settings, a failure of git."""

from collections.abc import Iterable

from lodemap.index.storage.snapshot import Snapshot
from lodemap.index.storage.writer import Store
from lodemap.workspace.config import settings_notes
from lodemap.workspace.paths import printable
from lodemap.workspace.scan.entries import GIT_ENTRY
from lodemap.workspace.text import is_guess

_ASSUMED = "not valid UTF-8, so read as"
_NAMED_FILES = 3


def with_assumed_encoding(reason: str, encoding: str) -> str:
    """An indexed file's remark for `status`, which starts with its encoding if that is a guess."""
    return "; ".join(filter(None, (f"{_ASSUMED} {encoding}" if is_guess(encoding) else "", reason)))


def file_caveat(snapshot: Snapshot, path: str) -> str:
    """A note for a reply that shows text of this file; empty unless its encoding is a guess."""
    reason = snapshot.reason_if_encoding_guessed(path)
    return f"{printable(path)} is {reason}" if reason else ""


def caveats_of(snapshot: Snapshot, shown: Iterable[str] = ()) -> list[str]:
    """The notes for any answer, then those for the files whose text it shows."""
    git = Store(snapshot.db).entry(GIT_ENTRY)
    notes = (snapshot.caveat, *settings_notes(snapshot.root), git.reason if git else "")
    return [*filter(None, notes), *_file_caveats(snapshot, shown)]


def encoding_note(snapshot: Snapshot, shown: Iterable[str]) -> str:
    """The note for a list that quotes lines of these files; empty unless an encoding is a guess."""
    return "; ".join(_file_caveats(snapshot, shown))


def _file_caveats(snapshot: Snapshot, shown: Iterable[str]) -> list[str]:
    files = list(filter(None, (file_caveat(snapshot, path) for path in dict.fromkeys(shown))))
    if len(files) > _NAMED_FILES:
        files[_NAMED_FILES:] = [f"status names the encodings of {len(files) - _NAMED_FILES:,} more"]
    return files
