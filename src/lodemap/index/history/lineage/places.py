"""Find where a definition, or some lines, stood before an edit."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

from lodemap.index.search.unindexed import Parser
from lodemap.parsers.facts import Definition
from lodemap.parsers.uses import FUNCTION_KINDS
from lodemap.workspace.file_log import Hunk
from lodemap.workspace.text import decode

_SAME_NAME, _OTHER_NAME = 0.45, 0.65
"""How similar a definition that vanished must be to one that appeared, to count as its origin."""
_MAX_WORDS, _SHORTEST_LINE, _PARSED_FILES = 5000, 10, 3
_SEAM_LINES = 3
"""So many removed lines may hold the end of one definition and the start of another."""


class Place(NamedTuple):
    """Some lines of one version of a file. Without a name, they are not a definition."""

    first: int
    last: int
    name: str = ""
    head: int = 0
    """How many lines, from the first, reach down to the name."""
    is_function: bool = False
    is_overloaded: bool = False


class Versions(NamedTuple):
    """A file before and after a commit."""

    path: str
    old: bytes
    new: bytes


def place_of(definition: Definition, siblings: Sequence[Definition]) -> Place:
    name, first = definition.qualified_name, definition.doc_line
    is_overloaded = sum(each.qualified_name == name for each in siblings) > 1
    head = definition.name_line - first + 1
    return Place(first, definition.end_line, name, head, definition.kind in FUNCTION_KINDS, is_overloaded)


def lines_of(data: bytes) -> list[str]:
    """For comparing only, so the encoding need not be right."""
    return decode(data, "utf-8").split("\n")


def lines_at(data: bytes, place: Place) -> list[str]:
    return lines_of(data)[place.first - 1 : place.last]


def hunks_between(old: bytes, new: bytes) -> list[Hunk]:
    edits = Levenshtein.opcodes(lines_of(old), lines_of(new))
    return [
        Hunk(range(each.src_start + 1, each.src_end + 1), range(each.dest_start + 1, each.dest_end + 1))
        for each in edits
        if each.tag != "equal"
    ]


def touching(place: Place, hunks: Iterable[Hunk]) -> list[Hunk]:
    return [hunk for hunk in hunks if hunk.new.start <= place.last and hunk.new.stop > place.first]


def is_plain(place: Place, hunks: Iterable[Hunk]) -> bool:
    """Whether line numbers alone show where a definition was: no hunk can have moved either of its ends."""
    for old, new in hunks:
        is_apart = new.stop + bool(old) <= place.first or new.start - bool(old) > place.last
        is_within = new.start >= place.first + place.head and new.stop <= place.last
        if not is_apart and not (is_within and len(old) < _SEAM_LINES):
            return False
    return True


def shifted(place: Place, hunks: Iterable[Hunk]) -> Place | None:
    """The lines that the hunks turned into these; None if all of them are new."""
    first, last = place.first, place.last
    for old, new in hunks:
        if new.stop <= place.first:
            first = place.first + old.stop - new.stop
        elif new.start <= place.first:
            first = min(old.start + place.first - new.start, old.stop)
        if new.stop <= place.last:
            last = place.last + old.stop - new.stop
        elif new.start <= place.last:
            last = min(old.start + place.last - new.start, old.stop - 1)
    return place._replace(first=first, last=last) if first <= last else None


def similarity(one: Iterable[str], other: Iterable[str]) -> float:
    """From 0 to 1, by their words."""
    first, second = (re.findall(r"\w+", "\n".join(lines))[:_MAX_WORDS] for lines in (one, other))
    return Indel.normalized_similarity(first, second)


def find_origin(
    parser: Parser, place: Place, text: list[str], files: Iterable[Versions], own_path: str
) -> tuple[str, Place] | None:
    """The earlier path and place of the definition at `place`, whose lines are `text`.

    It is the one with the same name in its own file, or else the most similar one that the edit removed.
    """
    name = place.name.rpartition(".")[2]
    telling = {line for line in map(str.strip, text) if len(line) >= _SHORTEST_LINE}
    word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")

    def evidence(file: Versions) -> int:
        old, new = (set(map(str.strip, lines_of(data))) for data in file[1:])
        is_own = file.path == own_path
        return len(telling & (old if is_own else old - new)) + bool(
            word.search("\n".join(old if is_own else old - new))
        )

    likely = sorted(((evidence(file), file) for file in files), key=lambda each: -each[0])[:_PARSED_FILES]
    found = [
        candidate
        for count, file in likely
        if count or file.path == own_path
        for candidate in _candidates(parser, place, text, file, file.path == own_path)
    ]
    return max(found)[1:] if found else None


def _candidates(
    parser: Parser, place: Place, text: list[str], file: Versions, is_own: bool
) -> Iterable[tuple[float, str, Place]]:
    old = parser.parse(file.path, file.old).definitions
    lines = lines_of(file.old)
    namesakes = [each for each in old if is_own and each.qualified_name == place.name]
    for each in namesakes or [each for each in old if (each.kind in FUNCTION_KINDS) == place.is_function]:
        earlier = lines[each.doc_line - 1 : each.end_line]
        score = similarity(earlier, text)
        least = _SAME_NAME if place.name.rpartition(".")[2] == each.name else _OTHER_NAME
        if not namesakes and score < least:
            continue
        # What lives on, and is more like its earlier self than the target is, was at most copied.
        new = (
            parser.parse(file.path, file.new) if file.new and (place.is_overloaded or not namesakes) else None
        )
        heirs = (
            new.lines[heir.doc_line - 1 : heir.end_line]
            for heir in (new.definitions if new else ())
            if new and heir.qualified_name == each.qualified_name
            if not (is_own and heir.doc_line == place.first and heir.qualified_name == place.name)
        )
        if all(similarity(earlier, heir) < score for heir in heirs):
            yield score, file.path, place_of(each, old)
