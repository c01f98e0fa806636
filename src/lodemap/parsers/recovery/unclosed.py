"""Finding the brackets and quotes that were left open, and so swallow the code below them."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

_OPENER_OF = {")": "(", "]": "[", "}": "{"}
_OPENERS = {"(": "(", "[": "[", "{": "{", "${": "{", "#{": "{"}
_QUOTES = ("'", '"')


class _Sign(NamedTuple):
    text: str
    offset: int
    row: int
    indent: int
    """The indentation of its line. After a closing bracket, that of the line with the opening bracket."""
    is_first: bool


def unclosed(root: Node, source: bytes) -> list[int]:
    """The offsets of the unclosed brackets or quotes. Indentation decides between candidates."""
    signs = list(_signs(root, source))
    quotes = Counter((sign.row, sign.text) for sign in signs if sign.text in _QUOTES)
    odd = {sign.row: sign.offset for sign in signs if quotes[sign.row, sign.text] % 2}
    # An open quote may hide the brackets after it.
    return list(odd.values() or _open_brackets([sign for sign in signs if sign.text not in _QUOTES]))


def _open_brackets(signs: list[_Sign]) -> Iterator[int]:
    counts = Counter(sign.text for sign in signs)
    surplus = {opener: counts[opener] - counts[closer] for closer, opener in _OPENER_OF.items()}
    stack: list[_Sign] = []
    continued = (-1, 0)
    for sign in signs:
        if sign.text not in _OPENER_OF:
            stack.append(sign._replace(indent=continued[1]) if sign.row == continued[0] else sign)
            continue
        while stack and surplus[stack[-1].text] > 0 and not _closes(sign, stack[-1]):
            surplus[stack[-1].text] -= 1
            yield stack.pop().offset
        if stack and stack[-1].text == _OPENER_OF[sign.text]:
            continued = (sign.row, stack.pop().indent)
    yield from (sign.offset for sign in stack)


def _closes(closer: _Sign, opener: _Sign) -> bool:
    return opener.text == _OPENER_OF[closer.text] and not (closer.is_first and closer.indent < opener.indent)


def _signs(root: Node, source: bytes) -> Iterator[_Sign]:
    """The brackets that the parser saw, and the quotes that it could not place."""
    indents = [len(line) - len(line.lstrip()) for line in source.split(b"\n")]
    pending = [(root, False)]
    while pending:
        node, is_stray = pending.pop()
        kind = node.type
        if node.child_count:
            pending += [(child, node.is_error) for child in reversed(node.children)]
        elif not node.is_missing and (
            kind in _OPENERS or kind in _OPENER_OF or (is_stray and kind in _QUOTES)
        ):
            row, column = node.start_point
            yield _Sign(_OPENERS.get(kind, kind), node.start_byte, row, indents[row], column == indents[row])
