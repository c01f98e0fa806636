"""The files that are tied to the likeliest ones: by commits, by imports, or by naming one another."""

from collections import defaultdict
from functools import cached_property

import numpy as np

from lodemap.context_builder.evidence.candidates import FileSet
from lodemap.context_builder.evidence.sources import Sources
from lodemap.context_builder.evidence.term_stats import Floats
from lodemap.index.analysis.terms import Field, module_parts, spaced, term_id, terms_of_token, words_of
from lodemap.index.graph.imports import imported_files
from lodemap.index.storage.segments import Ints

_SEEDS = 5
_MAX_NAMING_CHUNKS = 300
_READ_CHARACTERS = 100_000


class FileLinks:
    def __init__(self, sources: Sources, files: FileSet, probability: Floats) -> None:
        self.sources, self.snapshot = sources, sources.snapshot
        best = np.argsort(-probability, kind="stable")[:_SEEDS].tolist()
        self.seeds = {files.files[n].path: float(probability[n]) for n in best}
        """The likeliest files, each with its probability."""

    @cached_property
    def changed_with(self) -> Floats:
        """By file of the history."""
        return self.sources.history.changed_with(self.seeds)

    @cached_property
    def imported(self) -> dict[str, float]:
        found = defaultdict[str, float](float)
        for seed, probability in self.seeds.items():
            for path in (paths := imported_files(self.snapshot, seed)):
                found[path] += probability / len(paths) ** 0.5
        return found

    @cached_property
    def naming(self) -> Floats:
        """By file of the corpus: its text holds the name of a seed, as an importer or a snapshot's does."""
        return self._holding(Field.TEXT)

    @cached_property
    def namesakes(self) -> Floats:
        """By file of the corpus: it is named like a seed, as a header or a component's styles are."""
        return self._holding(Field.FILE_NAME)

    def named(self, files: FileSet) -> Floats:
        """For each of the files: a seed's text holds its name."""
        names = [spaced(module_parts(file.path)[-1]).split() for file in files.files]
        values = np.zeros(len(names))
        for seed, probability in self.seeds.items():
            tokens = set(spaced(self.snapshot.text(seed)[:_READ_CHARACTERS]).split())
            is_named = np.array([bool(name) and tokens.issuperset(name) for name in names])
            is_named[files.position.get(seed, slice(0))] = False
            values += probability * is_named
        return values

    def _holding(self, field: Field) -> Floats:
        corpus = self.snapshot.corpus()
        values = np.zeros(corpus.files)
        for seed, probability in self.seeds.items():
            terms = terms_of_token("_".join(words_of(module_parts(seed)[-1])))
            if terms and (file := self.snapshot.file(seed)):
                # A file's name is split at its hyphens, so seek its words there, and the whole in text.
                sought = terms[:-1] if field is Field.FILE_NAME and len(terms) > 1 else terms[-1:]
                holding = self._files_with([term_id(field, term) for term in dict.fromkeys(sought)])
                holding = holding[holding != corpus.file_number(file.id)]
                values[holding] += probability / max(1, len(holding)) ** 0.5
        return values

    def _files_with(self, terms: list[int]) -> Ints:
        corpus = self.snapshot.corpus()
        chunks = corpus.postings_unless_common(terms, _MAX_NAMING_CHUNKS)[0].chunk
        return np.flatnonzero(
            np.bincount(corpus.file_of[np.bincount(chunks, minlength=corpus.chunks) == len(terms)])
        )
