"""Each task's candidates with their signals, kept on disk so that a fit need not visit the trees again."""

import pickle
import random
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from bench.ranking.tasks import Task, for_each_tree
from lodemap.context_builder.evidence.sources import Sources
from lodemap.context_builder.model.scorer import SUM_MARK, Matches, matrix
from lodemap.context_builder.query.hints import split_hints
from lodemap.context_builder.query.parse import read_task
from lodemap.context_builder.ranking.rank import rank
from lodemap.index.history.tables import NO_HISTORY
from lodemap.workspace.path_filter import Scope

_WITHOUT_HISTORY, _WRONG_HINTS, _FEWER_HINTS = 0.15, 0.15, 0.25
_LIKELY_ROWS, _OTHER_ROWS = 90, 50
LEVELS = 255


@dataclass
class Table:
    """Some of one stage's candidates."""

    names: list
    values: np.ndarray
    """A row for each candidate, and a column for each signal."""
    trait_names: list
    traits: np.ndarray
    """A row for each term."""
    kinds: list
    matches: np.ndarray
    """By candidate, term and kind of match, from 0 to `LEVELS`."""
    added: np.ndarray
    """What is added by hand to each candidate's score."""
    target: np.ndarray
    """Each candidate's share of the answer."""
    weight: np.ndarray
    """How many candidates each stands for; 0 for a file that is here only for its chunks."""

    def signals(self):
        return dict(zip(self.names, self.values.T, strict=True))

    def term_matches(self):
        tables = self.matches.transpose(2, 0, 1) / np.float32(LEVELS)
        return Matches(
            dict(zip(self.trait_names, self.traits.T, strict=True)),
            dict(zip(self.kinds, tables, strict=True)),
        )

    def with_signals(self, signals):
        """These are added, or take the place of those with their names."""
        values = self.signals() | signals
        return replace(self, names=list(values), values=np.array(list(values.values()), np.float16).T)


@dataclass
class Example:
    task: Task
    has_history: bool
    files: Table
    chunks: Table
    file: np.ndarray
    """For each row of `chunks`, its row in `files`."""


def collect(groups, trees, model, folder, *, is_scarce=False):
    """Write the examples of each tree's group of tasks that has none in `folder` yet."""
    folder.mkdir(parents=True, exist_ok=True)
    missing = [own for own in groups if not (folder / own[0].tree).exists()]
    for_each_tree(
        partial(collect_tree, trees=trees, model=model, folder=folder, is_scarce=is_scarce), missing
    )


def load(folder):
    return [example for file in sorted(folder.iterdir()) for example in pickle.loads(file.read_bytes())]


def collect_tree(tasks, trees, model, folder, is_scarce):
    found, all_hints = [], [task.hints for task in tasks if task.hints]
    for task, repo in trees.visit(tasks):
        repo.build()
        history = repo._history()
        for variant, commits in _variants(task, history, all_hints, is_scarce):
            found.append(repo._read(partial(_example, variant, commits, model)))
    (folder / tasks[0].tree).write_bytes(pickle.dumps(list(filter(None, found))))
    print(f"{tasks[0].tree}: {len(found)} examples", flush=True)


def _variants(task, history, all_hints, is_scarce):
    """Callers give wrong hints, few hints or none, and many trees have no history.

    Each task is asked without hints and with its own. One of a scarce kind is asked in further ways.
    """
    rng = random.Random(task.id)
    wrong = rng.choice([hints for hints in all_hints if hints != task.hints] or [""])
    if is_scarce:
        title = task.query.partition("\n")[0]
        ways = {(task.query, "", True), (task.query, "", not history), (task.query, task.hints, True)}
        ways |= {
            (task.query, wrong, True) if rng.random() < 0.5 else (title, task.hints, True),
            (title, "", True),
        }
        for query, hints, has_history in sorted(ways):
            yield replace(task, query=query, hints=hints), history if has_history else NO_HISTORY
        return
    ways = [[]]
    if hints := task.hints.split():
        is_cut = rng.random() < _FEWER_HINTS
        ways.append(rng.sample(hints, min(len(hints), rng.randint(1, 3))) if is_cut else hints)
    if wrong and rng.random() < _WRONG_HINTS:
        ways.append(wrong.split())
    for hints in ways:
        yield replace(task, hints=" ".join(hints)), NO_HISTORY if rng.random() < _WITHOUT_HISTORY else history


def _example(task, history, model, snapshot):
    hints = split_hints(task.hints)
    sources = Sources(
        snapshot, read_task(task.query), hints, (), Scope(snapshot.root), history, model.vocabulary
    )
    if not task.query.strip() or not (ranking := rank(sources, model)):
        return None
    rows, files, rng = ranking.rows, ranking.tables.files.files, np.random.default_rng(len(task.query))
    target = np.zeros(len(rows) + 1)
    for path in {path for path, _ in task.sites}:
        lines = [line for own, lines in task.sites if own == path for line in lines]
        own = (
            _rows_of_lines(snapshot, rows, path, lines) or range(len(rows))[rows.rows_of(path)] or [len(rows)]
        )
        target[list(own)] += 1 / len(own)
    file_target = files.by_file(dict.fromkeys(task.files, 1))
    row_weights = _sample(ranking.leaders.probability, target[:-1], rng)
    file_weights = _sample(ranking.first.probability, file_target, rng)
    kept_rows = np.flatnonzero(row_weights)
    kept_files = np.union1d(np.flatnonzero(file_weights), ranking.tables.file[kept_rows])
    return Example(
        task,
        len(history) > 0,
        _table(ranking.first, file_target, file_weights, kept_files),
        _table(ranking.last, target[:-1], row_weights, kept_rows),
        kept_files.searchsorted(ranking.tables.file[kept_rows]),
    )


def _rows_of_lines(snapshot, rows, path, lines):
    """A line between chunks goes with the one above."""
    if not (file := snapshot.file(path)):
        return {len(rows)}
    chunks = rows.corpus.chunks_of(file.id)
    starts = rows.corpus.column("start_line")[chunks.start : chunks.stop]
    return {int(rows.row_of[chunks[max(0, np.searchsorted(starts, line, "right") - 1)]]) for line in lines}


def _sample(scores, target, rng):
    """A weight for each row: 1 for the answer and the likeliest, and more for a sample of the others."""
    weight = (target > 0).astype(np.float32)
    weight[np.argsort(-scores)[:_LIKELY_ROWS]] = 1
    if len(others := np.flatnonzero(weight == 0)):
        drawn = rng.choice(others, min(len(others), _OTHER_ROWS), replace=False)
        weight[drawn] = len(others) / len(drawn)
    return weight


def _table(scored, target, weight, kept):
    """The learned sums are left out, as the fit makes them anew."""
    values = {name: column for name, column in scored.values.items() if SUM_MARK not in name}
    matches, adjustments = scored.matches, scored.adjustments
    traits, kinds = list(matches[0].traits), list(matches[0].tables)
    tables = [np.stack([each.tables[kind][kept] for kind in kinds], axis=2) for each in matches]
    return Table(
        list(values),
        matrix(values, list(values), len(target)).T[kept].astype(np.float16),
        traits,
        np.concatenate(
            [
                matrix(each.traits, traits, table.shape[1]).T
                for each, table in zip(matches, tables, strict=True)
            ]
        ),
        kinds,
        np.round(np.concatenate(tables, axis=1).clip(0, 1) * LEVELS).astype(np.uint8),
        sum(adjustments.values())[kept].astype(np.float32),
        target[kept].astype(np.float32),
        weight[kept],
    )
