"""Ranking: a rough pass over all chunks, then a weighted sum of named signals over the shortlist."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from lodemap.context_builder.evidence.candidates import Candidates
from lodemap.context_builder.evidence.chunk_tables import Evidence
from lodemap.context_builder.evidence.compounds import with_compounds_split
from lodemap.context_builder.evidence.path_priors import lacks_source
from lodemap.context_builder.evidence.term_stats import Floats, Matches
from lodemap.context_builder.query.locations import find_places
from lodemap.context_builder.query.parse import Task
from lodemap.context_builder.ranking.shortlist import rough_scores, shortlist
from lodemap.context_builder.ranking.weights import WEIGHTS, Weights
from lodemap.context_builder.signals import graph, lexical, text
from lodemap.context_builder.signals.graph import Leaders
from lodemap.context_builder.signals.text import Passages
from lodemap.index.search.scope_mask import admitted_files
from lodemap.index.storage.segments import Ints
from lodemap.index.storage.snapshot import Snapshot
from lodemap.workspace.file_roles import Role
from lodemap.workspace.path_filter import Scope

if TYPE_CHECKING:
    from lodemap.index.semantic import Similarity

_NAMED_FILES = 10
_NEAREST_CHUNKS = 150

# Once a block of this size has been freed, glibc keeps smaller ones for reuse. Without that, faulting in
# fresh pages for numpy's temporaries takes a tenth of a query. The block itself is never touched.
np.empty(16 << 20, np.uint8)


@dataclass(frozen=True)
class Ranking:
    evidence: Evidence
    leaders: Leaders
    values: dict[str, Floats]
    """Each signal's value for each candidate."""
    weights: dict[str, float]
    rough: Floats
    """The first pass's score for every chunk of the corpus; 0 if it does not match."""

    @property
    def rows(self) -> Candidates:
        return self.evidence.rows

    @cached_property
    def probability(self) -> Floats:
        """Each candidate's share of the chance to be the one that is wanted."""
        return _probability(self.values, self.weights)

    @cached_property
    def order(self) -> Ints:
        return np.argsort(-self.probability, kind="stable")

    @cached_property
    def file_probability(self) -> Floats:
        return np.bincount(self.rows.file, self.probability)


def rank(
    snapshot: Snapshot,
    task: Task,
    scope: Scope,
    focus: Sequence[str] = (),
    similarity: Similarity | None = None,
    weights: Weights = WEIGHTS,
) -> Ranking | None:
    """None if nothing matches."""
    task = with_compounds_split(snapshot, task)
    if lacks_source(snapshot):
        task = replace(task, roles={Role.DATA: 0.5} | task.roles)
    evidence, rough = _gather(snapshot, task, scope, list(focus), similarity)
    if not evidence:
        return None
    blend = {
        name: report + task.brevity * (question - report) for name, (report, question) in weights.items()
    }
    values = evidence.values
    lexical.signal.run(evidence, values)
    text.signal.run(Passages(evidence, _probability(values, blend)), values)
    leaders = Leaders(evidence, _probability(values, blend))
    graph.signal.run(leaders, values)
    return Ranking(evidence, leaders, values, blend, rough)


def _gather(
    snapshot: Snapshot, task: Task, scope: Scope, focus: list[str], similarity: Similarity | None
) -> tuple[Evidence | None, Floats]:
    corpus = snapshot.corpus()
    admitted = admitted_files(snapshot, scope)
    is_preferred = np.isin(corpus.column("file_roles"), task.preferred_roles) & admitted
    preferred = np.repeat(is_preferred, corpus.column("file_chunks"))
    matches, places = Matches(corpus, task, preferred), find_places(snapshot, task.text)
    rough = rough_scores(snapshot, matches, preferred) if matches.make_sense() else np.zeros(corpus.chunks)
    if scope:
        rough *= admitted[corpus.file_of]
    named = map(snapshot.file, [*focus, *list(dict.fromkeys(place.path for place in places))[:_NAMED_FILES]])
    files = [number for file in named if file and admitted[number := corpus.file_number(file.id)]]
    chunks = shortlist(snapshot, rough, preferred, files)
    if similarity:
        nearest = similarity.chunks[admitted[corpus.file_of[similarity.chunks]]]
        chunks = np.append(chunks, nearest[:_NEAREST_CHUNKS])
    if not len(chunks):
        return None, rough
    return Evidence(task, matches, Candidates(snapshot, chunks), places, focus, similarity), rough


def _probability(values: dict[str, Floats], weights: dict[str, float]) -> Floats:
    scores = np.sum([weights[name] * column for name, column in values.items()], axis=0)
    # Matrix products may round equal rows differently, and equals must tie.
    probability: Floats = np.exp(np.round(scores - scores.max(), 9))
    return probability / probability.sum()
