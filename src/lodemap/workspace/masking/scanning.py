"""Pass over a whole file in linear time, with RE2. Only what it finds is looked at in Python."""

from collections.abc import Iterable, Iterator
from typing import Any

import re2


def compile_bytewise(pattern: str) -> Any:
    """A pattern over raw bytes, so that its offsets are those of Python's own `bytes` patterns."""
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1
    options.max_mem = 32 << 20  # With the default 8 MiB, RE2 keeps dropping the states that it has built.
    return re2.compile(pattern.encode(), options)


class Scanner:
    """Finds any of several patterns in one pass. They must have no capturing group."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._patterns = list(patterns)
        self._any = compile_bytewise("|".join(f"({pattern})" for pattern in self._patterns))

    def scan(self, data: bytes) -> Iterator[tuple[str, int, int]]:
        """The pattern, the start and the end of each match."""
        for match in self._any.finditer(data):
            yield self._patterns[match.lastindex - 1], *match.span()
