"""Analyse files on every core, in processes whose death costs at most the file at hand."""

import contextlib
import os
import queue
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from lodemap.errors import LodemapError
from lodemap.index.analysis.worker import receive, send
from lodemap.index.base.codec import pack
from lodemap.index.base.rows import Analysis
from lodemap.workspace import platforms

_BATCH_BYTES = 200_000
_QUEUED_BYTES = 8_000_000
_FILE_OVERHEAD_BYTES = 500
LARGE_FILE_BYTES = 400_000
"""Parsing can take over 100 times a file's size, and only the end of the process gives that memory back."""
_POOL_MEMORY = 1_200_000_000
_WORKER_MEMORY = 75_000_000
_MEMORY_PER_BYTE = 40
"""What parsing a large file usually takes. With the two above, it limits the number of workers."""


class Job(NamedTuple):
    data: bytes
    language: str
    encoding: str
    """Empty, to let the worker find it."""
    ticket: Any

    @property
    def weight(self) -> int:
        return len(self.data) + _FILE_OVERHEAD_BYTES


class Outcome(NamedTuple):
    job: Job
    analysis: bytes
    text: bytes
    repeatable: bool = True
    """False after a crash or a time-out, which the machine rather than the file may have caused."""


class Worker:
    """One process, started again when it dies."""

    def __init__(self, root: Path, *languages: str) -> None:
        self._root = root
        self.is_dismissed = False
        self.has_grown = False
        """Whether it has parsed a large file, and so holds too much memory to be kept idle."""
        self._start(*languages)

    def _start(self, *languages: str) -> None:
        package = Path(__file__).parents[2]
        inherited = [Path(entry) for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep)]
        foreign = [
            entry for entry in inherited if entry.is_absolute() and not entry.is_relative_to(self._root)
        ]
        self._process = process = subprocess.Popen(
            [sys.executable, "-P", "-m", "lodemap.index.analysis.worker", *languages],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=package.parent,
            env={
                **os.environ,
                "PYTHONPATH": os.pathsep.join(map(str, [*foreign, *_unless_installed(package)])),
            },
            **platforms.ignoring_ctrl_c(),  # Ctrl-C is for the parent to handle.
        )
        self._reap = weakref.finalize(self, _reap, process)
        self._is_ready = False

    def analyse(self, batch: list[Job]) -> Iterator[Outcome]:
        self.has_grown |= any(len(job.data) > LARGE_FILE_BYTES for job in batch)
        while batch:
            answers = self._ask(batch)
            yield from (Outcome(job, *answer) for job, answer in zip(batch, answers, strict=False))
            if batch := batch[len(answers) :]:
                yield self._after_death(batch.pop(0))

    def kill(self) -> None:
        """Safe to call while another thread waits for an answer."""
        self.is_dismissed = True
        self._process.kill()

    def close(self) -> None:
        self._reap()

    def _ask(self, batch: list[Job], parser_fault: str = "") -> list[tuple[bytes, bytes]]:
        """The answers that came before the process died, if it did."""
        if self._process.poll() is not None and not self.is_dismissed:
            self.close()
            self._start()
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        answers = []
        try:
            self._is_ready = self._is_ready or bool(receive(replies))
            send(requests, [(job.data, job.language, job.encoding, parser_fault) for job in batch])
            for _ in batch:
                answers.append(receive(replies))
        except EOFError, OSError:
            status = self._process.wait()
            if self.is_dismissed or (not self._is_ready and status > 0):
                command = f"{sys.executable} -m lodemap.index.analysis.worker"
                raise LodemapError(f"cannot start a parser process; to see why, run: {command}") from None
        return answers

    def _after_death(self, job: Job) -> Outcome:
        timed_out = self._process.returncode == platforms.timeout_status()
        # Whatever ended the process may have had nothing to do with this file.
        if not timed_out and (answers := self._ask([job])):
            return Outcome(job, *answers[0])
        fault = "the parser ran out of time" if timed_out else "the parser crashed"
        answers = self._ask([job], fault) or [(pack(tuple(Analysis("it could not be analysed"))), b"")]
        return Outcome(job, *answers[0], repeatable=False)


