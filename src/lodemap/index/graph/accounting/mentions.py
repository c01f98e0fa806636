"""Account for the occurrences of a name that no link explains: each is a mention, or means something else."""

import re
from collections.abc import Callable, Collection, Container, Iterator
from typing import NamedTuple

from lodemap.index.resolve.file.occurrences import Site
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.resolver import resolver_of
from lodemap.index.search.words import Matches, around, by_line, files_with, offsets_of
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.registry import declaration_of
from lodemap.records import Where
from lodemap.workspace.file_roles import Role
from lodemap.workspace.masking.literals import Source

WHERE_ORDER: tuple[Where, ...] = ("code", "text", "string", "comment", "docs")
"""From the likeliest to be a use at run time to the least."""
IN_CODE: tuple[Where, ...] = WHERE_ORDER[:3]

_HASH_COMMENT = re.compile(r"\s*#[#:.]*\s")
_TRIPLE_QUOTES = (b'"""', b"'''")

type Explains = Callable[[Unit, int, Site | None], bool]
"""Whether the name at an offset is known to be no use of the target. The site is the use there, if any."""


class Occurrence(NamedTuple):
    """A line that holds a name, with the `kind` and the confidence of its `Reference`."""

    path: str
    line: int
    kind: str = "mention"
    resolved: bool = False
    where: Where = ""
    is_related: bool = False
    """Whether its file also names what the target belongs to."""


class Remainder(NamedTuple):
    mentions: list[Occurrence]
    explained: set[tuple[str, int]]
    """The lines on which every occurrence is a definition, or a use of something else."""


def remainder(
    snapshot: Snapshot,
    name: str,
    listed: Container[tuple[str, int]],
    explains: Explains | None = None,
    related: Collection[str] = (),
) -> Remainder:
    """Sort the lines that hold `name` and are not `listed`. Without `explains`, each is a mention.

    A mention `is_related` if its file holds one of the `related` words, in any case.
    """
    found = Remainder([], set())
    for matches in files_with(snapshot, name):
        path = matches.file.path
        lines = {
            line: offsets
            for line, offsets in by_line(matches.text, matches.offsets).items()
            if (path, line) not in listed
        }
        if not lines:
            continue
        is_related = any(word.lower().encode() in matches.text.lower() for word in related)
        for line, where in places_in(snapshot, name, matches, lines, explains):
            if where:
                found.mentions.append(Occurrence(path, line, where=where, is_related=is_related))
            else:
                found.explained.add((path, line))
    return found


def places_in(
    snapshot: Snapshot, name: str, matches: Matches, lines: dict[int, list[int]], explains: Explains | None
) -> Iterator[tuple[int, Where]]:
    """For each of some lines of one file, the likeliest place of its mentions; empty if it has none."""
    file = matches.file
    unit = resolver_of(snapshot).program.parsed(file.path)
    syntax = (unit.language if unit else declaration_of(file.language)).literals
    source = Source(unit.source if unit else matches.text, syntax)
    # Embedded code is on the lines of its host file, but not at its offsets.
    in_code = lines if source.data == matches.text else by_line(source.data, offsets_of(name, source.data))
    sites = {site.start: site for site in unit.sites.named(name)} if unit else {}
    outside: Where = "docs" if file.role is Role.DOC or _is_prose(unit) else "text"

    def place(offset: int) -> Where:
        if unit and explains and explains(unit, offset, sites.get(offset)):
            return ""
        if offset in sites:
            return "code"
        if outside == "docs":
            return outside
        if source.is_code:
            return _lexical_place(source, offset)
        return "comment" if _HASH_COMMENT.match(around(source.data, offset, offset)[0]) else outside

    for line, offsets in lines.items():
        places = set(map(place, in_code.get(line, ())))
        if len(in_code.get(line, ())) < len(offsets):
            places.add(outside)
        yield line, next((each for each in WHERE_ORDER if each in places), "")


def marked_lines(snapshot: Snapshot, mention: Occurrence, name: str) -> list[str]:
    """For each occurrence of a name on a mention's line, the text around it with NUL in its place.

    A formatter may have moved a first argument to a line of its own, so a call that opens above is included.
    """
    lines = snapshot.lines(mention.path)
    above, own = lines[mention.line - 2] if mention.line > 1 else "", lines[mention.line - 1]
    text = (above + own.lstrip() if above.endswith("(") else own).encode()
    return ["\0".join(around(text, at, at + len(name.encode()))) for at in offsets_of(name, text)]


def _is_prose(unit: Unit | None) -> bool:
    """Whether a file is divided into sections. A document among tests does not have the role of one."""
    return bool(unit and unit.definitions and unit.definitions[0].kind == "section")


def _lexical_place(source: Source, offset: int) -> Where:
    if (literal := source.literal_at(offset)) is None:
        return "code"
    start = literal[0]
    is_docstring = source.data.startswith(_TRIPLE_QUOTES, start) and _follows_header(source.data, start)
    return "comment" if is_docstring or source.is_comment(offset) else "string"


def _follows_header(text: bytes, offset: int) -> bool:
    """Whether a string stands by itself where a docstring can: it does not continue an expression."""
    is_first_on_line = around(text, offset, offset)[0].strip() in ("", "r")
    before = text[max(offset - 200, 0) : offset].removesuffix(b"r").rstrip()
    return is_first_on_line and not before.endswith((b"(", b",", b"=", b"[", b"+", b"\\"))
