"""Where a syntax tree has errors, and how much text they cover."""

from collections.abc import Iterator

from tree_sitter import Node

from lodemap.parsers.grammar import Span

_RECOVERING = 0
"""The state in which tree-sitter reads the tokens that follow one that it could not take."""


def fault_spans(root: Node) -> list[Span]:
    """The outermost errors, in order. A token that the parser had to make up has an empty span."""
    spans, pending = [], [root] if root.has_error else []
    while pending:
        node = pending.pop()
        inner = [] if node.is_error else [child for child in node.children if child.has_error]
        pending += reversed(inner)
        if not inner:
            # A made-up token that the grammar hides leaves no node, so it is placed at its parent's end.
            spans.append(node.byte_range if node.is_error else (node.end_byte, node.end_byte))
    return spans


def first_failure(root: Node) -> Span:
    """The start of the first error, and about where the parser met the token that caused it."""
    node = root
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    if not node.is_error:
        return node.end_byte, node.end_byte
    # An error also takes in the valid code before that token, as far back as the parser had to retreat.
    previous = node.start_byte
    for leaf in _leaves(node):
        if leaf.parse_state == _RECOVERING:
            return node.start_byte, previous
        previous = leaf.start_byte
    return node.start_byte, node.end_byte


def _leaves(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        node = pending.pop()
        if node.child_count:
            pending += reversed(node.children)
        elif not node.is_extra:
            yield node