def _unless_installed(package: Path) -> list[Path]:
    """Ahead of the standard library, `site-packages` could shadow it."""
    return [] if package.parent.name.endswith("-packages") else [package.parent]


def _reap(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    with contextlib.suppress(OSError), process:
        pass


class WorkerPool:
    """The workers of one update. More are started while work piles up, as far as cores and memory allow."""

    def __init__(self, root: Path, spare: list[Worker], checkpoint: Callable[[], None]) -> None:
        self._root, self._spare, self._checkpoint = root, spare, checkpoint
        self._batches: queue.SimpleQueue[list[Job] | None] = queue.SimpleQueue()
        self._outcomes: queue.SimpleQueue[list[Outcome] | Exception] = queue.SimpleQueue()
        self._workers: list[tuple[Worker, threading.Thread]] = []
        self._batch: list[Job] = []
        self._batch_bytes = self._queued_bytes = 0
        self._most = min(os.process_cpu_count() or 1, _POOL_MEMORY // _WORKER_MEMORY)
        self._active = 0

    def start(self, language: str) -> None:
        """Have a worker get ready for a first job."""
        if not self._workers:
            self._add_worker(language)

    def submit(self, job: Job) -> Iterator[Outcome]:
        """Queue a job, and yield the outcomes that are ready. Waits only while the queue is long."""
        if len(job.data) > LARGE_FILE_BYTES:
            self._make_room(len(job.data))
        self._batch.append(job)
        self._batch_bytes += job.weight
        if self._batch_bytes >= _BATCH_BYTES:
            self._dispatch()
        return self._collect(down_to=_QUEUED_BYTES + max(_BATCH_BYTES, job.weight) * self._most)

    def finish(self) -> Iterator[Outcome]:
        if self._batch:
            self._dispatch()
        return self._collect(down_to=0)

    def close(self) -> None:
        """End the workers, but for those that are idle and small, which become spare."""
        workers = [worker for worker, _ in self._workers]
        for worker in workers:
            if self._queued_bytes or worker.has_grown:
                worker.kill()
            self._batches.put(None)
        for _, thread in self._workers:
            if thread.is_alive():  # Ctrl-C may have cut its start short.
                thread.join()
        for worker in workers:
            if worker.is_dismissed:
                worker.close()
            else:
                self._spare.append(worker)

    def _make_room(self, size: int) -> None:
        """Dismiss workers until all that remain could parse a file of this size at once."""
        fitting = _POOL_MEMORY // (_WORKER_MEMORY + _MEMORY_PER_BYTE * size)
        self._most = max(1, min(self._most, fitting))
        while self._active > self._most:
            self._active -= 1
            self._batches.put([])
        while self._spare and self._active + len(self._spare) > self._most:
            self._spare.pop().close()

    def _dispatch(self) -> None:
        if self._queued_bytes >= _BATCH_BYTES * self._active and self._active < self._most:
            self._add_worker()
        self._queued_bytes += self._batch_bytes
        self._batches.put(self._batch)
        self._batch, self._batch_bytes = [], 0

    def _add_worker(self, *languages: str) -> None:
        worker = self._spare.pop() if self._spare else Worker(self._root, *languages)
        thread = threading.Thread(target=self._feed, args=(worker,), name="lodemap-parse", daemon=True)
        self._workers.append((worker, thread))
        self._active += 1
        thread.start()

    def _feed(self, worker: Worker) -> None:
        """Runs until it gets None, or an empty batch, which dismisses the worker."""
        try:
            while batch := self._batches.get():
                self._outcomes.put(list(worker.analyse(batch)))
            if batch is not None:
                worker.kill()
        except Exception as error:
            self._outcomes.put(error)

    def _collect(self, down_to: int) -> Iterator[Outcome]:
        while self._queued_bytes > down_to or not self._outcomes.empty():
            self._checkpoint()
            try:
                outcomes = self._outcomes.get(timeout=0.05)
            except queue.Empty:
                continue
            if isinstance(outcomes, Exception):
                raise outcomes
            self._queued_bytes -= sum(outcome.job.weight for outcome in outcomes)
            yield from outcomes
