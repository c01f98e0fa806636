"""What the `embed` hooks of templates share: placing code on its host's lines, and matching brackets."""

import re
from collections.abc import Callable, Iterable
from importlib import import_module

from lodemap.parsers.language import SOFT_BREAK

type Piece = tuple[int, str]
"""Some code, and the offset in the host file at which it starts."""

NO_TESTS = "(?!)"
"""The `test_files` of a template language. No runner runs a template, even in a folder of tests."""

STRING = r""""(?:[^"\\\n]|\\.)*+"|(?<!\w)'(?:[^'\\\n]|\\.)*+'"""
"""A quoted string on one line. An apostrophe inside a word opens none."""

_BRACKETS = r"`(?:[^`\\]|\\.){0,2000}+`|([(\[{])|([)\]}])"


def reader(module: str, function: str) -> Callable[[str], tuple[str, str]]:
    """An `embed` hook that loads its module, named from this folder, when the first file needs it."""

    def embed(text: str) -> tuple[str, str]:
        found: tuple[str, str] = getattr(import_module(f"{__package__}.{module}"), function)(text)
        return found

    return embed


def on_host_lines(text: str, pieces: Iterable[Piece]) -> str:
    """Join pieces that are in source order, so that each starts on the line that it has in `text`."""
    parts: list[str] = []
    counted_to = missing_lines = 0
    for offset, code in pieces:
        missing_lines += text.count("\n", counted_to, offset)
        counted_to = max(counted_to, offset)
        parts += ["\n" * missing_lines, code]
        missing_lines = min(missing_lines, 0) - code.count("\n")
    return "".join(parts)


def ended(code: str) -> str:
    """The code with a line break after it, so that a line comment cannot hide what follows."""
    return code if code.rstrip(" \t").endswith("\n") else code + SOFT_BREAK


def after_brackets(text: str, opener: int, string: str = STRING) -> int:
    """The offset after the bracket that closes the one at `opener`; 0 if none does."""
    depth = 0
    for token in re.compile(f"{string}|{_BRACKETS}").finditer(text, opener):
        if token.lastindex:
            depth += 1 if token.lastindex == 1 else -1
            if not depth:
                return token.end()
    return 0
