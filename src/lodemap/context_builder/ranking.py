"""Ranking: a rough pass over all chunks, then a weighted sum of named signals over the shortlist."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from lodemap.context_builder import reading, signals, spreading
from lodemap.context_builder.candidates import Candidates
from lodemap.context_builder.compounds import with_compounds_split
from lodemap.context_builder.evidence import Evidence
from lodemap.context_builder.matches import Floats, Matches
from lodemap.context_builder.places import find_places
from lodemap.context_builder.reading import Passages
from lodemap.context_builder.shortlist import admitted_files, rough_scores, shortlist
from lodemap.context_builder.spreading import Leaders
from lodemap.context_builder.standing import lacks_source
from lodemap.context_builder.task import Task
from lodemap.context_builder.weights import WEIGHTS, Weights
from lodemap.index.segments import Ints
from lodemap.index.view import View
from lodemap.workspace.kinds import Role
from lodemap.workspace.scope import Scope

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
    def odds(self) -> Floats:
        """Each candidate's share of the chance to be the one that is wanted."""
        return _odds(self.values, self.weights)

    @cached_property
    def order(self) -> Ints:
        return np.argsort(-self.odds, kind="stable")

    @cached_property
    def file_odds(self) -> Floats:
        return np.bincount(self.rows.file, self.odds)


def rank(
    view: View,
    task: Task,
    scope: Scope,
    focus: Sequence[str] = (),
    similarity: Similarity | None = None,
    weights: Weights = WEIGHTS,
) -> Ranking | None:
    """None if nothing matches."""
    task = with_compounds_split(view, task)
    if lacks_source(view):
        task = replace(task, roles={Role.DATA: 0.5} | task.roles)
    evidence, rough = _gather(view, task, scope, list(focus), similarity)
    if not evidence:
        return None
    blend = {
        name: report + task.brevity * (question - report) for name, (report, question) in weights.items()
    }
    values = evidence.values
    signals.signal.run(evidence, values)
    reading.signal.run(Passages(evidence, _odds(values, blend)), values)
    leaders = Leaders(evidence, _odds(values, blend))
    spreading.signal.run(leaders, values)
    return Ranking(evidence, leaders, values, blend, rough)


def _gather(
    view: View, task: Task, scope: Scope, focus: list[str], similarity: Similarity | None
) -> tuple[Evidence | None, Floats]:
    corpus = view.corpus()
    admitted = admitted_files(view, scope)
    is_preferred = np.isin(corpus.column("file_roles"), task.preferred_roles) & admitted
    preferred = np.repeat(is_preferred, corpus.column("file_chunks"))
    matches, places = Matches(corpus, task, preferred), find_places(view, task.text)
    rough = rough_scores(view, matches, preferred) if matches.make_sense() else np.zeros(corpus.chunks)
    if scope:
        rough *= admitted[corpus.file_of]
    named = map(view.file, [*focus, *list(dict.fromkeys(place.path for place in places))[:_NAMED_FILES]])
    files = [number for file in named if file and admitted[number := corpus.file_number(file.id)]]
    chunks = shortlist(view, rough, preferred, files)
    if similarity:
        nearest = similarity.chunks[admitted[corpus.file_of[similarity.chunks]]]
        chunks = np.append(chunks, nearest[:_NEAREST_CHUNKS])
    if not len(chunks):
        return None, rough
    return Evidence(task, matches, Candidates(view, chunks), places, focus, similarity), rough


def _odds(values: dict[str, Floats], weights: dict[str, float]) -> Floats:
    scores = np.sum([weights[name] * column for name, column in values.items()], axis=0)
    # Matrix products may round equal rows differently, and equals must tie.
    odds: Floats = np.exp(np.round(scores - scores.max(), 9))
    return odds / odds.sum()
