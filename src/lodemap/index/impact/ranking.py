"""Choose the test files to run for a change, and order them by how likely they are to run it."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lodemap.index.analysis.terms import Field, module_parts
from lodemap.index.history.tables import History
from lodemap.index.impact.reach import LEAST_PROBABILITY, Reach
from lodemap.index.impact.signals import Words, changed_together, name_words
from lodemap.index.impact.suite import runners_of
from lodemap.index.storage.snapshot import Snapshot
from lodemap.workspace.file_roles import Role
from lodemap.workspace.paths import parent_of


class Signals(NamedTuple):
    """What ties one test file to a change. Each is 0 where there is no tie."""

    path: float
    """The likeliest path through the graph, on a logarithmic scale that ends at 1."""
    paths: float
    """All its paths together."""
    named: float
    """Whether it is named after a changed file or, for less, after one that was reached."""
    folder: float
    """Whether it stands beside a changed file."""
    path_words: float
    """The words of the changed names and paths, in its path."""
    case_words: float
    """The words of the changed names, in the names of its tests."""
    text_words: float
    """The words of the changed code, in its text."""
    history: float
    """The share of a changed file's commits that it was part of."""


_WEIGHTS = Signals(
    path=5, paths=3, named=1, folder=0.5, path_words=3.5, case_words=0.5, text_words=3, history=1
)
"""Rounded from a fit to the coverage of Starlette and Koa. `bench/impact/judge.py` scores them."""

_LIKELY_ENOUGH, _SHARE_OF_LIKELIEST = 0.01, 0.1
"""A path with unsure steps lists its test if it reaches either of these."""
_LEAST_COMMITS, _LEAST_SHARE = 2, 0.2
"""How often a test must have changed with a file to be listed for that alone."""
_WITHOUT_A_TIE = 3
"""How many tests are listed when nothing but words ties any to the change."""
_LINES_PER_SYMBOL, _SYMBOLS_WITH_WORDS = 60, 40


class Ranking(NamedTuple):
    tests: list[str]
    is_guess: bool
    """Whether the graph leads to none of them."""


def rank_tests(
    snapshot: Snapshot, changed: Mapping[str, Sequence[int]], reach: Reach, history: History
) -> Ranking:
    """`changed` has the ordinals of each changed file's changed symbols. Changed tests come first."""
    signals = signals_of(snapshot, changed, reach, history)
    score = {test: math.sumprod(_WEIGHTS, each) for test, each in signals.items()}
    ordered = sorted(signals, key=lambda test: (test not in changed, -score[test], test))
    code = [file for file in map(snapshot.file, changed) if file and file.role not in (Role.DOC, Role.DATA)]
    runners = {runners_of(file.language) for file in code}
    akin = {test for test, file in reach.suite.items() if runners_of(file.language) in runners}
    reached = _reached(reach)
    listed = [test for test in ordered if test in reached or _is_tied(signals[test], test in akin)]
    if not listed and code:
        listed = sorted(ordered, key=lambda test: test not in akin)[:_WITHOUT_A_TIE]
    return Ranking(listed, bool(listed) and not reach.tests)


def _reached(reach: Reach) -> set[str]:
    """The tests that resolved links lead to, and those with a path that is likely enough."""
    likeliest = max((each.best for each in reach.tests.values()), default=0)
    least = min(_LIKELY_ENOUGH, likeliest * _SHARE_OF_LIKELIEST)
    linked = {place.path for place in reach.linked}
    return {test for test, each in reach.tests.items() if each.best >= least or test in linked}


def _is_tied(signals: Signals, has_same_language: bool) -> bool:
    return signals.history >= _LEAST_SHARE or (signals.named == 1 and has_same_language)


def signals_of(
    snapshot: Snapshot, changed: Mapping[str, Sequence[int]], reach: Reach, history: History
) -> dict[str, Signals]:
    """The signals of every test file, and of each source file whose own tests were reached."""
    files = [*reach.suite.values()]
    files += filter(None, map(snapshot.file, sorted(reach.tests.keys() - reach.suite.keys())))
    symbols = [(path, snapshot.definitions(path)[each]) for path in changed for each in changed[path]]
    del symbols[_SYMBOLS_WITH_WORDS:]
    names = [each.qualified_name for _, each in symbols]
    code = [
        line
        for path, each in symbols
        for line in snapshot.lines(path)[each.start_line - 1 : each.end_line][:_LINES_PER_SYMBOL]
    ]
    modules = [part for path in changed for part in module_parts(path)[-2:]]
    words = Words(snapshot, files)
    matches = zip(
        words.match([*names, *modules], Field.FOLDER, Field.FILE_NAME),
        words.match([each.name for _, each in symbols] or modules, Field.NAME, Field.OWNER),
        words.match(code or modules, Field.TEXT),
        strict=True,
    )
    reached = dict.fromkeys(changed, 1.0)
    for symbol, probability in reach.symbols.items():
        reached.setdefault(symbol.path, probability)
    named = {name_words(path): probability for path, probability in reversed(reached.items())}
    together: dict[str, float] = {}
    for path in changed:
        for other, (commits, share) in changed_together(history, path).items():
            if commits >= _LEAST_COMMITS:
                together[other] = max(share, together.get(other, 0))
    folders = set(map(parent_of, changed))
    found = {}
    for file, match in zip(files, matches, strict=True):
        best, total = reach.tests.get(file.path, (0, 0))
        found[file.path] = Signals(
            _on_log_scale(best),
            _on_log_scale(total),
            named.get(name, 0) if (name := name_words(file.path)) else 0,
            parent_of(file.path) in folders,
            *match,
            together.get(file.path, 0),
        )
    return found


def _on_log_scale(probability: float) -> float:
    return math.log1p(probability / LEAST_PROBABILITY) / math.log1p(1 / LEAST_PROBABILITY)
