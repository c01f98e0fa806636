"""Repair an `#if` whose branches each open or close a brace, and so cannot be parsed together."""

import re

from lodemap.parsers.source_text import blank

_DIRECTIVE = re.compile(rb"^[ \t]*+#[ \t]*+(if|el|endif)(?:\\\n|[^\n])*+", re.M)
_MAX_BYTES = 4000


def with_one_branch(source: bytes) -> bytes:
    """Keeps only the first branch of each such conditional."""
    result = bytearray(source)
    groups: list[list[re.Match[bytes]]] = []
    for directive in _DIRECTIVE.finditer(source):
        if directive[1] == b"if":
            groups.append([directive])
        elif groups and directive[1] == b"el":
            groups[-1].append(directive)
        elif groups:
            opening, *others = groups.pop()
            if others and directive.start() - opening.end() <= _MAX_BYTES:
                first = source[opening.end() : others[0].start()]
                if first.count(b"{") != first.count(b"}"):
                    for start, end in (opening.span(), (others[0].start(), directive.end())):
                        result[start:end] = blank(source[start:end])
    return bytes(result)
