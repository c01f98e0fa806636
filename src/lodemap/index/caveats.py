"""What an answer must admit: a guessed encoding, broken settings, a failure of git."""

from collections.abc import Iterable

from lodemap.index.store import Store
from lodemap.index.view import View
from lodemap.workspace.config import settings_notes
from lodemap.workspace.ledger import GIT_ENTRY
from lodemap.workspace.places import printable
from lodemap.workspace.text import is_guess

_ASSUMED = "not valid UTF-8, so read as"
_NAMED_FILES = 3


def with_assumed_encoding(reason: str, encoding: str) -> str:
    """An indexed file's remark for `status`, which starts with its encoding if that is a guess."""
    return "; ".join(filter(None, (f"{_ASSUMED} {encoding}" if is_guess(encoding) else "", reason)))


def file_caveat(view: View, path: str) -> str:
    """A note for a reply that shows text of this file; empty unless its encoding is a guess."""
    entry = Store(view.db).entry(path)
    return f"{printable(path)} is {entry.reason}" if entry and entry.reason.startswith(_ASSUMED) else ""


def caveats_of(view: View, shown: Iterable[str] = ()) -> list[str]:
    """The notes for any answer, then those for the files whose text it shows."""
    git = Store(view.db).entry(GIT_ENTRY)
    return [*settings_notes(view.root), *([git.reason] if git else []), *_file_caveats(view, shown)]


def encoding_note(view: View, shown: Iterable[str]) -> str:
    """The note for a list that quotes lines of these files; empty unless an encoding is a guess."""
    return "; ".join(_file_caveats(view, shown))


def _file_caveats(view: View, shown: Iterable[str]) -> list[str]:
    files = list(filter(None, (file_caveat(view, path) for path in dict.fromkeys(shown))))
    if len(files) > _NAMED_FILES:
        files[_NAMED_FILES:] = [f"status names the encodings of {len(files) - _NAMED_FILES:,} more"]
    return files
