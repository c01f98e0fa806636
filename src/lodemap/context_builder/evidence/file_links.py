"""The files that are tied to the likeliest ones: by commits, by imports, or by naming one another."""

from collections import defaultdict
from functools import cached_property, lru_cache, partial

import numpy as np

from lodemap.context_builder.evidence.candidates import FileSet
from lodemap.context_builder.evidence.sources import Sources
from lodemap.context_builder.evidence.term_stats import Floats
from lodemap.index.analysis.terms import Field, module_parts, spaced, term_id, terms_of_token, words_of
from lodemap.index.base.rows import FileInfo
from lodemap.index.graph.imports import imported_files
from lodemap.index.storage.segments import Ints

_SEEDS = 5
_MAX_NAMING_CHUNKS = 300
_READ_BYTES, _BYTES_OF_A_TOKEN = 100_000, 20


class FileLinks:
    def __init__(self, sources: Sources, files: FileSet, probability: Floats) -> None:
        self.sources, self.snapshot = sources, sources.snapshot
        best = np.argsort(-probability, kind="stable")[:_SEEDS].tolist()
        self.seeds = {files.files[n].path: float(probability[n]) for n in best if probability[n]}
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
        names = list(map(_name_tokens, files.position))
        values = np.zeros(len(names))
        for seed, probability in self.seeds.items():
            tokens = self.snapshot.kept(seed, "tokens", self._tokens)
            is_named = np.array([bool(name) and name <= tokens for name in names])
            is_named[files.position.get(seed, slice(0))] = False
            values += probability * is_named
        return values

    def _tokens(self, file: FileInfo) -> tuple[set[bytes], int]:
        _, text = next(self.snapshot.texts([file]))
        tokens = set(spaced(text[:_READ_BYTES].decode(errors="ignore")).split())
        return tokens, _BYTES_OF_A_TOKEN * len(tokens)

    def _holding(self, field: Field) -> Floats:
        corpus = self.snapshot.corpus()
        values = np.zeros(corpus.files)
        for seed, probability in self.seeds.items():
            holding = self.snapshot.memoised(
                (FileLinks, field, seed), partial(self._others_with_name, field, seed)
            )
            values[holding] += probability / max(1, len(holding)) ** 0.5
        return values

    def _others_with_name(self, field: Field, path: str) -> Ints:
        corpus, file = self.snapshot.corpus(), self.snapshot.file(path)
        terms = terms_of_token("_".join(words_of(module_parts(path)[-1])))
        if not terms or not file:
            return np.zeros(0, np.intp)
        # A file's name is split at its hyphens, so seek its words there, and the whole in text.
        sought = dict.fromkeys(terms[:-1] if field is Field.FILE_NAME and len(terms) > 1 else terms[-1:])
        postings, _ = corpus.postings_unless_common(
            [term_id(field, each) for each in sought], _MAX_NAMING_CHUNKS
        )
        chunks = np.flatnonzero(np.bincount(postings.chunk) == len(sought))
        return np.array(sorted(set(corpus.file_of[chunks].tolist()) - {corpus.file_number(file.id)}), np.intp)


@lru_cache(20_000)
def _name_tokens(path: str) -> frozenset[bytes]:
    return frozenset(spaced(module_parts(path)[-1]).split())
