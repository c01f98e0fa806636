"""Find the modifiers, decorators and comments around a definition."""

import re

from lodemap.parsers.grammar import Captures, Span

_SPACE = re.compile(rb"\s*")


class Margins:
    def __init__(self, source: bytes, captures: Captures) -> None:
        self._source = source
        marks = captures.marks
        self._prefixes = self._by_follower(marks["prefix"])
        self._decorators = self._by_follower(marks["decorator"])
        self._comments = self._by_follower(marks["comment"])
        self._after_decorator = {span[0]: follower for follower, span in self._decorators.items()}
        self._comment_starts = {end: start for start, end in marks["comment"]}

    def around(self, start: int) -> tuple[int, int, int]:
        """For a node at `start`: where its doc comment, its decorators and its signature begin."""
        while prefix := self._prefixes.get(start) or self._prefixes.get(self._comments.get(start, (-1,))[0]):
            start = prefix[0]
        signature = cursor = start
        while signature in self._after_decorator:
            signature = self._after_decorator[signature]
        while span := self._decorators.get(cursor) or self._comments.get(cursor):
            if cursor in self._decorators:
                start = span[0]
            elif not (self._touches(span, cursor) or span[0] in self._decorators):
                break
            cursor = span[0]
        return cursor, start, signature

    def code_end(self, end: int) -> int:
        """`end`, moved back over the comments and blank lines that a grammar counts into a block."""
        while True:
            while end and self._source[end - 1] in b" \t\n\f":
                end -= 1
            start = self._comment_starts.get(end, end)
            if start == end:
                return end
            end = start

    def _touches(self, comment: Span, follower: int) -> bool:
        """Whether a comment starts its own line, and no blank line separates it from the code after it."""
        start, end = comment
        if self._source.count(b"\n", end - 1, follower) > 1:
            return False
        while start and self._source[start - 1] in b" \t":
            start -= 1
        return not start or self._source[start - 1] == ord("\n")

    def _by_follower(self, spans: list[Span]) -> dict[int, Span]:
        """Index the spans by the offset of the first non-blank byte after each."""
        skip, source = _SPACE.match, self._source
        return {space.end(): span for span in spans if span[0] < span[1] and (space := skip(source, span[1]))}
