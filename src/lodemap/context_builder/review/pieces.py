"""The runs of lines that a review shows or names: changed code, and the uses that it may break."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from lodemap.context_builder.evidence.candidates import Excerpt
from lodemap.context_builder.packing.leads import MAX_LEAD_LINES
from lodemap.context_builder.query.request import Request
from lodemap.context_builder.review.breakage import Breakage
from lodemap.context_builder.review.edits import Edits, FileEdit
from lodemap.index.analysis.terms import terms_of
from lodemap.index.search.targets import find_file
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.uses import FUNCTION_KINDS
from lodemap.workspace.file_roles import Role

_SMALL_TYPE, _SMALL_USER, _AROUND, _RUNS = 40, 12, 2, 6


class Piece(NamedTuple):
    excerpt: Excerpt
    name: str
    reason: str
    parts: Sequence[Excerpt] = ()
    """What to show if the whole does not fit."""


def changed_pieces(
    snapshot: Snapshot, edits: Edits, found: Sequence[Breakage], request: Request
) -> list[Piece]:
    """What the request names comes first, then source before tests, and changed signatures."""
    focus = {find_file(snapshot, path) for path in request.focus}
    words = set(terms_of(" ".join((request.task, *request.hints))))
    breaking = {(each.path, each.name) for each in found}
    with_removals = {symbol.path for symbol in edits.removed}

    def order(piece: Piece) -> tuple[bool, int, Role, bool, bool]:
        path, name = piece.excerpt.path, piece.name
        matches = len(words.intersection(terms_of(f"{path} {name}")))
        return path not in focus, -matches, _role(snapshot, path), (path, name) not in breaking, not name

    pieces = (piece for edit in edits.files for piece in _of_file(snapshot, edit, edit.path in with_removals))
    return sorted(pieces, key=order)


def use_pieces(snapshot: Snapshot, edits: Edits, found: Sequence[Breakage]) -> Iterator[Piece]:
    """All of a short user, else the lines around the use. Each breakage gets one before any gets two."""
    edited = {edit.path: edit for edit in edits.files}
    turns = sorted((turn, n, use) for n, each in enumerate(found) for turn, use in enumerate(each.uses))
    for _, n, (path, line, _) in turns:
        reason = _reason(edited[path]) if path in edited else f"uses {found[n].name or found[n].path}"
        if (ordinal := snapshot.enclosing(path, line)) is None:
            yield Piece(Excerpt(path, line, line), "", reason)
            continue
        user = snapshot.definitions(path)[ordinal]
        reach = _SMALL_USER if user.end_line - user.start_line < _SMALL_USER else _AROUND
        excerpt = Excerpt(path, max(user.start_line, line - reach), min(user.end_line, line + reach))
        yield Piece(excerpt, user.qualified_name, reason)


def _of_file(snapshot: Snapshot, edit: FileEdit, has_removals: bool) -> Iterator[Piece]:
    """Each changed definition whole, but for a long type; and other changed lines in context."""
    path, definitions, reason = edit.path, snapshot.definitions(edit.path), _reason(edit)
    length = len(snapshot.lines(path))
    marks = edit.lines | {max(1, gap) for gap in edit.gaps}
    if _role(snapshot, path) >= Role.GENERATED:
        yield Piece(Excerpt(path, first := min(marks, default=1), first), "", reason)
        return
    covered: set[int] = set()
    for ordinal in sorted(edit.changed):
        each = definitions[ordinal]
        span = range(each.doc_line, min(each.end_line, length) + 1)
        if (each.kind in FUNCTION_KINDS or len(span) <= _SMALL_TYPE) and not covered.issuperset(span):
            covered.update(span)
            parts = list(_hunks(path, marks.intersection(span), span))
            yield Piece(Excerpt(path, span[0], span[-1]), each.qualified_name, reason, parts)
    # The line above a deleted definition says nothing, and the findings name what was removed.
    lines = (edit.lines if has_removals else marks) - covered
    if not lines and not covered and edit.earlier_path in ("", path):
        lines = {min(marks, default=1)}  # Every file of the diff is shown or named.
    for excerpt in _hunks(path, lines, range(1, length + 1)):
        yield Piece(excerpt, "", reason)


def _role(snapshot: Snapshot, path: str) -> Role:
    return file.role if (file := snapshot.file(path)) else Role.SOURCE


def _runs(numbers: Iterable[int]) -> Iterator[tuple[int, int]]:
    for _, group in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]):
        run = [number for _, number in group]
        yield run[0], run[-1]


def _hunks(path: str, lines: set[int], within: range) -> Iterator[Excerpt]:
    """Runs of these lines with their neighbours, cut to the length of a lead."""
    near = {n for line in lines for n in range(line - _AROUND, line + _AROUND + 1) if n in within}
    for first, last in _runs(near):
        for start in range(first, last + 1, MAX_LEAD_LINES):
            yield Excerpt(path, start, min(last, start + MAX_LEAD_LINES - 1))


def _reason(edit: FileEdit) -> str:
    if not edit.earlier_path:
        return "new file" if edit.is_new else "new or changed"
    # A blank line between two changed ones does not part them.
    bridged = edit.lines | {line + 1 for line in edit.lines if line + 2 in edit.lines}
    runs = [f"{a}-{b}" if b > a else str(a) for a, b in islice(_runs(bridged), _RUNS + 1)]
    parts = (
        f"{verb} {', '.join(cells[:_RUNS])}{', …' * (len(cells) > _RUNS)}"
        for verb, cells in (("changed", runs), ("deleted below", list(map(str, sorted(edit.gaps)))))
        if cells
    )
    return "; ".join(parts) or "changed"
