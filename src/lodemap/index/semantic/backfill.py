"""Give every chunk of a root its vector, a few files at a time, holding the index only to read and to add."""

import contextlib
import functools
from collections.abc import Callable, Iterator

import numpy as np

from lodemap.errors import EmbedderError
from lodemap.index.current import Index
from lodemap.index.oversight import Oversight
from lodemap.index.semantic.matrix import Coverage, Matrix
from lodemap.index.semantic.model import PATIENCE_SECONDS, Model, Vectors, retrying
from lodemap.index.semantic.passages import passages_of
from lodemap.index.semantic.vault import Vault, key_of
from lodemap.index.stored import FileInfo
from lodemap.index.view import View

_CHUNKS_AT_ONCE = 192
_MOST_ROUNDS = 500


class Backfill:
    def __init__(self, index: Index, model: Model, vault: Vault) -> None:
        self._index, self.model, self.vault = index, model, vault
        self.matrix = Matrix(index.root, vault)
        self.progress = Coverage(0, 0)
        self.trouble = ""
        """Why the latest try failed, if it did."""

    def run(self, job: Oversight) -> None:
        self.trouble = ""
        with self._noting_trouble():
            while files := self._read(self._next_files, job):
                vectors = self._vectors_of([text for _, texts in files for text in texts], job)
                ends = np.cumsum([len(texts) for _, texts in files])
                embedded = list(zip([file for file, _ in files], np.split(vectors, ends[:-1]), strict=True))
                self._read(functools.partial(self.matrix.add, embedded=embedded, job=job), job)
        self._read(lambda view: self.matrix.prune(view, job), job)

    @contextlib.contextmanager
    def _noting_trouble(self) -> Iterator[None]:
        try:
            yield
        except EmbedderError as error:
            self.trouble = str(error)
            raise
        self.trouble = ""

    def _read[T](self, question: Callable[[View], T], job: Oversight) -> T:
        """Without a look at the disk: whoever asks a question brings the index up to date."""
        with self._index.turn(job):
            job.check()
            return self._index.read(question, job, only=())

    def _next_files(self, view: View) -> list[tuple[FileInfo, list[str]]]:
        self.progress = self.matrix.coverage(view)
        # Each round passes over the whole corpus, so their number is bounded.
        files = self.matrix.missing(view, max(_CHUNKS_AT_ONCE, self.progress.total // _MOST_ROUNDS))
        return [(file, passages_of(view, file)) for file in files]

    def _vectors_of(self, texts: list[str], job: Oversight) -> Vectors:
        keys = list(map(key_of, texts))
        # Services refuse an empty text, and it resembles nothing.
        known = self.vault.find(keys, job) | {key_of(""): np.zeros(self.vault.dimensions, np.float32)}
        wanted = list({key: text for key, text in zip(keys, texts, strict=True) if key not in known}.items())
        for start in range(0, len(wanted), self.model.batch_size):
            job.check()
            batch = dict(wanted[start : start + self.model.batch_size])
            known |= retrying(functools.partial(self._acquire, batch, job), PATIENCE_SECONDS, job)
            self.progress = self.progress._replace(done=self.progress.done + len(batch))
        return np.stack([known[key] for key in keys])

    def _acquire(self, batch: dict[bytes, str], job: Oversight) -> dict[bytes, Vectors]:
        with self._noting_trouble():
            return self.vault.acquire(batch, self.model.passages, job)
