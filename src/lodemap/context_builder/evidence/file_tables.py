"""How often each term of a task stands in each shortlisted file."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from lodemap.context_builder.evidence.candidates import FileSet, table
from lodemap.context_builder.evidence.term_stats import Flags, Floats, TermStats, scaled
from lodemap.index.analysis.terms import Field, module_parts, terms_of
from lodemap.index.storage.segments import Ints


@dataclass
class FileTables:
    """Each table has a row for each file, and a column for each term."""

    stats: TermStats
    files: FileSet
    preferred: Flags
    rough: Floats
    """The first pass's score for every chunk of the corpus."""

    def scaled(self, values: Floats) -> Floats:
        return scaled(values, self.preferred)

    @cached_property
    def text(self) -> Floats:
        return self.by_file(Field.TEXT)

    @cached_property
    def chunks_with(self) -> Floats:
        """In how many of the file's chunks a term stands."""
        return self.by_file(Field.TEXT, count_chunks=True)

    @cached_property
    def names(self) -> Floats:
        return self.by_file(Field.NAME)

    @cached_property
    def file_name(self) -> Floats:
        return self.by_file(Field.FILE_NAME)

    @cached_property
    def folders(self) -> Floats:
        return self.by_file(Field.FOLDER)

    @cached_property
    def lengths(self) -> Ints:
        return self.files.corpus.file_lengths[self.files.file_numbers]

    @cached_property
    def chunk_counts(self) -> Ints:
        return self.files.corpus.column("file_chunks")[self.files.file_numbers]

    @cached_property
    def name_lengths(self) -> Ints:
        return np.array([_name_length(file.path) for file in self.files.files])

    @cached_property
    def label_worth(self) -> Floats:
        """How much a term counts in a name or a path, where words are often joined."""
        return self.stats.worth + 0.5 * self.stats.is_joined * self.stats.idf

    @cached_property
    def title_shares(self) -> Floats:
        """Each term's share of the title, among those that some file holds."""
        shares = self.stats.in_title * self.stats.worth * (self.stats.document_frequency[Field.TEXT] > 0)
        return shares / (shares.sum() or 1)

    def by_file(self, field: Field, *, count_chunks: bool = False) -> Floats:
        (term, chunk, frequency), width = (
            self.stats.postings[field],
            len(self.stats.document_frequency[field]),
        )
        rows = self.files.file_position_of[chunk]
        return table(rows, term, None if count_chunks else frequency, len(self.files.files), width)


@lru_cache(20_000)
def _name_length(path: str) -> int:
    return max(1, len(terms_of(module_parts(path)[-1])))
