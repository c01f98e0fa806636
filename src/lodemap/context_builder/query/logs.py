"""A pasted log, cut down to the lines that say something."""

import re
from unicodedata import normalize

MAX_READ = 16_000
"""How many characters of a task are ranked."""
_MAX_LINE = 2_000
_OPENING_LINES = 10
_TROUBLE = r"(?i)error|exception|traceback|panic|fatal|fail|assert|\w\.\w{1,4}(?:\", line |:)\d"
_VARYING = r"\b[0-9a-fA-F-]{0,16}\d\w*|\d+"
_COLOURS = r"\x1b\[[0-9;?]{0,40}[A-Za-z]"


def as_read(text: str) -> str:
    """Condensed, without a terminal's colour codes, and with each accent joined to its letter."""
    return normalize("NFC", _condensed(re.sub(_COLOURS, "", text).strip()))


def _condensed(text: str) -> str:
    """A long text without its repeats. If still too long: its start, the lines near trouble, its end."""
    if len(text) <= MAX_READ:
        return text
    lines = [line[at : at + _MAX_LINE] for line in text.split("\n") for at in range(0, len(line), _MAX_LINE)]
    shapes = re.sub(_VARYING, "", "\n".join(lines)).split("\n")
    first_of_shape: dict[str, str] = {}
    for shape, line in zip(shapes, lines, strict=True):
        first_of_shape.setdefault(shape, line)
    lines = list(first_of_shape.values())
    backwards = range(len(lines) - 1, -1, -1)
    is_trouble = re.compile(_TROUBLE).search
    trouble = [near for n in backwards if is_trouble(lines[n]) for near in (n, n + 1, n - 1)]
    kept, room = set(), MAX_READ
    for number in [*range(_OPENING_LINES // 3), *trouble, *range(_OPENING_LINES), *backwards]:
        if 0 <= number < len(lines) and number not in kept and len(lines[number]) < room:
            kept.add(number)
            room -= len(lines[number]) + 1
    return "\n".join([lines[number] for number in sorted(kept)])
