"""Ranking in three stages: the model scores files, then their chunks, then those again given the leaders."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from lodemap.context_builder.evidence.candidates import Candidates
from lodemap.context_builder.evidence.chunk_tables import ChunkTables
from lodemap.context_builder.evidence.file_links import FileLinks
from lodemap.context_builder.evidence.file_tables import FileTables
from lodemap.context_builder.evidence.leaders import Leaders
from lodemap.context_builder.evidence.sources import Sources
from lodemap.context_builder.evidence.term_stats import Floats
from lodemap.context_builder.model.scorer import Matches, Model, Network
from lodemap.context_builder.ranking import adjustments
from lodemap.context_builder.ranking.copies import Copies
from lodemap.context_builder.ranking.first_pass import rough_scores
from lodemap.context_builder.ranking.shortlist import is_unlikely_data, shortlist_chunks, shortlist_files
from lodemap.context_builder.signals import (
    chunk_facts,
    chunk_words,
    file_facts,
    file_ties,
    file_words,
    graph,
    term_matches,
    text,
)
from lodemap.context_builder.signals.stage import Values
from lodemap.index.storage.segments import Ints
from lodemap.workspace.file_roles import Role

if TYPE_CHECKING:
    from lodemap.index.semantic import Similarity

_NEAREST_CHUNKS = 150
_FIRST_STAGE_WEIGHT = 0.6
_TEST_TIES = ("changes_with", "imported", "named_by_leader", "named_alike")
_HINT_SIGNALS = ("bm25", "words", "best_in_file", "own_title", "name", "name_words", "named", "named_member")

# Once a block of this size has been freed, glibc keeps smaller ones for reuse. Without that, faulting in
# fresh pages for numpy's temporaries takes a tenth of a query. The block itself is never touched.
np.empty(16 << 20, np.uint8)


@dataclass(frozen=True)
class Scored:
    """One stage's candidates."""

    network: Network
    count: int
    values: Values
    """The stage's signals, which include those of the stages before it."""
    matches: list[Matches]
    """Those of the task's terms and, if there are hints, of theirs."""
    adjustments: Values
    """What is added to the network's score for each candidate."""

    @cached_property
    def probability(self) -> Floats:
        scores = self.network.score(self.values, self.count) + sum(self.adjustments.values())
        # Matrix products may round equal rows differently, and equals must tie.
        weights: Floats = np.exp(np.round(scores - scores.max(), 4).astype(float))
        return weights / weights.sum()


@dataclass(frozen=True)
class Ranking:
    sources: Sources
    tables: ChunkTables
    leaders: Leaders
    first: Scored
    """The files of `tables.files`."""
    last: Scored
    rough: Floats
    """The first pass's score for every chunk of the corpus; 0 if it matches neither task nor hints."""

    @property
    def rows(self) -> Candidates:
        return self.tables.rows

    @property
    def values(self) -> Values:
        return self.last.values

    @property
    def adjustments(self) -> Values:
        return self.last.adjustments

    @cached_property
    def copies(self) -> Copies:
        return Copies(self.rows)

    @cached_property
    def probability(self) -> Floats:
        """Each candidate's share of the chance to be the one that is wanted."""
        return self.copies.behind_their_sources(self.last.probability)

    @cached_property
    def order(self) -> Ints:
        return np.argsort(-self.probability, kind="stable")

    @cached_property
    def file_probability(self) -> Floats:
        """The sum over each file's chunks, with a say for the first stage, which errs in other ways."""
        weights = self.probability * np.exp(_FIRST_STAGE_WEIGHT * self.values["file_score"])
        return self.copies.files_behind_their_sources(np.bincount(self.rows.file, weights / weights.sum()))

    @cached_property
    def best_paths(self) -> list[str]:
        return [
            self.rows.files[file].path for file in np.argsort(-self.file_probability, kind="stable").tolist()
        ]


