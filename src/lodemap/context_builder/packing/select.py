"""From a ranking to a pack: whole definitions by probability per byte, and then leads."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from lodemap.context_builder.evidence.candidates import Excerpt
from lodemap.context_builder.evidence.exact_search import RARE_LINES
from lodemap.context_builder.evidence.term_stats import Flags, Floats
from lodemap.context_builder.packing.budget import Draft
from lodemap.context_builder.packing.excerpts import whole_of
from lodemap.context_builder.packing.leads import Leads
from lodemap.context_builder.packing.pieces import Pieces
from lodemap.context_builder.packing.reasons import caption_of
from lodemap.context_builder.query.request import Request
from lodemap.context_builder.ranking.rank import Ranking
from lodemap.workspace.config import DEFAULT_PACK_BYTES


class _Style(NamedTuple):
    """How freely a pack spends a budget of about 8,000 bytes."""

    least_shown: float
    least_led: float
    """The probabilities below which code or a lead would be padding."""
    focus: float
    """Code counts by its file's probability too, to this power."""
    lead_share: float
    tests: int
    neighbours: int
    quoted_lines: int
    """A hint's lines are quoted, and not just numbered, if there are at most so many."""


_FILLED = _Style(0.01, 0.0012, focus=0, lead_share=0.45, tests=2, neighbours=3, quoted_lines=RARE_LINES)
_BRIEF = _Style(0.025, 0.012, focus=1, lead_share=0.35, tests=1, neighbours=1, quoted_lines=6)
"""Agents read the likeliest files through, and seldom follow a weak lead."""
_LEAD_BYTES = 1500
"""Of a larger budget leads get a smaller share, down to this many bytes."""
_PLAIN_FACTOR = 15
"""How far those bars rise as the best piece nears certainty: a plain answer needs little beside it."""
_USUALLY = 0.7
"""The signal is the root of a share, so this stands for half of the best files' commits."""
_TINY_BYTES = 160
"""Code this short costs little more than a lead to it."""
_OVERHEAD_BYTES = 150
"""Added to each piece's size, for its heading and so that scraps do not crowd the pack."""
_FIRST_PIECE_SHARE, _QUOTES_SHARE = 0.7, 0.75
_LEADING_FILES, _LEADS_BEFORE_TESTS, _MISSES, _QUOTED_HINT_LINES = 5, 10, 8, 3


def pack_ranking(draft: Draft, leads: Leads, ranking: Ranking, request: Request) -> None:
    """Up to the default, a budget is only a limit. A larger one asks for more, so it is filled.

    It lowers the bar for both code and leads, and gives code the larger share.
    """
    pieces, scale = Pieces(ranking), min(1, DEFAULT_PACK_BYTES / draft.size)
    # What the caller knows has had its share of the probability, so the bars go by what is left.
    rows = pieces.by(pieces.probability, pieces.probability > 0) if request.known else []
    left = pieces.probability[list(_unseen(draft, pieces, rows))].sum() if rows else 1
    is_brief = draft.size <= DEFAULT_PACK_BYTES
    style = _BRIEF if is_brief else _FILLED
    lead_share = min(style.lead_share, max(_LEAD_BYTES / draft.size, style.lead_share * scale**2))
    file_probability = ranking.file_probability[ranking.rows.file]
    weights, best = np.minimum(file_probability / (left or 1), 1) ** style.focus, pieces.probability.max()
    plainness = 1 + _PLAIN_FACTOR * best**4
    least_shown = (
        min(style.least_shown * plainness**0.5, (pieces.probability * weights).max() / 3) * scale**3 * left
    )
    least_led = min(style.least_led * plainness, best / 4) * scale**2 * left
    is_likely = _worth_a_lead(pieces, least_led) if is_brief else pieces.probability > least_led
    code = _Code(draft, leads, pieces, request, 1 - lead_share)
    code.add_above(weights, least_shown)
    if is_brief and not request.max_results:
        code.add_each(is_likely & (pieces.sizes <= _TINY_BYTES))
    add_hinted(leads, ranking)
    likely = list(_unseen(draft, pieces, pieces.by(pieces.probability, is_likely)))
    _add_leads(leads, pieces, likely[:_LEADS_BEFORE_TESTS])
    add_tests(leads, ranking, style.tests)
    _add_leads(leads, pieces, likely[_LEADS_BEFORE_TESTS:])
    _add_leads(leads, pieces, _companions(draft, pieces))
    for path, ordinal in islice(_neighbours(draft, ranking), style.neighbours):
        definition = ranking.rows.snapshot.definitions(path)[ordinal]
        leads.add(whole_of(path, definition), definition)
    leads.list_hint_lines(style.quoted_lines, 1, quoted=True)


def _worth_a_lead(pieces: Pieces, least: float) -> Flags:
    """The likely pieces, the best of each likely file, and the one definition that a hint names."""
    ranking = pieces.ranking
    is_best_of_file = pieces.probability == ranking.rows.file_max(pieces.probability * pieces.stands_alone)
    is_in_likely_file = ranking.file_probability[ranking.rows.file] > least
    is_hinted = ranking.values["hint_named"] == 1
    return pieces.stands_alone & (
        (pieces.probability > least) | (is_best_of_file & is_in_likely_file) | is_hinted
    )


