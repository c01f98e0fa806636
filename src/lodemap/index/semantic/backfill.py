"""Embed every chunk of a root, a few files at a time. The index is not held while the embedder runs."""

import contextlib
import functools
import logging
from collections.abc import Callable, Iterator

import numpy as np

from lodemap.errors import EmbedderError
from lodemap.index.base.progress import JobControl
from lodemap.index.base.rows import FileInfo
from lodemap.index.semantic.vectors.embedder import RefusedError, ever_shorter
from lodemap.index.semantic.vectors.identity import PROBES
from lodemap.index.semantic.vectors.model import PATIENCE_SECONDS, Model, Vectors, retrying
from lodemap.index.semantic.vectors.passages import passages_of
from lodemap.index.semantic.vectors.vector_index import Coverage, VectorIndex
from lodemap.index.semantic.vectors.vector_store import VectorStore, key_of
from lodemap.index.storage.snapshot import Snapshot
from lodemap.index.sync.index import Index
from lodemap.workspace.paths import printable

_CHUNKS_AT_ONCE = 192
_MOST_ROUNDS = 500
_TITLE_LENGTH = 60
_log = logging.getLogger("lodemap")


class Backfill:
    def __init__(self, index: Index, model: Model, vector_store: VectorStore) -> None:
        self._index, self.model, self.vector_store = index, model, vector_store
        self.matrix = VectorIndex(index.root, vector_store)
        self.progress = Coverage(0, 0)
        self.trouble = ""
        """Why the latest try failed, if it did."""
        self._refusals: dict[bytes, str] = {}
        """For the key of each text that the embedder would not take whole, what became of it and why."""
        self._gaps: dict[int, tuple[str, list[str]]] = {}
        """For the id of each file with such a text, its path and a sentence about each of them."""

    def refusals(self, snapshot: Snapshot) -> list[str]:
        """A sentence for each chunk in the snapshot that the embedder would not take whole."""
        return [
            sentence
            for number, (path, sentences) in self._gaps.copy().items()
            if (file := snapshot.file(path)) and file.id == number
            for sentence in sentences
        ]

    def run(self, job: JobControl) -> None:
        self.trouble = ""
        with self._noting_trouble():
            while files := self._read(self._next_files, job):
                vectors = self._vectors_of([text for _, texts in files for text in texts], job)
                ends = np.cumsum([len(texts) for _, texts in files])
                embedded = list(zip([file for file, _ in files], np.split(vectors, ends[:-1]), strict=True))
                gapped = {file.id for file, texts in files if self._report_refusals(file, texts)}
                self._read(functools.partial(self.matrix.add, embedded=embedded, gapped=gapped, job=job), job)
        self._read(lambda snapshot: self.matrix.prune(snapshot, job), job)

    @contextlib.contextmanager
    def _noting_trouble(self) -> Iterator[None]:
        try:
            yield
        except EmbedderError as error:
            self.trouble = str(error)
            raise
        self.trouble = ""

    def _read[T](self, question: Callable[[Snapshot], T], job: JobControl) -> T:
        """Read the index without checking the disk for changes. Queries are what keep it up to date."""
        return self._index.read(question, job, only=(), exclusive=True)

    def _next_files(self, snapshot: Snapshot) -> list[tuple[FileInfo, list[str]]]:
        self.progress = self.matrix.coverage(snapshot)
        # Each round scans the whole corpus, so rounds grow with it to keep their number bounded.
        files = self.matrix.missing(snapshot, max(_CHUNKS_AT_ONCE, self.progress.total // _MOST_ROUNDS))
        return [(file, passages_of(snapshot, file)) for file in files]

    def _vectors_of(self, texts: list[str], job: JobControl) -> Vectors:
        keys = list(map(key_of, texts))
        # Services refuse an empty text, so it gets the zero vector, which is similar to nothing.
        known = self.vector_store.find(keys, job) | {
            key_of(""): np.zeros(self.vector_store.dimensions, np.float32)
        }
        wanted = list({key: text for key, text in zip(keys, texts, strict=True) if key not in known}.items())
        for start in range(0, len(wanted), self.model.batch_size):
            job.check()
            batch = dict(wanted[start : start + self.model.batch_size])
            known |= self._embed_bisecting(batch, job)
            self.progress = self.progress._replace(done=self.progress.done + len(batch))
        return np.stack([known[key] for key in keys])

    def _embed_bisecting(self, batch: dict[bytes, str], job: JobControl) -> dict[bytes, Vectors]:
        """Embed a batch.

        If it is refused, bisect it to find the text at fault, and then shorten that text.
        """
        job.check()
        try:
            return self._acquire(batch, job)
        except RefusedError as error:
            refusal = error
        if len(batch) > 1:
            items, half = list(batch.items()), len(batch) // 2
            first, second = dict(items[:half]), dict(items[half:])
            return self._embed_bisecting(first, job) | self._embed_bisecting(second, job)
        ((key, text),) = batch.items()
        for start in ever_shorter(text):
            with contextlib.suppress(RefusedError):
                found = self._acquire({key: start}, job)
                self._refusals[key] = f"is embedded by its first {len(start.encode()):,} bytes: {refusal}"
                return found
        # A service that refuses a probe too has a fault of its own, and that ends the run.
        retrying(lambda: self.model.passages([PROBES[0]]), PATIENCE_SECONDS, job)
        self.trouble = ""
        self._refusals[key] = f"is left out of semantic search: {refusal}"
        return {key: np.zeros(self.vector_store.dimensions, np.float32)}

    def _acquire(self, batch: dict[bytes, str], job: JobControl) -> dict[bytes, Vectors]:
        def attempt() -> dict[bytes, Vectors]:
            with self._noting_trouble():
                return self.vector_store.acquire(batch, self.model.passages, job)

        return retrying(attempt, PATIENCE_SECONDS, job)

    def _report_refusals(self, file: FileInfo, texts: list[str]) -> bool:
        """Name each chunk of the file that was refused, and tell whether there was any."""
        refused = [text for text in texts if key_of(text) in self._refusals] if self._refusals else []
        sentences = []
        for text in refused:
            title = text.partition("\n")[0][:_TITLE_LENGTH]
            sentences.append(f"{printable(file.path)}: the chunk {title!r} {self._refusals[key_of(text)]}")
            _log.warning("%s", sentences[-1])
        if refused:
            self._gaps[file.id] = (file.path, sentences)
        return bool(refused)
