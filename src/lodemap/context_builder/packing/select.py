"""From a ranking to a pack: chunks by probability per byte, then their neighbours' signatures, then
pointers."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np

from lodemap.context_builder.packing.budget import Draft
from lodemap.context_builder.packing.excerpts import Excerpt, signature_of
from lodemap.context_builder.packing.leads import next_candidates, point_at, related_tests
from lodemap.context_builder.packing.reasons import caption_of, relation_of
from lodemap.context_builder.packing.render import MAX_LINE, Caption
from lodemap.context_builder.query.request import Request
from lodemap.context_builder.ranking.rank import Ranking
from lodemap.index.analysis.terms import terms_of
from lodemap.index.storage.segments import Ints

_CHUNKS_SHARE, _NEIGHBOURS_SHARE = 0.965, 0.98
"""How much of the budget is full after each stage; the rest is for pointers."""
_OVERHEAD_BYTES = 80
"""Added to each chunk's size, for its heading and so that scraps do not crowd the pack."""
_WIDEST_PRICED_LINE = 250
"""Far longer lines are cut when they are shown."""
_LEAST_PROBABILITY = (1e-4, 8e-3)
"""Against the best chunk's, for a report and for a question. Anything less likely would be padding."""
_LEADING_FILES = 5
_MISSES = 8
_NEIGHBOURS = 6


def pack_ranking(draft: Draft, ranking: Ranking, request: Request) -> None:
    rows = _worth_showing(draft, ranking, request.max_results)
    if rows:
        _add_part_of(draft, ranking, rows[0], request.explain)
    _add_chunks(draft, ranking, rows, request.explain)
    draft.end_opening()
    _add_chunks(draft, ranking, _best_of_leading_files(ranking, rows) + rows, request.explain)
    _add_neighbours(draft, ranking, request)
    point_at(draft, next_candidates(draft, ranking), related_tests(draft, ranking))


def _worth_showing(draft: Draft, ranking: Ranking, max_results: int | None) -> list[int]:
    """The best chunk of the best file, then the others by probability per byte. All that is known is passed
    over."""
    rows, probability = ranking.rows, ranking.probability

    def unknown(order: Ints) -> Iterator[int]:
        return (row for row in order.tolist() if draft.lacks(rows.excerpt(row)))

    if (
        best := next(unknown(np.lexsort((-probability, -ranking.file_probability[rows.file]))), None)
    ) is None:
        return []
    report, question = _LEAST_PROBABILITY
    least = probability[best] * report * (question / report) ** ranking.evidence.task.brevity
    others = ranking.order[(probability[ranking.order] >= least) & (ranking.order != best)]
    if max_results:
        others = np.fromiter(islice(unknown(others), max_results - 1), np.intp)
    sizes = np.minimum(rows.column("size"), (rows.end - rows.start + 1) * _WIDEST_PRICED_LINE)[others]
    return [
        best,
        *others[np.argsort(-probability[others] / (sizes + _OVERHEAD_BYTES), kind="stable")].tolist(),
    ]


def _best_of_leading_files(ranking: Ranking, rows: list[int]) -> list[int]:
    """A likely file gets a place even if its probability is spread thinly over many chunks."""
    best = dict(zip(ranking.rows.file[rows[::-1]].tolist(), rows[::-1], strict=True))
    return [
        best[file]
        for file in sorted(best, key=lambda file: (-ranking.file_probability[file], file))[:_LEADING_FILES]
    ]


def _add_chunks(draft: Draft, ranking: Ranking, rows: list[int], explain: bool) -> None:
    misses = 0
    for row in rows:
        excerpt = ranking.rows.excerpt(row)
        if draft.admits(excerpt.path) and draft.lacks(excerpt):
            misses += not draft.add(
                excerpt, partial(caption_of, ranking, row, explain=explain), _CHUNKS_SHARE
            )
            if misses == _MISSES:
                return


def _add_part_of(draft: Draft, ranking: Ranking, row: int, explain: bool) -> None:
    """All of the chunk if it fits; else as much as does, around the line that is most like the task."""
    path, first, last = whole = ranking.rows.excerpt(row)
    caption = partial(caption_of, ranking, row, explain=explain)
    if draft.add(whole, caption):
        return
    lines, terms = ranking.rows.snapshot.lines(path), ranking.evidence.task.terms
    centre = max(range(first, last + 1), key=lambda n: len(terms.keys() & terms_of(lines[n - 1][:MAX_LINE])))
    for reach in (16, 11, 7, 4, 2, 1, 0):
        if draft.add(Excerpt(path, max(first, centre - reach), min(last, centre + reach)), caption):
            return


def _add_neighbours(draft: Draft, ranking: Ranking, request: Request) -> None:
    snapshot, roles, added = ranking.rows.snapshot, ranking.evidence.task.preferred_roles, 0
    for neighbour in ranking.leaders.neighbours:
        file = snapshot.file(neighbour.path)
        if file and file.role in roles and request.scope.admits(file.path, file.language):
            signature = signature_of(file.path, snapshot.definitions(file.path)[neighbour.ordinal])
            if draft.lacks(signature) and not draft.lacks(ranking.rows.excerpt(neighbour.seed)):
                caption = partial(Caption, 0.0, (relation_of(ranking, neighbour),))
                draft.add(signature, caption, _NEIGHBOURS_SHARE)
                added += 1
        if added == _NEIGHBOURS:
            return
