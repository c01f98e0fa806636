"""The `mod` items of one file, read from its text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lodemap.parsers.languages.rust.tokens import NOT_CODE

_MAX_DEPTH = 32
_MOD = rb"mod(?<!\wmod)\s+(?:r#)?(?P<name>[\w\x80-\xff]+)\s*(?P<end>[;{])"
_HAS_MOD = re.compile(_MOD)
_TOKEN = re.compile(rb'[{};]|path(?<!\wpath)\s*=\s*"(?P<path>[^"\n]*)"\s*\)?\]|' + _MOD + b"|" + NOT_CODE)


class ModItem(NamedTuple):
    inside: str
    """The dotted name of the inline module around it."""
    name: str
    folders: tuple[str, ...]
    """The folders that the inline modules around it stand for."""
    paths: tuple[str, ...]
    """The values of its `path` attributes."""
    lines: range | None
    """The lines of the module's body, if that is inline."""

    @property
    def qualified_name(self) -> str:
        return f"{self.inside}.{self.name}".lstrip(".")


def mod_items(text: str) -> Iterator[ModItem]:
    """An inline module comes after those inside it."""
    source = text.encode()
    if not _HAS_MOD.search(source):
        return
    # Each open inline module, with the depth of braces outside it and its first line.
    around: list[tuple[ModItem, int, int]] = []
    paths: list[str] = []
    depth, line, counted = 0, 1, 0
    for token in _TOKEN.finditer(source):
        line += source.count(b"\n", counted, token.start())
        counted = token.start()
        sign = token["end"] or token[0]
        if token["path"]:
            paths.append(token["path"].decode())
        elif token["name"] and len(around) < _MAX_DEPTH:
            inside = around[-1][0].qualified_name if around else ""
            folders = tuple((*outer.paths, outer.name)[0] for outer, _, _ in around)
            item = ModItem(inside, token["name"].decode(), folders, tuple(paths), None)
            if sign == b";":
                yield item
            else:
                around.append((item, depth, line))
        if sign in (b"{", b"}", b";"):
            paths = []
            depth += (sign == b"{") - (sign == b"}")
            if around and around[-1][1] == depth:
                item, _, first = around.pop()
                yield item._replace(lines=range(first, line + 1))
