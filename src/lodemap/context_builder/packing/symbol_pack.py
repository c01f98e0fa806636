"""The pack for a bare symbol: its definition and its main uses, and nothing else."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from lodemap.context_builder.evidence.candidates import Excerpt
from lodemap.context_builder.evidence.sources import Sources
from lodemap.context_builder.packing.budget import Draft
from lodemap.context_builder.packing.excerpts import signature_of, whole_of
from lodemap.context_builder.packing.leads import Leads
from lodemap.context_builder.packing.reasons import caption_of
from lodemap.context_builder.packing.render import Caption
from lodemap.context_builder.packing.select import add_hinted, add_tests
from lodemap.context_builder.query.request import Request
from lodemap.context_builder.ranking.rank import Ranking
from lodemap.index.analysis.boundaries import pieces
from lodemap.index.graph.links import Link, incoming
from lodemap.index.search.targets import named
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.facts import Definition
from lodemap.parsers.uses import FUNCTION_KINDS, VALUE_KINDS
from lodemap.workspace.file_roles import Role

_DEFINITIONS, _USES, _USES_IN_A_FILE, _LISTED, _LISTED_USES = 3, 6, 2, 5, 12
_SEARCHED_FILES = 16
_WHOLE_USER_LINES, _AROUND_A_USE = 16, 3
_SHARE, _DEFINITIONS_SHARE = 0.88, 0.65
_SELDOM_THE_ANSWER = -0.6
"""The path prior of such as examples and benchmarks."""


class Found(NamedTuple):
    """A definition of the symbol, and its row in the ranking."""

    path: str
    ordinal: int
    definition: Definition
    row: int


def definitions_asked_for(ranking: Ranking) -> list[Found]:
    """Best first. None if the task is no symbol, or an ordinary word that only names a variable or a test."""
    symbol, rows = ranking.tables.task.symbol, ranking.rows
    is_word = symbol.isalpha() and symbol.islower()
    found = []
    for path, ordinal in named(rows.snapshot, symbol) if symbol else ():
        if len(own := rows.rows_of_definition(path, ordinal)):
            row, definition = (
                int(own[ranking.probability[own].argmax()]),
                rows.snapshot.definitions(path)[ordinal],
            )
            is_minor, has_no_chunk = not ranking.tables.preferred[row], rows.ordinal[row] != ordinal
            if definition.kind != "section" and not (
                is_word and (is_minor or definition.kind in VALUE_KINDS)
            ):
                probability = ranking.probability[row] * ranking.file_probability[rows.file[row]]
                found.append((is_minor, has_no_chunk, -probability, Found(path, ordinal, definition, row)))
    return [each[-1] for each in sorted(found)]


def pack_symbol(draft: Draft, leads: Leads, ranking: Ranking, found: list[Found], request: Request) -> None:
    """Under a tight budget, the start of the definition and the uses come before the rest of it."""
    snapshot, preferred = ranking.rows.snapshot, ranking.tables.preferred
    most = request.max_results or _DEFINITIONS + _USES
    shown = [each for each in found if preferred[each.row] == preferred[found[0].row]][
        : min(_DEFINITIONS, most)
    ]
    starts, rest = [], []
    for position, (path, _, definition, row) in enumerate(shown, 1):
        explanation = caption_of(ranking, row, explain=request.explain).explanation
        caption = Caption(1 / position, (f"defines {definition.qualified_name}",), explanation)
        start, *others = _parts(snapshot, path, definition, draft.size)
        starts += [(start, caption), (signature_of(path, definition), caption)]
        rest += [(excerpt, caption) for excerpt in others]
    uses, user = _uses(ranking.sources, found[0]), Caption(0.1, (f"uses {found[0].definition.name}",))
    main_uses = [(_around(snapshot, link), user) for link in _main_uses(uses)[: most - len(shown)]]

    for excerpt, caption in (*starts, *main_uses, *rest):
        draft.add(excerpt, partial(Caption, *caption), _SHARE)
    add_hinted(leads, ranking)
    for each in found[:_LISTED]:
        leads.add(whole_of(each.path, each.definition), each.definition)
    add_tests(leads, ranking)
    unseen = (link for link in uses if draft.lacks(Excerpt(link.path, link.line, link.line)))
    for link in islice(unseen, _LISTED_USES):
        holder = snapshot.definitions(link.path)[link.holder] if link.holder >= 0 else None
        leads.add(_around(snapshot, link), holder, link.line)


def _parts(snapshot: Snapshot, path: str, definition: Definition, room: float) -> Iterator[Excerpt]:
    """A definition in pieces, then its members' signatures. A type that cannot fit gets one piece only."""
    lines = snapshot.lines(path)
    first, last = definition.doc_line, min(definition.end_line, len(lines))
    members = [
        signature_of(path, member)
        for member in (snapshot.definitions(path) if definition.kind not in FUNCTION_KINDS else ())
        if member.qualified_name == f"{definition.qualified_name}.{member.name}"
    ]
    fits = sum(map(len, lines[first - 1 : last])) < _DEFINITIONS_SHARE * room
    for piece in islice(pieces(lines, first, last, range(0)), 1 if members and not fits else None):
        yield Excerpt(path, *piece)
    yield from members


def _uses(sources: Sources, found: Found) -> list[Link]:
    """Outside the definition and its members; those in the product's own source first."""
    snapshot, own = sources.snapshot, f"{found.definition.qualified_name}."
    uses = []
    for link in incoming(snapshot, found.path, found.ordinal, guesses=True, max_files=_SEARCHED_FILES):
        file = snapshot.file(link.path)
        holder = snapshot.definitions(link.path)[link.holder].qualified_name if link.holder >= 0 else ""
        is_inside = link.path == found.path and f"{holder}.".startswith(own)
        if (
            file
            and link.kind != "import"
            and not is_inside
            and sources.scope.admits(file.path, file.language)
        ):
            is_minor = file.role != Role.SOURCE or sources.vocabulary.prior_of(file.path) < _SELDOM_THE_ANSWER
            uses.append((is_minor, not link.resolved, link.kind == "use", link))
    return [each[-1] for each in sorted(uses)]


def _main_uses(uses: list[Link]) -> list[Link]:
    """One for each user, and a few from each file."""
    by_file: dict[str, dict[int, Link]] = {}
    for link in uses:
        if len(users := by_file.setdefault(link.path, {})) < _USES_IN_A_FILE:
            users.setdefault(link.holder, link)
    return [link for users in by_file.values() for link in users.values()][:_USES]


def _around(snapshot: Snapshot, link: Link) -> Excerpt:
    """All of a short user; else the use's paragraph, or some lines of it."""
    if link.holder >= 0:
        holder = snapshot.definitions(link.path)[link.holder]
        if holder.end_line - holder.start_line < _WHOLE_USER_LINES:
            return whole_of(link.path, holder)
    lines, first, last = snapshot.lines(link.path), link.line, link.line
    while first > max(1, link.line - _AROUND_A_USE) and lines[first - 2].strip():
        first -= 1
    while last < min(len(lines), link.line + 2 * _AROUND_A_USE) and lines[last].strip():
        last += 1
    return Excerpt(link.path, first, last)