def rank(sources: Sources, model: Model, similarity: Similarity | None = None) -> Ranking | None:
    """None if nothing matches."""
    corpus = sources.snapshot.corpus()
    queries = {"": sources.stats, "hint_": sources.hint_stats, "related_": sources.related_stats}
    roughs = {prefix: rough_scores(corpus, stats, sources.preferred) for prefix, stats in queries.items()}
    rough = (roughs[""] + roughs["hint_"]) * sources.admitted[corpus.file_of] / (2 if sources.hints else 1)
    nearest = similarity.chunks if similarity else np.zeros(0, np.intp)
    nearest = nearest[sources.admitted[corpus.file_of[nearest]]][:_NEAREST_CHUNKS]
    if not (found := shortlist_files(sources, rough, nearest)):
        return None

    files, links = found
    preferred = np.isin(files.roles, sources.task.preferred_roles) & ~is_unlikely_data(sources, files)
    by_file = {
        prefix: FileTables(stats, files, preferred, roughs[prefix]) for prefix, stats in queries.items()
    }
    terms = {
        prefix: term_matches.Terms(sources, queries[prefix])
        for prefix in ("", "hint_")[: 1 + bool(sources.hints)]
    }
    facts = file_facts.FileFacts(sources, by_file[""], by_file["hint_"])
    matches = [term_matches.in_files(own, by_file[prefix]) for prefix, own in terms.items()]
    values = _file_values(facts, by_file, links) | model.file_terms.signals(matches)
    first = Scored(
        model.files, len(files.files), values, matches, adjustments.of_files(facts, values, similarity)
    )

    rows = shortlist_chunks(sources, files, first.probability, rough, nearest)
    by_chunk = {prefix: ChunkTables(own, rows) for prefix, own in by_file.items()}
    tables = by_chunk[""]
    matches = [term_matches.in_chunks(own, by_chunk[prefix]) for prefix, own in terms.items()]
    values = _by_chunk(values, tables.file) | _chunk_values(sources, by_chunk, first.probability)
    values |= model.chunk_terms.signals(matches)
    added = _by_chunk(first.adjustments, tables.file) | adjustments.of_chunks(tables, similarity)
    leaders = Leaders(tables, Scored(model.chunks, len(rows), values, matches, added).probability)

    ties = file_ties.Ties(FileLinks(sources, rows, np.bincount(rows.file, leaders.probability)), rows)
    values |= _by_chunk(file_ties.signal.run(ties, "then_"), rows.file)
    values |= text.signal.run(text.Passages(leaders)) | graph.signal.run(leaders)
    return Ranking(
        sources, tables, leaders, first, Scored(model.leaders, len(rows), values, matches, added), rough
    )


def _file_values(facts: file_facts.FileFacts, by_file: dict[str, FileTables], links: FileLinks) -> Values:
    words = file_words.signal
    return (
        words.run(by_file[""])
        | (words.run(by_file["hint_"], "hint_") if facts.sources.hints else words.zeros("hint_"))
        | words.run(by_file["related_"], "related_", ["file_words", "file_title"])
        | file_facts.signal.run(facts)
        | file_ties.signal.run(file_ties.Ties(links, facts.files))
        | _ties_to_tests_and_docs(facts, by_file)
    )


def _ties_to_tests_and_docs(facts: file_facts.FileFacts, by_file: dict[str, FileTables]) -> Values:
    """These are written in users' words, as tasks are, and so lead to code that is not."""
    files = facts.files
    scores = file_words.best_chunk(by_file[""]) + file_words.best_chunk(by_file["hint_"])
    shares = np.round(scores * np.isin(files.roles, (Role.TEST, Role.DOC)), 9) ** 6
    links = FileLinks(facts.sources, files, shares / (shares.sum() + 0.1))
    return file_ties.signal.run(file_ties.Ties(links, files), "test_", _TEST_TIES)


def _chunk_values(sources: Sources, by_chunk: dict[str, ChunkTables], probability: Floats) -> Values:
    words = chunk_words.signal
    return (
        words.run(by_chunk[""])
        | (
            words.run(by_chunk["hint_"], "hint_", _HINT_SIGNALS)
            if sources.hints
            else words.zeros("hint_", _HINT_SIGNALS)
        )
        | words.run(by_chunk["related_"], "related_", ["bm25"])
        | chunk_facts.signal.run(chunk_facts.ChunkFacts(sources, by_chunk[""], probability))
    )


def _by_chunk(values: Values, file: Ints) -> Values:
    return {name: column[file] if np.ndim(column) else column for name, column in values.items()}
