"""Vendored, generated, amalgamated and declaration copies, which never stand before their source."""

from collections import Counter
from functools import cached_property

import numpy as np

from lodemap.context_builder.evidence.candidates import Candidates
from lodemap.context_builder.evidence.term_stats import Flags, Floats
from lodemap.index.storage.segments import Ints
from lodemap.workspace.file_roles import Role

_DECLARATIONS = (".d.ts", ".d.mts", ".d.cts", ".pyi")
_LEAST_SHARED_CHUNKS, _LEAST_TERMS, _AMALGAM_SIZE = 4, 15, 2
"""An amalgam repeats this many of a file's chunks, each with this many terms, and is this much larger."""


class Copies:
    def __init__(self, rows: Candidates) -> None:
        self._rows = rows
        self.source: Ints = np.arange(len(rows))
        """For each row, the row that it is a copy of, or itself."""
        self._pair_declared_copies()
        self._pair_amalgams()

    @cached_property
    def is_copy(self) -> Flags:
        return self.source != np.arange(len(self.source))

    def behind_their_sources(self, probability: Floats) -> Floats:
        """The source takes the higher of the two probabilities, and the copy half of the lower."""
        result, copies = probability.copy(), np.flatnonzero(self.is_copy)
        np.maximum.at(result, self.source[copies], probability[copies])
        result[copies] = np.minimum(probability[copies], probability[self.source[copies]]) / 2
        return result / result.sum()

    def files_behind_their_sources(self, probability: Floats) -> Floats:
        copies, best_source = np.flatnonzero(self.is_copy), np.zeros(len(probability))
        np.maximum.at(best_source, self._rows.file[copies], probability[self._rows.file[self.source[copies]]])
        return np.where(best_source > 0, np.minimum(probability, 0.99 * best_source), probability)

    def _pair_declared_copies(self) -> None:
        """A definition in a file that is known to be derived copies the one of the same name in source."""
        rows = self._rows
        is_derived = (rows.roles >= Role.GENERATED) | [
            file.path.endswith(_DECLARATIONS) for file in rows.files
        ]
        if is_derived.any():
            names = rows.column("name")
            keys = list(zip(names.tolist(), rows.column("owner").tolist(), strict=True))
            is_original = (~is_derived & (rows.roles == Role.SOURCE))[rows.file] & (names != 0)
            originals = {keys[row]: row for row in np.flatnonzero(is_original)[::-1].tolist()}
            for row in np.flatnonzero(is_derived[rows.file]).tolist():
                self.source[row] = originals.get(keys[row], row)

    def _pair_amalgams(self) -> None:
        rows = self._rows
        lengths = rows.corpus.file_lengths[rows.file_numbers][rows.file]
        shapes = list(
            zip(*(rows.column(name).tolist() for name in ("name", "size", "text_terms")), strict=True)
        )
        is_own = np.isin(rows.roles, (Role.SOURCE, Role.DATA))[rows.file]
        first: dict[tuple[int, ...], int] = {}
        pairs = []
        for row in np.argsort(lengths, kind="stable").tolist():
            if shapes[row][-1] >= _LEAST_TERMS:
                original = first.setdefault(shapes[row], row) if is_own[row] else first.get(shapes[row], row)
                if lengths[row] >= _AMALGAM_SIZE * lengths[original]:
                    pairs.append((row, original))
        shared = Counter(rows.file[row] for row, _ in pairs)
        for row, original in pairs:
            if shared[rows.file[row]] >= _LEAST_SHARED_CHUNKS:
                self.source[row] = original
