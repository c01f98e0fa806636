"""The places in a file where names are used. The receiver of a use `a.b` is the expression `a`."""

import re
from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from lodemap.index.resolve.file.notation import MAX_STEPS
from lodemap.index.resolve.file.tables import Span, StoredFile
from lodemap.parsers.uses import WORD_BYTES, KeyForm

_JOINT = re.compile(rb"(?:[\s\\)?!&]|//[^\n]*+|#[^\n]*+|/\*.*?\*/)*+[.:>-]*(?:\s|<[^(]*>|//[^\n]*+)*+", re.S)
# A word of one or two letters before a quote is the prefix of a string, unless it is the whole string.
_WORD = re.compile(rb"(?<![\w$\x80-\xff])(?!(?<![\"'])\w\w?[\"'])[A-Za-z_$\x80-\xff][\w$\x80-\xff]*+")
_ARGUMENTS = re.compile(rb"[ \t]*\(")


class Site(NamedTuple):
    """One use of a name, with its byte offsets."""

    name: str
    start: int
    end: int
    receiver: Span | None
    is_call: bool
    key_of: Span | None = None
    """For a key, as in `Point{X: 1}`: the type or literal that it is in. A shorthand has no `receiver`."""


class Sites(ABC):
    def __init__(self, file: StoredFile) -> None:
        self._file = file
        self._source = file.source

    def named(self, name: str) -> Iterator[Site]:
        needle, source = name.encode(), self._source
        if self._file.language.ignores_case:
            needle, source = needle.lower(), source.lower()
        at = source.find(needle) if needle else -1
        while at >= 0:
            if self._is_name(at, at + len(needle)):
                yield self._site(at, at + len(needle))
            at = source.find(needle, at + len(needle))

    def between(self, start: int, end: int, wanted: Callable[[str], bool] | None = None) -> Iterator[Site]:
        spans = self._names(max(start, 0), end)
        return (self._site(*span) for span in spans if not wanted or wanted(self._file.text(*span)))

    def _site(self, start: int, end: int) -> Site:
        name, is_call = self._file.text(start, end), self._is_call(end)
        keys, starts, ends, forms = self._file.columns("key", 4)
        if (index := _index(keys, start)) is None:
            return Site(name, start, end, self.receiver(start), is_call)
        owner, form = (starts[index], ends[index]), forms[index]
        receiver = None if form == KeyForm.SHORTHAND else owner
        return Site(name, start, end, receiver, is_call, None if form == KeyForm.MEMBER else owner)

    def _is_call(self, name_end: int) -> bool:
        return _index(self._file.columns("call", 1)[0], name_end) is not None

    @abstractmethod
    def receiver(self, name_start: int) -> Span | None:
        """The expression whose member is named at an offset."""

    @abstractmethod
    def _is_name(self, start: int, end: int) -> bool: ...

    @abstractmethod
    def _names(self, start: int, end: int) -> list[Span]: ...


class CapturedSites(Sites):
    """The uses in a language whose queries capture every name, receiver and call."""

    def receiver(self, name_start: int) -> Span | None:
        ends, starts = self._file.columns("receiver")
        index = bisect_right(ends, name_start) - 1
        if index < 0 or not _JOINT.fullmatch(self._source, ends[index], name_start):
            return None
        # Inside a macro the grammar may give `a.b.c` in pieces, so walk back to the start of the chain.
        start = starts[index]
        for _ in range(MAX_STEPS):
            earlier = bisect_right(ends, start) - 1
            if earlier < 0 or not _JOINT.fullmatch(self._source, ends[earlier], start):
                break
            start = starts[earlier]
        return start, ends[index]

    def _is_name(self, start: int, end: int) -> bool:
        starts, ends = self._file.columns("reference")
        index = _index(starts, start)
        return index is not None and ends[index] == end

    def _names(self, start: int, end: int) -> list[Span]:
        return self._file.spans("reference", start, end)


class LexicalSites(Sites):
    """The uses in a language where every word outside strings and comments counts as a name.

    The parser stores only the receivers that end in a bracket. The others are read back from the text.
    """

    def receiver(self, name_start: int) -> Span | None:
        ends, starts = self._file.columns("receiver")
        last = end = self._before_joint(name_start)
        for _ in range(MAX_STEPS):
            if not end:
                return None
            while end and self._source[end - 1] in b"?!":
                end -= 1
            index = _index(ends, end)
            start = end if index is None else starts[index]
            while index is None and start and self._source[start - 1] in WORD_BYTES:
                start -= 1
            if not (end := self._before_joint(start)):
                return start, last
        return last, last

    def _before_joint(self, offset: int) -> int:
        """Where the receiver of the name at an offset ends, before a `.` or `::`; 0 if it has none."""
        if end := self._before_dot(offset):
            return end
        ends = self._file.columns("receiver")[0]
        index = bisect_right(ends, offset) - 1
        return ends[index] if index >= 0 and _JOINT.fullmatch(self._source, ends[index], offset) else 0

    def _before_dot(self, offset: int) -> int:
        """Where the code before a `.` that precedes an offset ends; 0 if no dot precedes it."""
        dot = self._code_end(offset) - 1
        if self._file.language.arrows and self._source.endswith(b"->", 0, dot + 1):
            return self._code_end(dot - 1)
        if dot < 1 or self._source[dot] != ord(".") or self._source[dot - 1] == ord("."):
            return 0
        word = self._source[max(dot - 40, 0) : dot]
        return 0 if word[len(word.rstrip(WORD_BYTES)) :].isdigit() else self._code_end(dot)

    def _code_end(self, offset: int) -> int:
        starts, ends = self._file.columns("ignore")
        while offset and self._source[offset - 1] in b" \t\n\\":
            comment = _index(ends, offset - 1) if self._source[offset - 1] == ord("\n") else None
            offset = offset - 1 if comment is None else starts[comment]
        return offset

    def _is_call(self, name_end: int) -> bool:
        if _ARGUMENTS.match(self._source, name_end):
            return _index(self._file.columns("uncalled", 1)[0], name_end) is None
        return super()._is_call(name_end)

    def _is_name(self, start: int, end: int) -> bool:
        word = _WORD.match(self._source, start)
        return word is not None and word.end() == end and not self._is_ignored(start)

    def _is_ignored(self, offset: int) -> bool:
        starts, ends = self._file.columns("ignore")
        index = bisect_right(starts, offset) - 1
        return index >= 0 and offset < ends[index]

    def _names(self, start: int, end: int) -> list[Span]:
        words = _WORD.finditer(self._source, start, end)
        return [word.span() for word in words if not self._is_ignored(word.start())]


def _index(offsets: Sequence[int], offset: int) -> int | None:
    index = bisect_left(offsets, offset)
    return index if index < len(offsets) and offsets[index] == offset else None
