"""Where a file is cut into chunks: between definitions and, in a long one, between statements."""

import re
from collections.abc import Iterator
from itertools import groupby

from lodemap.parsers.facts import Definition
from lodemap.parsers.uses import FUNCTION_KINDS, VALUE_KINDS

MAX_CHUNK_LINES = 48
_LONG_DOC_LINES = 12
_LONG_VALUE_LINES = 6
SMALL_KINDS = VALUE_KINDS | {"declaration", "macro", "variant"}
_LEEWAY = 8
"""How many lines a cut may move, to fall between statements."""
_SHORTEST_BLOCK, _LONGEST_BLOCK = 8, 36
"""The bounds of a chunk outside any definition, as in a template, a style sheet or config."""
_CONTINUATION = re.compile(
    r"[)\]}>]|\.\w+\(|</|/>|\*|\{\{?[/:]|(?:\{[%{]-?|<%-?|@|<\?php)?\s*(?:end|else|elif|elsif|except|finally)"
)
"""How a line starts that closes a block or goes on with one, in code or in a template."""
_COMMENTS = ("# ", "//", "/*", "*/", "--", "<!--")


def runs(lines: list[str], definitions: list[Definition]) -> Iterator[tuple[int, int, int]]:
    """Each run of lines with its innermost definition, or -1. Small things stay with what is around them."""
    owners = [-1] * (len(lines) + 1)
    taken_to = 0
    for ordinal, definition in enumerate(definitions):
        first, last = max(definition.doc_line, taken_to + 1), min(definition.end_line, len(lines))
        is_small = definition.kind in SMALL_KINDS
        if last + 1 - first >= (_LONG_VALUE_LINES if is_small else 1):
            owners[first : last + 1] = [ordinal] * (last + 1 - first)
            if (is_small or definition.kind in FUNCTION_KINDS) and last - first < MAX_CHUNK_LINES:
                taken_to = last
    start = 1
    for ordinal, run in groupby(owners[1:]):
        first, start = start, start + len(list(run))
        yield first, start - 1, ordinal


def doc_lines(lines: list[str], definition: Definition) -> range:
    """The comment above a definition, or the docstring below its signature."""
    below = definition.head_end_line
    if definition.doc and below < definition.end_line <= len(lines):
        opening = lines[below].lstrip().lstrip("ru")
        if (quotes := opening[:3]) in ('"""', "'''"):
            closing = below if quotes in opening[3:] else below + 1
            while closing < definition.end_line - 1 and quotes not in lines[closing]:
                closing += 1
            return range(below + 1, closing + 2)
    return range(definition.doc_line, definition.start_line)


def pieces(
    lines: list[str], first: int, last: int, preamble: range, *, is_loose: bool = False
) -> Iterator[tuple[int, int]]:
    """A run in pieces of readable length, without blank lines at their ends. A long preamble stands apart.

    A definition is cut into even parts. Loose lines have only their layout to show their structure.
    """
    longest, next_cut = (_LONGEST_BLOCK, _next_block) if is_loose else (MAX_CHUNK_LINES, _next_cut)
    is_apart = len(preamble) >= _LONG_DOC_LINES and first < preamble.stop <= last
    start = first
    for stop in (preamble.stop, last + 1) if is_apart else (last + 1,):
        while start < stop:
            cut = stop if stop - start <= longest else next_cut(lines, start, stop)
            head, tail = start, cut - 1
            while head <= tail and not lines[head - 1].strip():
                head += 1
            while head <= tail and not lines[tail - 1].strip():
                tail -= 1
            if head <= tail:
                yield head, tail
            start = cut


def _next_cut(lines: list[str], start: int, stop: int) -> int:
    """The first line of the next piece, near where an even cut would fall."""
    length = stop - start
    even = start + length // -(-length // (MAX_CHUNK_LINES - _LEEWAY))
    return _best_start(lines, range(even - _LEEWAY, even + _LEEWAY + 1), even)


def _next_block(lines: list[str], start: int, stop: int) -> int:
    """The first line of the last outermost block within reach: a rule, an element, a key or a section."""
    last = min(start + _LONGEST_BLOCK, stop - _SHORTEST_BLOCK // 2)
    return _best_start(lines, range(last, start + _SHORTEST_BLOCK - 1, -1), last)


def _best_start(lines: list[str], numbers: range, fallback: int) -> int:
    """The first of the least indented lines that start something, best after a blank line."""
    best, least = fallback, 1 << 30
    for number in numbers:
        line, above = lines[number - 1], lines[number - 2]
        if text := line.lstrip():
            is_glued = above[-1:] in ",([{:\\" or above.lstrip().startswith(_COMMENTS)
            harm = len(line) - len(text) + (0 if not above else 9 if is_glued else 3)
            if harm < least and not _CONTINUATION.match(text):
                best, least = number, harm
                if not harm:
                    break
    return best
