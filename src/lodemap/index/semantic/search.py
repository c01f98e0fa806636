"""Semantic search. It uses the vectors that exist, while the rest are embedded in the background."""

import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from lodemap import lazy
from lodemap.errors import CancelledError, EmbedderError
from lodemap.index.base.progress import JobControl
from lodemap.index.semantic.background import BackgroundTask
from lodemap.index.semantic.choice import choose_embedder
from lodemap.index.semantic.vectors.embedder import EmbedderLike, clip, require
from lodemap.index.semantic.vectors.identity import identify, is_still
from lodemap.index.semantic.vectors.model import PATIENCE_SECONDS, Model, Vectors, retrying
from lodemap.index.semantic.vectors.passages import MAX_TEXT_BYTES
from lodemap.index.semantic.vectors.vector_store import open_vector_store
from lodemap.workspace.masking import mask

if TYPE_CHECKING:
    from lodemap.index.semantic import backfill as backfill_module
    from lodemap.index.semantic.backfill import Backfill
    from lodemap.index.semantic.vectors.vector_index import Coverage
    from lodemap.index.storage.segments import Ints
    from lodemap.index.storage.snapshot import Snapshot
    from lodemap.index.sync.index import Index
    from lodemap.workspace.path_filter import Scope
else:
    backfill_module = lazy.module("lodemap.index.semantic.backfill")

NEAREST = 500
ANSWER_SECONDS = 20.0
"""How long a question waits for its own vector, the loading of a model included."""
CATCH_UP_SECONDS = 5.0
"""How long a query waits for background embedding: enough for an edit or a small repository."""
TRUST_SECONDS = 60.0
"""A server can change the model behind a name, so a long-lived process probes it again after this long."""
_QUESTION_PATIENCE_SECONDS = 2.0


class Similarity(NamedTuple):
    chunks: Ints
    """The nearest chunks, by their numbers in the snapshot's corpus, best first."""
    scores: Vectors
    """Their cosines with the question."""
    note: str
    """Empty if all is embedded; else how much is, what failed, or which text was refused."""


