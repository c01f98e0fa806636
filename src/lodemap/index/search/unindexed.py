"""Parse text that the index does not hold: an old version of a file, or a file of an installed package."""

from pathlib import Path
from typing import NamedTuple, Self

from lodemap.index.analysis.pool import Job, Worker
from lodemap.index.base.codec import decompress, unpack
from lodemap.index.base.progress import check_cancelled
from lodemap.index.base.rows import Analysis, content_digest
from lodemap.parsers.facts import Definition
from lodemap.parsers.registry import language_of
from lodemap.parsers.uses import ImportFact
from lodemap.workspace.file_roles import why_leave_out_file
from lodemap.workspace.paths import name_of


class Parsed(NamedTuple):
    """A file as the index would hold it, with its secrets masked."""

    lines: list[str]
    definitions: list[Definition]
    imports: list[ImportFact]
    why_left_out: str = ""
    """If this is set, the rest is empty."""


class Parser:
    """Starts a worker process at the first file, and ends it with the `with` block."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._worker: Worker | None = None
        self._parsed: dict[tuple[str, bytes], Parsed] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._worker:
            self._worker.close()

    def parse(self, path: str, data: bytes) -> Parsed:
        if reason := why_leave_out_file(name_of(path)):
            return Parsed([], [], [], reason)
        language = language_of(path, data)
        if (key := (language, content_digest(data))) not in self._parsed:
            self._parsed[key] = self._analysed(language, data)
        return self._parsed[key]

    def _analysed(self, language: str, data: bytes) -> Parsed:
        check_cancelled()
        self._worker = self._worker or Worker(self._root)
        (outcome,) = self._worker.analyse([Job(data, language, "", None)])
        analysis = Analysis(*unpack(outcome.analysis))
        if not outcome.text:
            return Parsed([], [], [], analysis.reason)
        return Parsed(
            decompress(outcome.text).decode().removesuffix("\n").split("\n"),
            list(map(Definition._make, unpack(analysis.outline))),
            [ImportFact(*fact) for fact in unpack(analysis.links)[0]],
        )
