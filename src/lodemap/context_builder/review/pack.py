"""A diff in, a pack out: the findings, then the changed definitions and the code that they may break."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from lodemap.context_builder.evidence.candidates import Excerpt
from lodemap.context_builder.known.numbering import Known, less_room, numbered_pack
from lodemap.context_builder.packing.budget import Draft
from lodemap.context_builder.packing.leads import MAX_LEAD_LINES
from lodemap.context_builder.packing.render import Caption, Layout, Pointer, escaped
from lodemap.context_builder.query.request import Request
from lodemap.context_builder.review import findings
from lodemap.context_builder.review.breakage import Search
from lodemap.context_builder.review.edits import edits_of
from lodemap.context_builder.review.pieces import Piece, changed_pieces, use_pieces
from lodemap.index.history.tables import History
from lodemap.index.impact.impact import changes_since, impact_of_changes
from lodemap.index.search.unindexed import Parser
from lodemap.index.storage.caveats import caveats_of
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.registry import language_of
from lodemap.records import Pack
from lodemap.workspace.paths import printable

_FINDINGS_SHARE, _FIRST_SHARE, _CROWDED_SHARE = 0.4, 0.55, 0.75
"""Of the budget: for the findings; for changes, before their users; and for code, if not all of it fits."""
_USES_SHOWN, _USES_NAMED, _MOST_PIECES, _DEPTH = 12, 50, 300, 2
_UNNAMED = "[{} more changes: {}]\n"
_PAGE, _RAISE = "repeat with the id as known", "raise the budget"
_NO_CODE = " "
"""Lets a draft finish with no code, since the findings are an answer by themselves."""


def review(
    snapshot: Snapshot, parser: Parser, request: Request, revision: str, history: History, index_folder: Path
) -> Pack:
    found = _Review(snapshot, parser, request, revision, history)
    return numbered_pack(snapshot, index_folder, request, found.pack)


class _Review:
    def __init__(
        self, snapshot: Snapshot, parser: Parser, request: Request, revision: str, history: History
    ) -> None:
        self._snapshot, self._revision = snapshot, revision
        changes = changes_since(snapshot, parser, revision)
        versions = {
            path: data
            for path, data in changes.versions.items()
            if request.scope.admits(
                path, file.language if (file := snapshot.file(path)) else language_of(path)
            )
        }
        edits = self._edits = edits_of(snapshot, changes, versions)
        search = Search(snapshot, changes.before, edits)
        self._breakage = search.run()
        self._reach = impact_of_changes(snapshot, changes._replace(versions=versions), _DEPTH, history)
        self._notes = [*changes.notes, *caveats_of(snapshot)]
        if search.unsearched:
            self._notes.append(
                f"{search.unsearched} more signatures and removals were not checked; ask for fewer paths"
            )
        self._pieces = changed_pieces(snapshot, edits, self._breakage, request)
        self._uses = list(islice(use_pieces(snapshot, edits, self._breakage), _USES_NAMED))
        paths = list(dict.fromkeys(piece.excerpt.path for piece in self._pieces))
        self._companions = findings.companions_of(snapshot, history, paths, changes.versions)
        paths += [piece.excerpt.path for piece in self._uses]
        self._scores = {path: round(1 / rank, 6) for rank, path in enumerate(dict.fromkeys(paths), 1)}

    def pack(self, request: Request, known: Known, notes: list[str]) -> Pack:
        """If the changes do not all fit, code gives up some of the budget, so that the rest can be named."""
        layout, notes = Layout(self._snapshot, request.hints), [*notes, *self._notes]
        head = self._head(Draft(layout, request, known, []).size * _FINDINGS_SHARE)
        for share, tail in ((1, ""), (_CROWDED_SHARE, _UNNAMED.format(len(self._pieces), _PAGE))):
            draft = Draft(layout, less_room(request, head + tail), known, notes)
            if not (unshown := self._add_code(draft, request.max_results, share)):
                break
        named = sum(_lead(draft, piece.excerpt, piece.name) for piece in unshown[:_MOST_PIECES])
        for excerpt, name in (*(piece[:2] for piece in self._uses), *self._further_leads()):
            _lead(draft, excerpt, name)
        pack = draft.finish(_NO_CODE)
        body = pack.text if pack.files or pack.leads else pack.text.removesuffix(f"{_NO_CODE}\n")
        tail = (
            _UNNAMED.format(len(unshown) - named, _PAGE if pack.files else _RAISE)
            if named < len(unshown)
            else ""
        )
        return replace(pack, text=head + body + tail)

    def _head(self, room: float) -> str:
        """The first row always, and of the others those that fit, the weightiest first."""
        edits, revision = self._edits, printable(self._revision[:40])
        if not (files := len(edits.files) + len(edits.deleted)):
            return f"No indexed file differs from {revision}; name an earlier revision, such as HEAD~1.\n"
        definitions = sum(len(edit.changed) for edit in edits.files)
        first = f"Since {revision}: {_counted(files, 'file')}, {_counted(definitions, 'definition')} changed"
        broken = list(findings.breakage_rows(self._breakage))
        others = [
            *findings.test_rows(self._snapshot, self._reach),
            *findings.companion_rows(self._companions, names_partners=files > 1),
            *findings.removal_rows(self._breakage),
            *findings.rename_rows(edits.files),
        ]
        plain = [(row,) for row in others]
        kept: dict[tuple[str, ...], str] = {}
        room -= len(first)
        for forms in (*broken[:2], *plain, *broken[2:]):
            if row := next((each for each in forms if len(each.encode()) < room), ""):
                kept[forms] = row
                room -= len(row.encode()) + 1
        rows = [kept[forms] for forms in (*broken, *plain) if forms in kept]
        cut = len(broken) + len(others) - len(rows)
        return escaped("\n".join([first + (f" ({cut} findings do not fit)" if cut else ""), *rows]) + "\n")

    def _add_code(self, draft: Draft, most: int | None, share: float) -> list[Piece]:
        """Returns the changes that are not shown whole."""

        def add(piece: Piece, excerpt: Excerpt, limit: float) -> None:
            draft.add(excerpt, partial(Caption, self._scores[excerpt.path], (piece.reason,)), limit)

        pieces = [piece for piece in self._pieces if draft.lacks(piece.excerpt)]
        first = pieces[: min(most or _MOST_PIECES, _MOST_PIECES)]
        for group, limit in (
            (first, _FIRST_SHARE),
            (self._uses[:_USES_SHOWN], _CROWDED_SHARE),
            (first, share),
        ):
            for piece in group:
                add(piece, piece.excerpt, limit)
        for piece in first:
            for part in piece.parts:
                add(piece, part, share)
        return [piece for piece in pieces if draft.lacks(piece.excerpt)]

    def _further_leads(self) -> Iterator[tuple[Excerpt, str]]:
        """In each of the first tests, the case nearest to the change; and the start of each companion."""
        cases = {each.path: each for each in reversed(self._reach.symbols)}
        named = {edit.path for edit in self._edits.files} | {piece.excerpt.path for piece in self._uses}
        for path in (*self._reach.tests[: findings.TESTS], *(each.path for each in self._companions)):
            if path not in named:
                case = cases.get(path)
                whole = Excerpt(path, 1, len(self._snapshot.lines(path)))
                yield (
                    (Excerpt(path, case.start_line, case.end_line), case.qualified_name)
                    if case
                    else (whole, "")
                )


def _lead(draft: Draft, excerpt: Excerpt, name: str) -> bool:
    """Name a place, unless it is shown or known. False only if there is no room."""
    if not draft.lacks(excerpt):
        return True
    path, first, last = excerpt
    leads = draft.leads_in(path)
    pointer = Pointer(first, min(last, first + MAX_LEAD_LINES - 1), name, 0, draft.count_pointers())
    if any(each.first <= first and pointer.last <= each.last for each in leads.pointers):
        return True
    return draft.set_leads({path: replace(leads, pointers=(*leads.pointers, pointer))})


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
