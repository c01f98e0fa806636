"""The files and lines that a task names: paths, links, and the frames of a stack trace in any language."""

import re
from typing import NamedTuple

from lodemap.index.storage.snapshot import Snapshot

_MAX_PLACES = 60
_MAX_NAMESAKES = 4
_PATH = re.compile(
    r"(?<![\w./\\@+-])([\w./\\@+-]{0,300}\w\.[A-Za-z]\w{0,9})\b"
    r"(?:(?:\", line |:line |, line | on line |#L|:|\()(\d{1,7}))?"
)
_WORD = re.compile(r"[A-Za-z_$][\w$]*")
_OUTERMOST_FIRST = "most recent call last"


class Place(NamedTuple):
    path: str
    line: int
    """0 if the task gives none."""
    ordinal: int
    """The definition that the task places there, or -1."""
    certainty: float
    """Less than 1 if the task could mean other files as well."""


def find_places(snapshot: Snapshot, text: str) -> list[Place]:
    """Those that are in the workspace, with the innermost frame of a stack trace first."""
    mentions = list(_PATH.finditer(text))
    if _OUTERMOST_FIRST in text:
        mentions.reverse()
    places: dict[Place, None] = {}
    for mention in mentions:
        paths = _files_meant(snapshot, mention[1].replace("\\", "/"))
        for path in paths:
            line = int(mention[2] or 0)
            places[Place(path, line, _definition_meant(snapshot, path, line, mention), 1 / len(paths))] = None
        if len(places) >= _MAX_PLACES:
            break
    return list(places)


def _files_meant(snapshot: Snapshot, written: str) -> list[str]:
    """The files whose paths end most like the written one. If it has a folder, that must match too."""
    parts = [part for part in written.split("/") if part.strip(".")]
    shared = {}
    for path in snapshot.files_named(parts[-1]):
        own = path.split("/")
        pairs = zip(reversed(parts), reversed(own), strict=False)
        length = next((n for n, (one, other) in enumerate(pairs) if one != other), min(len(parts), len(own)))
        if length > 1 or len(parts) == 1 or len(own) == 1:
            shared[path] = (length, length == len(own) and len(parts) > 1)
    best = max(shared.values(), default=None)
    paths = [path for path, length in shared.items() if length == best]
    return paths if len(paths) <= _MAX_NAMESAKES else []


def _definition_meant(snapshot: Snapshot, path: str, line: int, mention: re.Match[str]) -> int:
    """A trace may come from another version of the file, so a name beside the path outweighs its line."""
    text = mention.string
    start = text.rfind("\n", 0, mention.start()) + 1
    before, after = (
        text[start : mention.start()][-200:],
        text[mention.end() : mention.end() + 200].partition("\n")[0],
    )
    if (
        before.strip() in ("", "at") and line and " in " not in after
    ):  # Go and Rust name the function a line above.
        before = text[max(0, start - 200) : start].rstrip().rpartition("\n")[2]
    words = set(_WORD.findall(f"{before} {after}")) if line or after.startswith((" in ", "::")) else ()
    named = [
        (max(d.start_line - line, line - d.end_line, 0) if line else 0, d.end_line - d.start_line, ordinal)
        for ordinal, d in enumerate(snapshot.definitions(path) if words else ())
        if d.name in words and d.end_line > d.start_line
    ]
    if named:
        return min(named)[2]
    enclosing = snapshot.enclosing(path, line) if line else None
    return -1 if enclosing is None else enclosing
