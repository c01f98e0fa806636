r"""Compile a grep pattern. `\w`, `\d`, `\s` and `\b` follow Unicode, as they do in ripgrep.

In RE2 they match only ASCII, so other text is searched with a rewritten pattern.
"""

import functools
import re
import unicodedata
from collections.abc import Callable
from typing import Any

import re2

from lodemap.errors import UsageError

_WORD = r"\pL\pM\p{Nl}\p{Nd}\p{Pc}"
_MEMBERS = {
    r"\w": _WORD,
    r"\W": r"\p{No}\p{Pd}\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Po}\pS\pZ\pC",
    r"\d": r"\p{Nd}",
    r"\D": r"\P{Nd}",
    r"\s": r"\t-\r\x85\pZ",
    r"\S": r"\x00-\x08\x0e-\x1f!-\x84\x86-\x9f\xa1-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}"
    r"\x{202a}-\x{202e}\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{10ffff}",
}
_QUOTED = re.compile(r"\\Q(.*?)(?:\\E|$)|\\.")
_PART = re.compile(
    r"(?P<boundary>\\[bB])"
    r"|(?P<syntax>\(\?P?<\w+>|\(\?[\w-]*[:)]|[()|^$*+?]|\{\d+(?:,\d*)?\}|\\[Az])"
    r"|(?P<members>\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*+\])"
    r"|\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\[0-7]{1,3}|\\?."
)


class Pattern:
    def __init__(self, pattern: str, *, literal: bool, ignore_case: bool) -> None:
        self._ignore_case = ignore_case
        pattern = _quote(pattern) if literal else pattern
        self._ascii = self._compile(pattern)
        unquoted = _QUOTED.sub(lambda found: found[0] if found[1] is None else _quote(found[1]), pattern)
        self._parts = list(_PART.finditer(unquoted))
        self._has_boundary = any(part["boundary"] for part in self._parts)

    def finder(self, text: bytes) -> Callable[[int], int]:
        """A function from the start of a line to the offset of the next match in `text`, or -1."""
        if text.isascii():
            return functools.partial(_start, self._ascii, text)
        if self._has_boundary:
            return functools.partial(self._find_with_boundaries, text)
        return functools.partial(_start, self._unbounded, text)

    def _find_with_boundaries(self, text: bytes, start: int) -> int:
        """Find candidate lines with the word boundaries left out, then check each with them."""
        while start <= len(text) and (offset := _start(self._unbounded, text, start)) >= 0:
            first, end = text.rfind(b"\n", 0, offset) + 1, text.find(b"\n", offset)
            line = text[first:end] if end >= 0 else text[first:]
            found = _start(self._ascii, line, 0) if line.isascii() else self._find_in_cells(line.decode())
            if found >= 0:
                return first + found
            start = first + len(line) + 1
        return -1

    def _find_in_cells(self, line: str) -> int:
        """Search a line so that `\\b` follows Unicode rules.

        RE2 knows only ASCII boundaries, so each character is wrapped in word or non-word ASCII characters.
        """
        match = self._in_cells.search("".join(map(_cell, line)).encode())
        return len(line[: len(match.group(1).decode()) // 3].encode()) if match else -1

    @functools.cached_property
    def _unbounded(self) -> Any:
        return self._compile("".join("(?:)" if part["boundary"] else _widened(part) for part in self._parts))

    @functools.cached_property
    def _in_cells(self) -> Any:
        cells = (
            part[0] if part["boundary"] or part["syntax"] else f"(?:.{_widened(part)}.)"
            for part in self._parts
        )
        return self._compile(f"^((?:...)*?)(?:{''.join(cells)})", captures=True)

    def _compile(self, pattern: str, *, captures: bool = False) -> Any:
        options = re2.Options()
        options.case_sensitive, options.max_mem = not self._ignore_case, 64 << 20
        options.never_nl, options.never_capture, options.log_errors = True, not captures, False
        try:
            return re2.compile(b"(?m)" + pattern.encode(errors="replace"), options)
        except re2.error as error:
            problem = error.args[0].decode(errors="replace").replace("(?m)", "", 1)
            raise UsageError(
                f"bad pattern ({problem[:200]}): use RE2 syntax, which has no look-around or "
                "back-references, or search for it as a literal"
            ) from None


def _start(compiled: Any, text: bytes, start: int) -> int:
    return match.start() if (match := compiled.search(text, start)) else -1


def _quote(text: str) -> str:
    return "".join(f"\\x{{{ord(character):x}}}" for character in text.encode(errors="replace").decode())


def _widened(part: re.Match[str]) -> str:
    """The part, with its ASCII classes replaced by their Unicode equals."""
    if part["members"]:
        return re.sub(r"\\.", lambda escape: _MEMBERS.get(escape[0], escape[0]), part[0])
    if part[0] == r"\W":
        return f"[^{_WORD}]"
    return f"[{_MEMBERS[part[0]]}]" if part[0] in _MEMBERS else part[0]


@functools.lru_cache(1 << 16)
def _cell(character: str) -> str:
    category = unicodedata.category(character)
    return f"w{character}w" if category[0] in "LM" or category in ("Nl", "Nd", "Pc") else f" {character} "
