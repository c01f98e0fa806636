"""Call any embedder: retry transient failures, validate the vectors, and scale them to unit length."""

import contextlib
import random
import threading
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lodemap.errors import EmbedderError
from lodemap.index.base.progress import JobControl
from lodemap.index.semantic.vectors.embedder import RefusedError, TransientError, ever_shorter
from lodemap.workspace.masking import mask

Vectors = NDArray[np.float32]

PATIENCE_SECONDS = 150.0
"""How long background embedding retries: enough to outlast a per-minute rate limit twice."""
_BATCH_SIZE = 32
_FIRST_PAUSE_SECONDS = 0.5
_MAX_MESSAGE_CHARS = 300


class Model:
    def __init__(self, embedder: Any) -> None:
        self.embedder = embedder
        self._embed = getattr(embedder, "embed", embedder)
        if not callable(self._embed):
            raise EmbedderError("an embedder is a function, or an object with a method embed(texts)")
        name, size = getattr(embedder, "name", None), getattr(embedder, "batch_size", None)
        self.name = name if isinstance(name, str) else ""
        self.batch_size = size if isinstance(size, int) and size > 0 else _BATCH_SIZE
        self._turn = contextlib.nullcontext() if getattr(embedder, "thread_safe", False) else threading.Lock()

    def passages(self, texts: list[str]) -> Vectors:
        return self._call(lambda: self._embed(list(texts)), len(texts))

    def question(self, text: str) -> Vectors:
        """Embed a query. If the model refuses it as too long, a shorter prefix is tried."""
        *longer, shortest = text, *ever_shorter(text)
        for start in longer:
            with contextlib.suppress(RefusedError):
                return self._question(start)
        return self._question(shortest)

    def _question(self, text: str) -> Vectors:
        if embed_query := getattr(self.embedder, "embed_query", None):
            return self._call(lambda: [embed_query(text)], 1)
        return self.passages([text])

    def _call(self, embed: Callable[[], Any], count: int) -> Vectors:
        try:
            with self._turn:
                answer = embed()
                return _unit_vectors(answer if hasattr(answer, "shape") else list(answer), count)
        except EmbedderError:
            raise
        except Exception as error:
            raise EmbedderError(f"the embedder raised {type(error).__name__}: {one_line(error)}") from error


def retrying[T](work: Callable[[], T], patience: float, job: JobControl) -> T:
    """Retry after transient failures, with exponential backoff, for at most `patience` seconds of pauses."""
    retries = 0
    while True:
        try:
            return work()
        except TransientError as error:
            pause = max(error.delay, _FIRST_PAUSE_SECONDS * 2**retries * random.uniform(0.75, 1))
            if retries >= error.retries or pause > patience:
                raise
        patience, retries = patience - pause, retries + 1
        resume = time.monotonic() + pause
        while (left := resume - time.monotonic()) > 0:
            job.check()
            time.sleep(min(left, 0.05))


def one_line(foreign: object) -> str:
    """Another program's message, masked and cut to one short line, for quoting in an error."""
    return " ".join(mask(str(foreign)).split())[:_MAX_MESSAGE_CHARS]


def _unit_vectors(answer: Any, count: int) -> Vectors:
    try:
        vectors = np.asarray(answer, np.float64)
    except TypeError, ValueError:
        raise EmbedderError("the embedder must return lists of numbers, all of one length") from None
    if vectors.ndim != 2 or len(vectors) != count or not vectors.size:
        raise EmbedderError(
            f"the embedder must return one vector for each text, but gave shape {vectors.shape} for {count}"
        )
    if not np.isfinite(vectors).all():
        raise EmbedderError("the embedder returned a vector that holds NaN or infinity")
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    units: Vectors = (vectors / np.where(lengths > 0, lengths, 1)).astype(np.float32)
    return units
