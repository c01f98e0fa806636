"""The chunks that lead after the second stage, and the definitions that the graph links to them."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lodemap.context_builder.evidence.chunk_tables import ChunkTables
from lodemap.context_builder.evidence.term_stats import Floats
from lodemap.index.analysis.chunks import Kind
from lodemap.index.graph.links import outgoing
from lodemap.index.resolve.inheritance import bases, overridden, overrides
from lodemap.workspace.file_roles import Role

_SEEDS, _READ_CHUNKS = 5, 50
_LEAST_SEED_PROBABILITY = 0.02
_MAX_NAMESAKES = 5
"""Finding the overrides of a common name takes too long."""
_MAX_GUESSED = 8
"""The most definitions that a name may have, if its use is to be followed by name."""


class Neighbour(NamedTuple):
    """A definition one step along the graph from a leading chunk."""

    path: str
    ordinal: int
    relation: str
    """What it is to the seed, such as `used by`."""
    seed: int
    """The leader's row."""
    is_certain: bool = True


class Leaders:
    def __init__(self, tables: ChunkTables, probability: Floats) -> None:
        self.tables, self.rows, self.probability = tables, tables.rows, probability
        self.order = np.argsort(-probability, kind="stable")
        self.read = self.order[:_READ_CHUNKS]
        """The rows whose text is read."""

    @cached_property
    def texts(self) -> list[str]:
        return list(map(self.rows.text, self.read.tolist()))

    @cached_property
    def seeds(self) -> list[int]:
        count = np.clip(np.count_nonzero(self.probability >= _LEAST_SEED_PROBABILITY), 1, _SEEDS)
        return list(map(int, self.order[:count]))

    @cached_property
    def callees(self) -> list[Neighbour]:
        """What the best chunks use."""
        return [found for seed in self.seeds for found in self._used_by(seed, "used by")]

    @cached_property
    def kin(self) -> list[Neighbour]:
        """The best chunk's bases, or the methods that it overrides and that override it."""
        seed = self.seeds[0]
        symbol = snapshot, _, _ = self.rows.snapshot, self.rows.path(seed), int(self.rows.ordinal[seed])
        if self.tables.kind[seed] == Kind.TYPE:
            return [Neighbour(*base, "base of", seed) for base in bases(*symbol)]
        if self.tables.kind[seed] != Kind.FUNCTION or not (definition := self.rows.definition(seed)):
            return []
        found = [Neighbour(*each, "overridden by", seed) for each in overridden(*symbol)]
        if len(snapshot.defined(definition.name)) <= _MAX_NAMESAKES:
            found += [Neighbour(*each, "overrides", seed) for each in overrides(*symbol)]
        return list(dict.fromkeys(found))

    @cached_property
    def exercised(self) -> list[Neighbour]:
        """What the best matching test uses, if the task is short or names that test."""
        seed = next(iter(self.tests), None)
        if seed is None or not (self.tables.task.brevity or self.tables.is_named[seed].any()):
            return []
        return list(self._used_by(seed, "tested by"))

    @cached_property
    def neighbours(self) -> list[Neighbour]:
        certain = (each for each in (*self.callees, *self.kin) if each.is_certain)
        return sorted(certain, key=lambda each: -self.probability[each.seed])

    @cached_property
    def tests(self) -> list[int]:
        """The chunks of tests that match the task, best first."""
        scores = self.tables.files.rough[self.rows.chunks]
        rows = np.flatnonzero(
            self.rows.has_role([Role.TEST]) & (self.tables.kind != Kind.IMPORTS) & (scores > 0)
        )
        return list(map(int, rows[np.argsort(-scores[rows], kind="stable")]))

    def _used_by(self, seed: int, relation: str) -> Iterator[Neighbour]:
        rows, path = self.rows, self.rows.path(seed)
        # The pack may name all that the best chunk uses. Of the others' uses, only candidates count.
        wanted = None if seed == self.order[0] else rows.has_name
        links = outgoing(
            rows.snapshot, *rows.excerpt(seed), guesses=True, max_namesakes=_MAX_GUESSED, wanted=wanted
        )
        certain = {link.target for link in links if link.resolved}
        for target in dict.fromkeys(link.target for link in links if link.kind != "import"):
            if target != (path, rows.ordinal[seed]):
                yield Neighbour(*target, relation, seed, target in certain)
