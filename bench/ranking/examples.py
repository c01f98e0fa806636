"""Each task's candidates with their signals, kept on disk so that a fit need not visit the trees again."""

import pickle
import random
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from bench.ranking.tasks import Task, for_each_tree
from lodemap.context_builder.evidence.sources import Sources
from lodemap.context_builder.model.scorer import matrix
from lodemap.context_builder.query.hints import split_hints
from lodemap.context_builder.query.parse import read_task
from lodemap.context_builder.ranking.rank import rank
from lodemap.index.history.tables import NO_HISTORY
from lodemap.workspace.path_filter import Scope

_WITHOUT_HISTORY, _WRONG_HINTS, _FEWER_HINTS = 0.2, 0.05, 0.25
_LIKELY_ROWS, _OTHER_ROWS = 90, 50


@dataclass
class Table:
    """Some of one stage's candidates."""

    names: list
    values: np.ndarray
    """A row for each candidate, and a column for each signal."""
    target: np.ndarray
    """Each candidate's share of the answer."""
    weight: np.ndarray
    """How many candidates each stands for."""


@dataclass
class Example:
    task: Task
    has_history: bool
    files: Table
    chunks: Table
    is_reachable: bool
    """Whether the shortlist holds every edited place."""
    paths: list
    file: np.ndarray
    """For each row of `chunks`, a position in `paths`."""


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

    A task of a scarce kind is asked in each way, and any other in one.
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
    history = NO_HISTORY if rng.random() < _WITHOUT_HISTORY else history
    hints = task.hints.split() or (wrong.split() if rng.random() < _WRONG_HINTS else [])
    if task.hints and rng.random() < _FEWER_HINTS:
        hints = rng.sample(hints, min(len(hints), rng.randint(1, 3)))
    yield replace(task, hints=" ".join(hints)), history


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
    file_scores = model.files.score(ranking.file_values, len(files.files))
    in_files = _sample(file_scores, file_target := files.by_file(dict.fromkeys(task.files, 1)), rng)
    in_rows = _sample(ranking.leaders.probability, target[:-1], rng)
    return Example(
        task,
        len(history) > 0,
        _table(ranking.file_values, file_target, *in_files),
        _table(ranking.values, target[:-1], *in_rows),
        not target[-1],
        list(rows.position),
        rows.file[in_rows[0]].astype(np.int16),
    )


def _rows_of_lines(snapshot, rows, path, lines):
    """A line between chunks goes with the one above."""
    if not (file := snapshot.file(path)):
        return {len(rows)}
    chunks = rows.corpus.chunks_of(file.id)
    starts = rows.corpus.column("start_line")[chunks.start : chunks.stop]
    return {int(rows.row_of[chunks[max(0, np.searchsorted(starts, line, "right") - 1)]]) for line in lines}


def _sample(scores, target, rng):
    """The answer, the likeliest rows, and a sample of the others that is weighted to stand for them all."""
    weight = (target > 0).astype(np.float32)
    weight[np.argsort(-scores)[:_LIKELY_ROWS]] = 1
    if len(others := np.flatnonzero(weight == 0)):
        drawn = rng.choice(others, min(len(others), _OTHER_ROWS), replace=False)
        weight[drawn] = len(others) / len(drawn)
    return np.flatnonzero(weight), weight[weight > 0]


def _table(values, target, kept, weight):
    columns = matrix(values, list(values), len(target))
    return Table(list(values), columns.T[kept].astype(np.float16), target[kept].astype(np.float32), weight)
