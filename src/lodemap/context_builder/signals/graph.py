"""Signals of the last stage that spread probability from the leaders to what is linked with them."""

from collections import defaultdict

import numpy as np

from lodemap.context_builder.evidence.leaders import Leaders, Neighbour
from lodemap.context_builder.evidence.term_stats import Floats
from lodemap.context_builder.signals.stage import LEAST_CHUNK_PROBABILITY, LEAST_FILE_PROBABILITY, Stage
from lodemap.index.analysis.terms import TEXT_IDS, spaced
from lodemap.index.graph.imports import imported_files

_TESTS = 6
_MAX_USERS = 60

signal = Stage[Leaders]()


@signal
def chunk_score(leaders: Leaders) -> Floats:
    """What the second stage made of the chunk."""
    return np.log(leaders.probability + LEAST_CHUNK_PROBABILITY)


@signal
def file_total(leaders: Leaders) -> Floats:
    """What the second stage made of all the file's chunks."""
    return np.log(
        np.bincount(leaders.rows.file, leaders.probability)[leaders.rows.file] + LEAST_FILE_PROBABILITY
    )


@signal
def certainty(leaders: Leaders) -> Floats:
    return np.log(leaders.probability.max())


@signal
def callee(leaders: Leaders) -> Floats:
    """A leader calls or uses it."""
    return _spread(leaders, leaders.callees)


@signal
def callee_file(leaders: Leaders) -> Floats:
    """Leaders in other files rely on this one, as a facade does on what implements it."""
    values = np.zeros(len(leaders.rows))
    for path, _, _, seed, _ in leaders.callees:
        if path != leaders.rows.path(seed):
            values[leaders.rows.rows_of(path)] += leaders.probability[seed]
    return np.sqrt(values)


@signal
def caller(leaders: Leaders) -> Floats:
    """It holds the name of a leader, in code, a template or a string."""
    rows = leaders.rows
    values = np.zeros(len(rows) + 1)
    for seed in leaders.seeds:
        if (definition := rows.definition(seed)) and (terms := list(TEXT_IDS.of(spaced(definition.name)))):
            users = rows.row_of[rows.corpus.postings_unless_common(terms[-1:], _MAX_USERS)[0].chunk]
            values[users[users != seed]] += leaders.probability[seed] / max(1, len(users)) ** 0.5
    return np.sqrt(values[:-1])


@signal
def kin(leaders: Leaders) -> Floats:
    """It is the leader's base, override or overridden method."""
    return _spread(leaders, leaders.kin)


@signal
def namesakes(leaders: Leaders) -> Floats:
    """Other likely definitions have its name, as an interface and its implementation do."""
    names, symbols, probability = leaders.rows.column("name"), leaders.rows.symbol, leaders.probability
    group = np.unique(names, return_inverse=True)[1]
    others = np.bincount(group, probability)[group] - np.bincount(symbols, probability)[symbols]
    return np.sqrt(np.maximum(others, 0).round(9)) * (names != 0)


@signal
def other_parts(leaders: Leaders) -> Floats:
    """The rest of its definition is likely."""
    symbols, probability = leaders.rows.symbol, leaders.probability
    return np.sqrt(np.maximum(np.bincount(symbols, probability)[symbols] - probability, 0))


@signal
def adjacent(leaders: Leaders) -> Floats:
    """A change often reaches into the next chunk."""
    rows, probability = leaders.rows, leaders.probability
    touches = (np.diff(rows.chunks) == 1) & (np.diff(rows.file) == 0)
    return np.sqrt(np.append(0, probability[:-1] * touches) + np.append(probability[1:] * touches, 0))


@signal
def tested(leaders: Leaders) -> Floats:
    """The best matching test exercises the file."""
    return leaders.rows.by_file({each.path: 1 for each in leaders.exercised})[leaders.rows.file]


@signal
def test_imports(leaders: Leaders) -> Floats:
    """The best matching tests import the file. Tests are written in users' words, as tasks are."""
    rows, tests = leaders.rows, leaders.tests[:_TESTS]
    weights = leaders.tables.files.rough[rows.chunks[tests]] ** 3
    shares = defaultdict[str, float](float)
    for row, weight in zip(tests, (weights / (weights.sum() or 1)).tolist(), strict=True):
        for path in (imported := imported_files(rows.snapshot, rows.path(row))):
            shares[path] += weight / len(imported)
    return np.sqrt(rows.by_file(shares))[rows.file]


def _spread(leaders: Leaders, neighbours: list[Neighbour]) -> Floats:
    """Each neighbour gets the probability of the seeds that lead to it."""
    values = np.zeros(len(leaders.rows))
    for path, ordinal, _, seed, _ in neighbours:
        values[leaders.rows.rows_of_definition(path, ordinal)] += leaders.probability[seed]
    return np.sqrt(values)
