"""Each task's candidates with their signals, kept on disk so that fitting takes seconds."""

import pickle
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bench.ranking.tasks import Task, ask_each
from lodemap.context_builder.query.parse import read_task
from lodemap.context_builder.ranking import rank
from lodemap.context_builder.ranking.weights import WEIGHTS
from lodemap.workspace.path_filter import Scope

_GUTTER_BYTES, _CHUNK_BYTES, _HEADING_BYTES = 4.3, 15, 100
_ROOMS = (0.965 * 8192, 0.965 * 32768)


@dataclass
class Example:
    task: Task
    brevity: float
    signals: list
    values: np.ndarray
    """A row for each candidate, a column for each signal."""
    is_preferred: np.ndarray
    gold: np.ndarray
    """The rows that hold the edited lines or, for a question, all those of the answering file."""
    is_reachable: bool
    paths: list
    file: np.ndarray
    size: np.ndarray

    def scores(self, weights):
        report, question = np.array([weights.get(name, (0, 0)) for name in self.signals], np.float32).T
        return self.values @ (report + np.float32(self.brevity) * (question - report))

    def judge(self, weights):
        """`tasks.COLUMNS`, with packing simulated: chunks by probability per byte until the room is full."""
        scores = self.scores(weights)
        by_file = np.argsort(-np.bincount(self.file, np.exp(scores - scores.max())))
        files = [self.paths[file] for file in by_file[:5]]
        order = np.argsort(np.log(self.size + 80) - scores)
        costs = self.size[order]
        costs[np.unique(self.file[order], return_index=True)[1]] += _HEADING_BYTES
        needed = np.cumsum(costs)[np.isin(order, self.gold)].max() if self.is_reachable else np.inf
        found = [
            *(needed <= room for room in _ROOMS),
            files[0] in self.task.files,
            self.task.files <= set(files),
        ]
        return [100.0 * each for each in found]


def examples(tasks, corpora, cache: Path | None):
    if cache and cache.exists():
        return pickle.loads(cache.read_bytes())
    on_source = [task for task in tasks if task.group != "asks"]
    found = [example for example in ask_each(on_source, corpora, _example).values() if example]
    if cache:
        cache.write_bytes(pickle.dumps(found))
    return found


def _example(snapshot, task, similarity):
    if not (ranking := rank(snapshot, read_task(task.query), Scope(snapshot.root), (), similarity, WEIGHTS)):
        return None
    rows = ranking.rows
    if task.lines:
        gold = {_row_of_line(snapshot, rows, *line) for line in task.lines}
    else:
        gold = {row for path in task.files for row in range(len(rows))[rows.rows_of(path)]}
    return Example(
        task=task,
        brevity=ranking.evidence.task.brevity,
        signals=list(ranking.values),
        values=np.stack(list(ranking.values.values()), axis=1).astype(np.float32),
        is_preferred=ranking.evidence.preferred,
        gold=np.array(sorted(gold - {len(rows)}), int),
        is_reachable=bool(gold) and len(rows) not in gold,
        paths=[file.path for file in rows.files],
        file=rows.file,
        size=rows.column("size") + _GUTTER_BYTES * (rows.end - rows.start + 2) + _CHUNK_BYTES,
    )


def _row_of_line(snapshot, rows, path, line):
    """A line between chunks goes with the one above."""
    if not (file := snapshot.file(path)):
        return len(rows)
    chunks = rows.corpus.chunks_of(file.id)
    starts = rows.corpus.column("start_line")[chunks.start : chunks.stop]
    return int(rows.row_of[chunks[max(0, np.searchsorted(starts, line, "right") - 1)]])