def add_hinted(leads: Leads, ranking: Ranking) -> None:
    """Each file that a hint names, and each line that holds a rare hint."""
    rows = ranking.rows
    for path in dict.fromkeys(path for found in ranking.sources.occurrences for path in found.files):
        if (own := rows.rows_of(path)).stop:
            row = own.start + int(ranking.probability[own].argmax())
            leads.add(rows.excerpt(row), rows.definition(row))
    leads.list_hint_lines(RARE_LINES, 1, quoted=False)
    leads.list_hint_lines(_QUOTED_HINT_LINES, _QUOTES_SHARE, quoted=True)


def add_tests(leads: Leads, ranking: Ranking, count: int = _FILLED.tests) -> None:
    """The best test of each of the best matching files."""
    rows, tests = ranking.rows, ranking.leaders.tests
    best = {rows.path(row): row for row in reversed(tests)}
    for row in islice((row for row in tests if best[rows.path(row)] == row), count):
        leads.add(rows.excerpt(row), rows.definition(row))


class _Code:
    def __init__(self, draft: Draft, leads: Leads, pieces: Pieces, request: Request, share: float) -> None:
        self._draft, self._leads, self._pieces, self._request, self._share = (
            draft,
            leads,
            pieces,
            request,
            share,
        )

    def add_above(self, weights: Floats, least: float) -> None:
        """The best piece of the best file, and then the others whose weighted probability is enough."""
        draft, pieces, ranking = self._draft, self._pieces, self._pieces.ranking
        bests = (row for rows in pieces.by_file() for row in islice(_unseen(draft, pieces, rows), 1))
        if not (leading := list(islice(bests, _LEADING_FILES))):
            return
        self._add_part_of(leading[0])
        worth = pieces.probability * weights
        wanted = (worth >= least) & ~ranking.copies.is_copy
        if most := self._request.max_results:
            best = islice(_unseen(draft, pieces, pieces.by(pieces.probability, wanted)), most - 1)
            wanted, leading = np.isin(pieces.group, pieces.group[list(best)]), []
        # A likely file gets a place even if its probability is spread thinly over many chunks.
        is_likely = (ranking.file_probability[ranking.rows.file] * weights >= 2 * least) & (
            pieces.sizes < draft.size / 12
        )
        rows = pieces.by(worth / (pieces.sizes + _OVERHEAD_BYTES), wanted)
        misses = 0
        for row in _unseen(draft, pieces, [row for row in leading if is_likely[row]] + rows):
            if (
                self._belongs(row)
                and (misses := misses + (not self._add(pieces.excerpt(row), row))) == _MISSES
            ):
                break
        for row in _unseen(draft, pieces, rows):
            if pieces.is_fragment[row] and self._belongs(row):
                self._add(pieces.excerpt(row), row, self._share + 0.02)

    def add_each(self, wanted: Flags) -> None:
        for row in self._pieces.by(self._pieces.probability, wanted):
            self._add(self._pieces.excerpt(row), row)

    def _belongs(self, row: int) -> bool:
        pieces, draft, excerpt = self._pieces, self._draft, self._pieces.excerpt(row)
        if pieces.is_fragment[row]:
            return draft.adjoins(excerpt)
        return draft.shows(excerpt.path) if pieces.is_imports[row] else draft.admits(excerpt.path)

    def _add_part_of(self, row: int) -> None:
        """All of the piece if it fits; else as much as does, around the line that is most like the task."""
        path, first, last = chunk = self._pieces.ranking.rows.excerpt(row)
        if self._add(self._pieces.excerpt(row), row, _FIRST_PIECE_SHARE) or self._add(chunk, row, 1):
            return
        centre = self._leads.best_line(chunk) or first
        for reach in (16, 11, 7, 4, 2, 1, 0):
            if self._add(Excerpt(path, max(first, centre - reach), min(last, centre + reach)), row, 1):
                return

    def _add(self, excerpt: Excerpt, row: int, share: float = 0) -> bool:
        caption = partial(caption_of, self._pieces.ranking, row, explain=self._request.explain)
        return self._draft.add(excerpt, caption, share or self._share)


def _unseen(draft: Draft, pieces: Pieces, rows: Iterable[int]) -> Iterator[int]:
    return (row for row in rows if draft.lacks(pieces.excerpt(row)))


def _add_leads(leads: Leads, pieces: Pieces, rows: list[int]) -> None:
    """A fragment can only join a lead that is near it, and so can any place once the budget is full."""
    misses = 0
    for row in rows:
        if misses < _MISSES and not pieces.is_fragment[row]:
            misses += not leads.add(pieces.excerpt(row), pieces.ranking.rows.definition(row))
        else:
            leads.widen(pieces.excerpt(row))


def _companions(draft: Draft, pieces: Pieces) -> list[int]:
    """The best row of each file that the pack lacks, and that usually changes with the best files."""
    ranking = pieces.ranking
    rows = pieces.by(pieces.probability, ranking.values["then_changes_with"] > _USUALLY)
    best = {ranking.rows.path(row): row for row in reversed(rows)}
    return [row for path, row in best.items() if not (draft.shows(path) or draft.leads_in(path).pointers)]


def _neighbours(draft: Draft, ranking: Ranking) -> Iterator[tuple[str, int]]:
    """What the best chunks, if they are shown, use or override."""
    sources = ranking.sources
    for path, ordinal, _, seed, _ in ranking.leaders.neighbours:
        file = sources.snapshot.file(path)
        is_admitted = (
            file and file.role in sources.task.preferred_roles and sources.scope.admits(path, file.language)
        )
        if is_admitted and not draft.lacks(ranking.rows.excerpt(seed)):
            yield path, ordinal
