"""Keep a reply within its budget, and say how to get the rest."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

# Editors move a reply above 8 KB into a file, and some clients cut one at 40,000 characters.
LIST_BYTES = 7_500
SOURCE_BYTES = 24_000
PACK_BYTES = 39_000
PACK_TOKENS = 20_000
_LINE_LENGTH = 1_000


class Share(NamedTuple):
    """One root's part of a reply: what the rest of the reply has not spent, split evenly among `roots`."""

    roots: int = 1
    spent_bytes: int = 0
    spent_tokens: int = 0

    def after(self, *texts: str) -> Share:
        """The share left after `texts`. Each byte of a text that is not `Counted` is taken as a token."""
        sizes = [len(text.encode(errors="replace")) for text in texts]
        tokens = [t.tokens if isinstance(t, Counted) else size for t, size in zip(texts, sizes, strict=True)]
        return Share(self.roots, self.spent_bytes + sum(sizes), self.spent_tokens + sum(tokens))

    def of(self, budget: int) -> int:
        """This root's part of a budget in bytes."""
        return max(1, (budget - self.spent_bytes) // self.roots)

    def of_tokens(self, budget: int) -> int:
        return max(1, (budget - self.spent_tokens) // self.roots)


class Counted(str):
    """An answer whose tokens the workspace's own tokenizer has counted."""

    tokens: int

    def __new__(cls, text: str, tokens: int) -> Self:
        counted = super().__new__(cls, text)
        counted.tokens = tokens
        return counted


def fitting(rows: Iterable[str], room: int) -> list[str]:
    """The first rows that fit in `room` bytes. There is always one, so that paging advances."""
    kept: list[str] = []
    for row in rows:
        row = "\n".join(clipped(line, _LINE_LENGTH) for line in row.split("\n"))
        size = len(row.encode(errors="replace")) + 1
        if size > room:
            return kept or [clipped(row, room // 4)]
        kept.append(row)
        room -= size
    return kept


def page(rows: Sequence[str], offset: int, total: int, share: Share, *, empty: str, note: str = "") -> str:
    """`rows` start at `offset` in a list of `total`."""
    if not rows:
        return f"The list has only {total:,} entries.\n{note}".rstrip() if total else note or empty
    shown = fitting(rows, share.of(LIST_BYTES))
    end = offset + len(shown)
    rest = f"[{total - end:,} more of {total:,}: repeat with offset={end}]" if end < total else ""
    return "\n".join([*shown, *filter(None, (rest, note))])


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}… [{len(text) - length:,} more characters]"
