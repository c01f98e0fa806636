"""All that is known of a request before any candidate is chosen."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lodemap.context_builder.evidence.compounds import with_compounds_split
from lodemap.context_builder.evidence.exact_search import Occurrences, find_exactly
from lodemap.context_builder.evidence.history_matches import HistoryMatches
from lodemap.context_builder.evidence.path_priors import is_unasked_record
from lodemap.context_builder.evidence.term_stats import Flags, TermStats
from lodemap.context_builder.model.vocabulary import Vocabulary
from lodemap.context_builder.query.hints import task_of_hints, task_of_weights
from lodemap.context_builder.query.locations import Place, find_places
from lodemap.context_builder.query.parse import Task
from lodemap.index.analysis.terms import Field, term_id, terms_of, words_of
from lodemap.index.history.tables import History
from lodemap.index.search.scope_mask import admitted_files
from lodemap.index.search.symbols import search_names
from lodemap.index.storage.snapshot import Snapshot
from lodemap.workspace.path_filter import Scope

_RELATED_TERMS = 12
_CORRECTED_HINTS = 4
_HINT_IN_HISTORY = 0.3


@dataclass(frozen=True)
class Sources:
    snapshot: Snapshot
    asked: Task
    hints: Sequence[str]
    focus: Sequence[str]
    scope: Scope
    commits: History
    vocabulary: Vocabulary

    @cached_property
    def task(self) -> Task:
        return with_compounds_split(self.snapshot, self.asked)

    @cached_property
    def admitted(self) -> Flags:
        """For each file of the corpus, whether it is in the scope."""
        return admitted_files(self.snapshot, self.scope)

    @cached_property
    def preferred(self) -> Flags:
        """For each chunk of the corpus, whether it is in a kind of file that the task is about."""
        corpus = self.snapshot.corpus()
        files = np.isin(corpus.column("file_roles"), self.task.preferred_roles) & self.admitted
        return np.repeat(files, corpus.column("file_chunks"))

    @cached_property
    def stats(self) -> TermStats:
        return self._stats_of(self.task)

    @cached_property
    def hint_stats(self) -> TermStats:
        return self._stats_of(task_of_hints([*self.hints, *self.corrections.values()]))

    @cached_property
    def related_stats(self) -> TermStats:
        """Of the words that code tends to have where a request has the task's."""
        weights = defaultdict[str, float](float)
        for key, term in self.task.terms.items():
            for other, strength in self.vocabulary.code_words.get(key, {}).items():
                if term.title and other not in self.task.terms:
                    weights[other] += strength
        best = sorted(weights, key=lambda word: (-weights[word], word))[:_RELATED_TERMS]
        return self._stats_of(task_of_weights({word: weights[word] for word in best}))

    @cached_property
    def occurrences(self) -> list[Occurrences]:
        return [find_exactly(self.snapshot, hint, self.scope) for hint in self.hints]

    @cached_property
    def corrections(self) -> dict[str, str]:
        """The real name for each hint that looks misspelt, in that no file has one of its words."""
        absent = (each.hint for each in self.occurrences if each.is_absent)
        misspelt = [hint for hint in absent if self.unknown_words(hint)][:_CORRECTED_HINTS]
        found = {hint: search_names(self.snapshot, hint, scope=self.scope, limit=1) for hint in misspelt}
        return {hint: symbols[0].name for hint, symbols in found.items() if symbols}

    @cached_property
    def places(self) -> list[Place]:
        return find_places(self.snapshot, self.task.text)

    @cached_property
    def history(self) -> HistoryMatches:
        weights = defaultdict[str, float](float)
        for stats, share in ((self.stats, 1), (self.hint_stats, _HINT_IN_HISTORY)):
            for key, weight in zip(
                stats.task.terms, (stats.weight * stats.necessity**0.5).tolist(), strict=True
            ):
                weights[key] += share * weight
        return HistoryMatches(self.commits, weights)

    def is_wanted(self, path: str) -> bool:
        """Whether the file is of a kind that the task is about."""
        file = self.snapshot.file(path)
        return bool(file and file.role in self.task.preferred_roles) and not is_unasked_record(
            path, self.task.terms
        )

    def unknown_words(self, name: str) -> list[str]:
        """The words of a name that no file has."""
        return [word for word in words_of(name) if not self._is_known(word)]

    def _stats_of(self, task: Task) -> TermStats:
        return TermStats(self.snapshot.corpus(), task, self.preferred, self.vocabulary)

    def _is_known(self, word: str) -> bool:
        terms = [term_id(Field.TEXT, term) for term in terms_of(word)]
        return not terms or bool(self.snapshot.corpus().postings_unless_common(terms, 0)[1].all())
