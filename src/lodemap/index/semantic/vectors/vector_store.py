"""One model's vectors, by the hash of their text. They may have cost money, so nothing here deletes one.

The format is described in docs/semantic.md, and every later release has to read it.
"""

import contextlib
import hashlib
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping

import numpy as np

from lodemap.errors import EmbedderError
from lodemap.index.base.codec import DamagedError
from lodemap.index.base.progress import JobControl
from lodemap.index.semantic.vectors.identity import PROBES, Identity
from lodemap.index.semantic.vectors.model import Vectors
from lodemap.index.storage.cache_folders import mark
from lodemap.index.storage.database import STORAGE_FAULTS, is_damage
from lodemap.index.storage.locking import SharedFile, StalledWriterError, connect
from lodemap.workspace.paths import cache_folder, private_folder

FORMAT = 1
_SCHEMA = (
    "CREATE TABLE model (name TEXT NOT NULL, dimensions INTEGER NOT NULL, probes BLOB NOT NULL)",
    "CREATE TABLE vectors (key BLOB NOT NULL UNIQUE, vector BLOB NOT NULL)",
)
_NUMBER = np.dtype("<f2")


def key_of(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()[:16]


def open_vector_store(identity: Identity, job: JobControl) -> VectorStore:
    """The store that holds this model's vectors, or a new one."""
    stem = key_of(identity.name).hex()[:12] + "-"
    names = [folder.name for folder in (cache_folder() / "embeddings").glob(f"{stem}*")]
    trouble = None
    for name in sorted(name for name in names if name.removeprefix(stem).isdigit()):
        try:
            if (vector_store := VectorStore(name, identity, job)).is_ours:
                return vector_store
        except EmbedderError as error:
            trouble = error
    if trouble:
        raise trouble  # The unreadable store may be this model's, and embedding again would cost money.
    return next(
        vector_store
        for n in itertools.count(1)
        if (vector_store := VectorStore(f"{stem}{n}", identity, job)).is_ours
    )


class VectorStore:
    """The stored vectors of one model. Each use reopens the file, so `clean` may remove it at any time."""

    def __init__(self, name: str, identity: Identity, job: JobControl) -> None:
        self.name, self.dimensions = name, identity.probes.shape[1]
        self.identity, self._folder = identity, cache_folder() / "embeddings" / name
        with self._opened(job) as (_, owner):
            self.is_ours = owner.matches(identity)
        self.stamp = hashlib.sha256(name.encode() + owner.probes.tobytes()).digest()
        """Identifies the model. It is the same in every process."""

    def find(self, keys: Iterable[bytes], job: JobControl) -> dict[bytes, Vectors]:
        with self._ours(job) as file:
            return self._select(file, keys)

    def acquire(
        self, texts: Mapping[bytes, str], embed: Callable[[list[str]], Vectors], job: JobControl
    ) -> dict[bytes, Vectors]:
        """Embed and keep the texts that have no vector. Processes take turns, so none pays for one twice."""
        with self._ours(job) as file, self._turn(file, job):
            found = self._select(file, texts)
            if missing := [key for key in texts if key not in found]:
                vectors = embed([texts[key] for key in missing])
                self.check_size(vectors)
                for key, vector in zip(missing, vectors, strict=True):
                    file.execute("INSERT INTO vectors VALUES (?, ?)", key, _encoded(vector))
            return found | self._select(file, missing)

    def check_size(self, vectors: Vectors) -> None:
        if (size := vectors.shape[1]) != self.dimensions:
            raise EmbedderError(f"the embedder's vectors changed from {self.dimensions} numbers to {size}")

    def _select(self, file: SharedFile, keys: Iterable[bytes]) -> dict[bytes, Vectors]:
        select = "SELECT vector FROM vectors WHERE key = ?"
        blobs = {key: row[0] for key in keys if (row := file.execute(select, key).fetchone())}
        return dict(zip(blobs, _decoded(list(blobs.values()), self.dimensions), strict=True))

    @contextlib.contextmanager
    def _turn(self, file: SharedFile, job: JobControl) -> Iterator[None]:
        """Take the write lock fairly. A waiter holds the queue lock, so a busy process cannot starve it."""
        with contextlib.ExitStack() as turn:
            with self._file("queue.lock", job) as queue:
                queue.execute("PRAGMA journal_mode = OFF")
                queue.execute("BEGIN IMMEDIATE")
                turn.enter_context(file.writing())
            yield

    @contextlib.contextmanager
    def _ours(self, job: JobControl) -> Iterator[SharedFile]:
        with self._opened(job) as (file, owner):
            if not owner.matches(self.identity):
                raise EmbedderError(f"{self._folder} now belongs to another model; start lodemap again")
            yield file

    @contextlib.contextmanager
    def _opened(self, job: JobControl) -> Iterator[tuple[SharedFile, Identity]]:
        """Open the file and read which model it belongs to. A new file is assigned to this model."""
        try:
            private_folder("embeddings", self.name)
            with self._file("data.db", job) as file:
                if (found := _format_of(file) or self._create(file)) != FORMAT:
                    raise EmbedderError(f"{self._folder} has format {found}, from a newer lodemap; upgrade")
                yield file, _owner_of(file)
        except StalledWriterError as error:
            raise EmbedderError(str(error)) from error
        except STORAGE_FAULTS as error:
            if is_damage(error):
                raise EmbedderError(
                    f"the embeddings in {self._folder} are damaged ({error}); "
                    "restore that folder from a backup, or move it away to embed again"
                ) from error
            raise EmbedderError(
                f"cannot keep embeddings in {self._folder}: {error}; free space, or set LODEMAP_CACHE_DIR"
            ) from error

    @contextlib.contextmanager
    def _file(self, name: str, job: JobControl) -> Iterator[SharedFile]:
        with contextlib.closing(connect(self._folder / name)) as db:
            yield SharedFile(db, self._folder, lambda _: job.check())

    def _create(self, file: SharedFile) -> int:
        """Create the tables, and return the file's format, which another process may have set first."""
        mark(self._folder)
        file.execute("PRAGMA journal_mode = WAL")
        with file.writing():
            if not _format_of(file):
                for statement in [*_SCHEMA, f"PRAGMA user_version = {FORMAT}"]:
                    file.execute(statement)
                name, probes = self.identity
                file.execute("INSERT INTO model VALUES (?, ?, ?)", name, self.dimensions, _encoded(probes))
        return _format_of(file)


def _format_of(file: SharedFile) -> int:
    return int(file.execute("PRAGMA user_version").fetchone()[0])


def _owner_of(file: SharedFile) -> Identity:
    if not (row := file.execute("SELECT name, dimensions, probes FROM model").fetchone()):
        raise DamagedError("it names no model")
    name, dimensions, probes = row
    return Identity(name, _decoded([probes], dimensions, each=len(PROBES)))


def _encoded(vectors: Vectors) -> bytes:
    return vectors.astype(_NUMBER).tobytes()


def _decoded(blobs: list[bytes], dimensions: int, each: int = 1) -> Vectors:
    """A stored vector has length 1 or 0, which serves as its checksum."""
    try:
        numbers = np.frombuffer(b"".join(blobs), _NUMBER).reshape(len(blobs) * each, dimensions)
    except TypeError, ValueError:
        raise DamagedError("a vector has the wrong size") from None
    vectors = numbers.astype(np.float32)
    squares = np.einsum("ij,ij->i", vectors, vectors)
    if not ((abs(squares - 1) < 0.01) | (squares == 0)).all():
        raise DamagedError("a vector has changed")
    return vectors
