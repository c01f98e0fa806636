"""The text of one file, and the tables of byte offsets that its parser stored."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING

from lodemap.parsers.registry import code_of
from lodemap.parsers.uses import unpack

if TYPE_CHECKING:
    from lodemap.index.storage.snapshot import Snapshot

Span = tuple[int, int]

_MAX_EXPRESSION = 20_000
_MAX_INDENTATION = 200


class StoredFile:
    def __init__(self, snapshot: Snapshot, path: str, language: str) -> None:
        self.path = path
        self.definitions = snapshot.definitions(path)
        self._snapshot = snapshot
        self._tables: dict[str, list[Sequence[int]]] = {}
        self.language, self.source = code_of(language, snapshot.text(path))
        self.family = self.language.family or self.language.name

    def text(self, start: int, end: int) -> str:
        """The text of a name, type or expression. It is empty if the range is longer than the limit."""
        return self.source[start:end].decode(errors="replace") if end - start < _MAX_EXPRESSION else ""

    def line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def offset(self, line: int) -> int:
        return self._line_starts[min(line, len(self._line_starts)) - 1]

    def indentation(self, offset: int) -> int:
        start = self.offset(self.line(offset))
        head = self.source[start : start + _MAX_INDENTATION]
        return len(head) - len(head.lstrip(b" \t"))

    def columns(self, table: str, width: int = 2) -> list[Sequence[int]]:
        """The columns of a stored table with `width` numbers in each row, unpacked on first use."""
        if table not in self._tables:
            self._tables[table] = unpack(self._snapshot.uses(self.path).get(table, b""), width)
        return self._tables[table]

    def spans(self, table: str, start: int = 0, end: int | None = None) -> list[Span]:
        """The ranges of one kind that start between two offsets."""
        starts, ends = self.columns(table)
        part = slice(bisect_left(starts, start), None if end is None else bisect_left(starts, end))
        return list(zip(starts[part], ends[part], strict=True))

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate([len(line) + 1 for line in self.source.split(b"\n")])]