class Semantic:
    """Semantic search over one index. It is safe to share between threads."""

    def __init__(self, index: Index, embedder: EmbedderLike | None) -> None:
        self._index, self._embedder = index, embedder
        self._closed = threading.Event()
        self._opening, self._starting = threading.Lock(), threading.RLock()
        self._backfill: Backfill | None = None
        self._trusted_until = 0.0
        self._run: BackgroundTask[None] | None = None
        self._tasks: list[BackgroundTask[Any]] = []

    def embed_all(self, job: JobControl) -> None:
        """Return once every chunk that is indexed has its vector."""
        opening = self._start(lambda own: self._open(PATIENCE_SECONDS, own))
        _wait_or_stop(opening, lambda: job.advance("loading the embedder", 0, 0))
        backfill = opening.result()
        while (coverage := self._coverage(backfill, job, ())).done < coverage.total:
            backfill.progress = coverage
            run = self._catch_up(backfill)
            _wait_or_stop(run, lambda: job.advance("embedding", *backfill.progress))
            _raise_unless_cancelled(run)
        job.advance("embedding", *coverage)

    def ask(
        self, text: str, job: JobControl | None = None, scope: Scope | None = None
    ) -> Callable[[Snapshot], Similarity]:
        """Embed `text`, and let the vectors catch up with the disk. A failure becomes the answer's note.

        The function that this returns must be called in an `exclusive` read, as every use of the matrix is.
        """
        job = job or JobControl(None, self._closed)
        try:
            backfill, question = self._embed_question(text, job)
        except EmbedderError as error:
            note = f"Semantic search failed, so this is by words and structure alone: {error}"
            self._index.update(job)
            return lambda _: Similarity(np.empty(0, np.int64), np.empty(0, np.float32), note)
        self._wait_a_little(backfill, job)

        def similarity(snapshot: Snapshot) -> Similarity:
            chunks, scores = backfill.matrix.nearest(snapshot, question, NEAREST, scope)
            note = _note(*backfill.matrix.coverage(snapshot), backfill.trouble, backfill.refusals(snapshot))
            return Similarity(chunks, scores, note)

        return similarity

    def close(self) -> None:
        with self._starting:
            self._closed.set()
        for task in self._tasks:
            task.stop()
        self._close_matrix()

    def _embed_question(self, text: str, job: JobControl) -> tuple[Backfill, Vectors]:
        # Masked before it is cut, since half a secret is not recognised as one.
        question = clip(mask(text).strip(), MAX_TEXT_BYTES) or "?"

        def embed(own: JobControl) -> tuple[Backfill, Vectors]:
            backfill = self._open(_QUESTION_PATIENCE_SECONDS, own)
            vector = retrying(lambda: backfill.model.question(question), _QUESTION_PATIENCE_SECONDS, own)
            backfill.vector_store.check_size(vector)
            return backfill, vector

        task = self._start(embed)
        if not task.wait(job.check, ANSWER_SECONDS):
            raise EmbedderError(
                f"the embedder gave no answer in {ANSWER_SECONDS:g} s; `lodemap index --semantic` waits"
            )
        return task.result()

    def _wait_a_little(self, backfill: Backfill, job: JobControl) -> None:
        # Twice, since the first run may have been about to end, too late to see the latest edit.
        for only in (None, ()):
            done, total = self._coverage(backfill, job, only)
            if done == total or not (run := self._catch_up(backfill)).wait(job.check, CATCH_UP_SECONDS):
                return
            if backfill.trouble:
                return
            _raise_unless_cancelled(run)

    def _coverage(self, backfill: Backfill, job: JobControl, only: tuple[()] | None) -> Coverage:
        return self._index.read(backfill.matrix.coverage, job, only, exclusive=True)

    def _open(self, patience: float, job: JobControl) -> Backfill:
        with self._opening:
            if (known := self._backfill) and time.monotonic() > self._trusted_until:
                if not retrying(lambda: is_still(known.model, known.vector_store.identity), patience, job):
                    self._forget_model()
                self._trusted_until = time.monotonic() + TRUST_SECONDS
            if self._backfill is None:
                require("faiss")
                model = Model(choose_embedder(self._index.root, self._embedder))
                identity = retrying(lambda: identify(model), patience, job)
                self._backfill = backfill_module.Backfill(
                    self._index, model, open_vector_store(identity, job)
                )
                self._trusted_until = time.monotonic() + TRUST_SECONDS
            return self._backfill

    def _forget_model(self) -> None:
        if self._run:
            self._run.stop()
        self._close_matrix()
        self._backfill = self._run = None

    def _close_matrix(self) -> None:
        if backfill := self._backfill:
            with self._index.excluding_readers():
                backfill.matrix.close()

    def _catch_up(self, backfill: Backfill) -> BackgroundTask[None]:
        with self._starting:
            if self._run is None or not self._run.is_running:
                self._run = self._start(backfill.run)
            return self._run

    def _start[T](self, work: Callable[[JobControl], T]) -> BackgroundTask[T]:
        with self._starting:
            JobControl(None, self._closed).check()
            task = BackgroundTask(work)
            self._tasks = [task, *(other for other in self._tasks if other.is_running)]
            return task


def _wait_or_stop[T](task: BackgroundTask[T], tick: Callable[[], None]) -> None:
    """Wait for the task to end. If the wait is cancelled or interrupted, stop the task too."""
    try:
        task.wait(tick)
    finally:
        task.stop()


def _raise_unless_cancelled(run: BackgroundTask[None]) -> None:
    """Raise the run's error, unless it was cancelled: callers share a run, and another may have done so."""
    if not isinstance(run.error, CancelledError):
        run.result()


def _note(done: int, total: int, trouble: str, refusals: list[str]) -> str:
    if done == total:
        more = [f"the embedder refused {len(refusals) - 1:,} more"] if refusals[1:] else []
        return "; ".join(refusals[:1] + more)
    covered = f"Semantic search covers {done * 100 // total}% of the code ({done:,} of {total:,} chunks)"
    if trouble:
        return f"{covered}, because embedding failed: {trouble}"
    return f"{covered} so far; `lodemap index --semantic` embeds the rest."
