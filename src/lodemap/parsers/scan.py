"""What a `Language.scan` returns: the captures that a query would give, for a format with no grammar."""

import re
from bisect import bisect_right
from collections import defaultdict
from itertools import accumulate
from typing import NamedTuple

type Span = tuple[int, int]


class Stretch(NamedTuple):
    """A range of the text, with the attributes of a syntax node that the builders read."""

    start_byte: int
    end_byte: int
    start_point: tuple[int]
    end_point: tuple[int]

    @property
    def byte_range(self) -> Span:
        return self.start_byte, self.end_byte


class Scan:
    """Collects captures under the names of the queries' vocabulary."""

    def __init__(self, source: bytes) -> None:
        self.marks: defaultdict[str, list[Span]] = defaultdict(list)
        """The captures that stand alone, such as `comment` and `reference`."""
        self.matches: defaultdict[str, list[dict[str, list[Stretch]]]] = defaultdict(list)
        """The other matches, by their leading capture."""
        self._line_starts = list(accumulate(len(line) + 1 for line in source.split(b"\n")))

    def add(self, lead: str, whole: Span, **parts: Span | None) -> None:
        """Record a match, as in `add("definition.enum", whole, name=name)`. A part of None is left out."""
        spans = {lead: whole, **parts}
        self.matches[lead].append({name: [self.stretch(*span)] for name, span in spans.items() if span})

    def refer(self, start: int, name: bytes) -> None:
        """Record a use of each part of the dotted name at an offset."""
        for part in re.finditer(rb"\w+", name):
            self.marks["reference"].append((start + part.start(), start + part.end()))
            if part.start():
                self.marks["receiver"].append((start, start + part.start() - 1))

    def stretch(self, start: int, end: int) -> Stretch:
        first, last = (bisect_right(self._line_starts, offset) for offset in (start, end))
        return Stretch(start, end, (first,), (last,))
