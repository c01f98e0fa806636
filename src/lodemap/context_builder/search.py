"""The ranking behind a pack, as a list."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from lodemap.context_builder.evidence.candidates import Candidates
from lodemap.context_builder.evidence.history_matches import LIKE_ENOUGH
from lodemap.context_builder.evidence.sources import Sources
from lodemap.context_builder.model.scorer import shipped_model
from lodemap.context_builder.query.parse import read_task
from lodemap.context_builder.query.request import check_task
from lodemap.context_builder.ranking.rank import Ranking, rank
from lodemap.context_builder.ranking.shortlist import best_chunks
from lodemap.index.history.tables import History
from lodemap.index.storage.caveats import caveats_of
from lodemap.index.storage.snapshot import Snapshot
from lodemap.records import Results, SearchHit
from lodemap.workspace.path_filter import Scope

if TYPE_CHECKING:
    from lodemap.index.semantic import Similarity


def search(
    snapshot: Snapshot, text: str, scope: Scope, limit: int, history: History, similarity: Similarity | None
) -> Results[SearchHit]:
    """A hit's score is its probability. Matches outside the shortlist follow, in the first pass's order."""
    check_task(text)
    note = "; ".join(filter(None, (*caveats_of(snapshot), similarity.note if similarity else "")))
    model = shipped_model()
    sources = Sources(snapshot, read_task(text), (), (), scope, history, model.vocabulary)
    if not (ranking := rank(sources, model, similarity)):
        return Results(note=note)
    rows = ranking.rows
    is_match = (
        (ranking.rough[rows.chunks] > 0)
        | (ranking.adjustments["meaning"] > 0)
        | (ranking.values["frame"] > 0)
        | (ranking.values["best_message"] > LIKE_ENOUGH)
    )
    matching = ranking.order[is_match[ranking.order]]
    hits = [_hit(rows, row, ranking.probability[row]) for row in matching[: limit or None]]
    others = int(np.count_nonzero(ranking.rough) - np.count_nonzero(ranking.rough[rows.chunks]))
    if others and (not limit or limit > len(hits)):
        hits += _beyond_the_shortlist(ranking, limit - len(hits) if limit else others)
    return Results(hits, len(matching) + others, note)


def _beyond_the_shortlist(ranking: Ranking, count: int) -> Iterator[SearchHit]:
    scores = ranking.rough * (ranking.probability.min() / ranking.rough.max())
    scores[ranking.rows.chunks] = 0
    chunks = best_chunks(ranking.rows.snapshot, scores, count)
    rows = Candidates(ranking.rows.snapshot, chunks)
    return (_hit(rows, rows.row_of[chunk], scores[chunk]) for chunk in chunks)


def _hit(rows: Candidates, row: int, score: float) -> SearchHit:
    name = definition.qualified_name if (definition := rows.definition(row)) else ""
    return SearchHit(rows.path(row), int(rows.start[row]), int(rows.end[row]), name, float(f"{score:.5g}"))
