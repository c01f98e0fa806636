"""The signals of the third round: probability spreads from the leaders to what is linked with them."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lodemap.context_builder.evidence.chunk_tables import Evidence
from lodemap.context_builder.evidence.term_stats import Floats
from lodemap.context_builder.signals.feedback import borrowed_words
from lodemap.context_builder.signals.stage import Round
from lodemap.index.analysis.chunks import Kind
from lodemap.index.graph.imports import imported_files
from lodemap.index.graph.links import incoming, outgoing
from lodemap.index.resolve.inheritance import bases, overridden, overrides
from lodemap.workspace.file_roles import Role

_SEEDS, _TESTS = 8, 10
_LEAST_SEED_PROBABILITY = 0.02
_MAX_NAMESAKES = 5
"""Finding the overrides and callers of a common name takes too long."""
_MAX_GUESSED = 8
"""The most definitions that a name may have, if its use is to be followed by name."""
_CALLER_FILES = 3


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
    """The outcome of the first two rounds."""

    def __init__(self, evidence: Evidence, probability: Floats) -> None:
        self.evidence, self.rows, self.probability = evidence, evidence.rows, probability
        self.order = np.argsort(-probability, kind="stable")

    @cached_property
    def callees(self) -> list[Neighbour]:
        """What the best chunks use."""
        seeds = self.order[
            : np.clip(np.count_nonzero(self.probability >= _LEAST_SEED_PROBABILITY), 1, _SEEDS)
        ].tolist()
        return [found for seed in seeds for found in self._used_by(seed, "used by")]

    @cached_property
    def kin(self) -> list[Neighbour]:
        """The best chunk's bases, or the methods that it overrides, its overrides and its nearest callers."""
        seed = int(self.order[0])
        symbol = snapshot, _, _ = self.rows.snapshot, self.rows.path(seed), int(self.rows.ordinal[seed])
        if self.evidence.kind[seed] == Kind.TYPE:
            return [Neighbour(*base, "base of", seed) for base in bases(*symbol)]
        if self.evidence.kind[seed] != Kind.FUNCTION or not (definition := self.rows.definition(seed)):
            return []
        found = [Neighbour(*each, "overridden by", seed) for each in overridden(*symbol)]
        if len(snapshot.defined(definition.name)) <= _MAX_NAMESAKES:
            found += [Neighbour(*each, "overrides", seed) for each in overrides(*symbol)]
            users = incoming(*symbol, max_files=_CALLER_FILES)
            found += [Neighbour(link.path, link.holder, "uses", seed) for link in users if link.holder >= 0]
        return list(dict.fromkeys(found))

    @cached_property
    def exercised(self) -> list[Neighbour]:
        """What the best matching test uses, if the task is short or names that test."""
        evidence, seed = self.evidence, next(iter(self.tests), None)
        if seed is None or not (evidence.task.brevity or evidence.is_named[seed].any()):
            return []
        return list(self._used_by(seed, "tested by"))

    @cached_property
    def neighbours(self) -> list[Neighbour]:
        certain = (each for each in (*self.callees, *self.kin) if each.is_certain)
        return sorted(certain, key=lambda each: -self.probability[each.seed])

    @cached_property
    def tests(self) -> list[int]:
        is_test = self.rows.has_role([Role.TEST]) & (self.evidence.kind != Kind.IMPORTS)
        rows: list[int] = self.order[is_test[self.order]].tolist()
        return rows

    def spread(self, neighbours: list[Neighbour]) -> Floats:
        """Each neighbour gets the probability of the seeds that lead to it."""
        values = np.zeros(len(self.rows))
        for path, ordinal, _, seed, _ in neighbours:
            values[self.rows.rows_of_definition(path, ordinal)] += self.probability[seed]
        return np.sqrt(values)

    def _used_by(self, seed: int, relation: str) -> Iterator[Neighbour]:
        rows, path = self.rows, self.rows.path(seed)
        # All that the best chunk uses may be shown. Of the others' uses, only candidates can gain.
        wanted = None if seed == self.order[0] else rows.has_name
        links = outgoing(
            rows.snapshot, *rows.excerpt(seed), guesses=True, max_namesakes=_MAX_GUESSED, wanted=wanted
        )
        certain = {link.target for link in links if link.resolved}
        for target in dict.fromkeys(link.target for link in links if link.kind != "import"):
            if target != (path, rows.ordinal[seed]):
                yield Neighbour(*target, relation, seed, target in certain)


signal = Round[Leaders]()


@signal
def callee(leaders: Leaders) -> Floats:
    """A leader calls or uses it."""
    return leaders.spread(leaders.callees)


@signal
def callee_file(leaders: Leaders) -> Floats:
    """Leaders in other files rely on this one, as a facade does on what implements it."""
    values = np.zeros(len(leaders.rows))
    for path, _, _, seed, _ in leaders.callees:
        if path != leaders.rows.path(seed):
            values[leaders.rows.rows_of(path)] += leaders.probability[seed]
    return np.sqrt(values)


@signal
def kin(leaders: Leaders) -> Floats:
    """It is the leader's caller, base, override or overridden method."""
    return leaders.spread(leaders.kin)


@signal
def tested(leaders: Leaders) -> Floats:
    """The best matching test exercises the file."""
    values = np.zeros(len(leaders.rows))
    for neighbour in leaders.exercised:
        values[leaders.rows.rows_of(neighbour.path)] = 1
    return values


@signal
def test_imports(leaders: Leaders) -> Floats:
    """The best matching tests import the file. Tests are written in users' words, as tasks are."""
    rows, tests = leaders.rows, leaders.tests[:_TESTS]
    values, shares = np.zeros(len(rows)), Counter[str]()
    for row in tests:
        shares[rows.path(row)] += leaders.probability[row]
    for path, share in shares.items():
        imported = imported_files(rows.snapshot, path)
        for other in imported:
            values[rows.rows_of(other)] += share / len(imported)
    return np.sqrt(values / (shares.total() or 1))


@signal
def feedback(leaders: Leaders) -> Floats:
    """It shares rare words with the leaders, beyond the task's."""
    return leaders.evidence.scaled(borrowed_words(leaders.evidence, leaders.probability))


@signal
def adjacent(leaders: Leaders) -> Floats:
    """A change often reaches into the next chunk."""
    rows, probability = leaders.rows, leaders.probability
    touches = (np.diff(rows.chunks) == 1) & (np.diff(rows.file) == 0)
    return np.sqrt(np.append(0, probability[:-1] * touches) + np.append(probability[1:] * touches, 0))


@signal
def focus(leaders: Leaders) -> Floats:
    """The caller works in the file, or in one that imports it."""
    values = np.zeros(len(leaders.rows))
    for path in leaders.evidence.focus:
        for other in imported_files(leaders.rows.snapshot, path):
            values[leaders.rows.rows_of(other)] = 0.3
    for path in leaders.evidence.focus:
        values[leaders.rows.rows_of(path)] = 1
    return values
