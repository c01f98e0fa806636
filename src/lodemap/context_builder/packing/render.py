"""How a pack reads. Each line of source stands behind its number, so none can pass for anything else."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from lodemap.context_builder.packing.excerpts import definitions_around, keys_around
from lodemap.index.storage.caveats import file_caveat
from lodemap.index.storage.snapshot import Snapshot
from lodemap.records import PackFile, Span
from lodemap.workspace.paths import printable

GAP = "...\n"
LEADS = "Leads:\n"
MAX_LINE = 1000
_CUT_LINE, _QUOTE, _NAME = 240, 64, 60
_LINE_BREAKERS = "[\x00-\x08\x0b-\x1f\x7f\x85\u2028\u2029]"


class Caption(NamedTuple):
    """Why a file is in the pack. Its heading shows the first reason."""

    score: float
    reasons: tuple[str, ...]
    explanation: str = ""


class Pointer(NamedTuple):
    """A lead: some lines of a file that are named, and not shown."""

    first: int
    last: int
    name: str
    """That of the definition that they are, or are mostly wanted for."""
    quoted: int
    """The line that best shows why, or 0 if the name does."""
    rank: int = 0


@dataclass(frozen=True)
class FileLeads:
    pointers: tuple[Pointer, ...] = ()
    hint_lines: Mapping[int, bool] = field(default_factory=dict)
    """The lines that hold a rare hint, and whether each is quoted or only numbered."""


@dataclass(frozen=True)
class Layout:
    snapshot: Snapshot
    words: Sequence[str]
    """The hints and the task's words, best first: a line that is cut keeps the part that holds one."""

    def heading(self, path: str, caption: Caption) -> str:
        explanation = f"why: {caption.explanation}\n" if caption.explanation else ""
        note = f"Note: {caveat}\n" if (caveat := file_caveat(self.snapshot, path)) else ""
        return f"## {printable(path)} ({printable(caption.reasons[0])})\n{explanation}{note}"

    def numbered(self, path: str, numbers: Iterable[int]) -> str:
        lines = self.snapshot.lines(path)
        return "".join(
            [f"{n}\t{line if len(line := lines[n - 1]) <= MAX_LINE else self._cut(line)}\n" for n in numbers]
        )

    def gap(self, path: str, line: int, shown: Container[int]) -> str:
        """What stands above a run of lines. It names what encloses them, if that is not in sight."""
        around = next(definitions_around(self.snapshot, path, line), None)
        name = (
            around.qualified_name * (around.name_line not in shown)
            if around
            else keys_around(self.snapshot, path, line)
        )
        return f"... in {printable(name)}\n" if name else GAP

    def code(self, path: str, caption: Caption, shown: Set[int]) -> tuple[str, PackFile]:
        parts, spans, lines = [self.heading(path, caption)], list[Span](), self.snapshot.lines(path)
        for position, run in enumerate(_runs(sorted(shown))):
            gap = self.gap(path, run[0], shown)
            parts += [gap if position or gap != GAP else "", self.numbered(path, run)]
            for whole in _runs([number for number in run if len(lines[number - 1]) <= MAX_LINE]):
                spans.append(Span(whole[0], whole[-1], "\n".join(lines[whole[0] - 1 : whole[-1]])))
        return escaped("".join(parts)), PackFile(path, caption.score, caption.reasons, tuple(spans))

    def leads(self, path: str, leads: FileLeads) -> str:
        """The path once, and then a row for each place, in line order."""
        rows = []
        for first, last, name, quoted, _ in leads.pointers:
            label = name or keys_around(self.snapshot, path, first)
            label = printable(label if len(label) <= _NAME else label.rpartition(".")[2][:_NAME])
            parts = (f"{first}-{last}", label, self._quote(path, quoted) if quoted else "")
            rows.append((first, " ".join(filter(None, parts))))
        further = sorted(leads.hint_lines.keys() - {pointer.quoted for pointer in leads.pointers})
        rows += [(number, self._quote(path, number)) for number in further if leads.hint_lines[number]]
        text = "".join(f"  {row}\n" for _, row in sorted(rows))
        numbered = ", ".join(str(number) for number in further if not leads.hint_lines[number])
        return (
            escaped(f"- {printable(path)}{numbered and f' (hints at {numbered})'}\n{text}")
            if rows or numbered
            else ""
        )

    def _quote(self, path: str, number: int) -> str:
        line = self.snapshot.lines(path)[number - 1].strip()
        start = self._match_in(line) - _QUOTE // 3 if len(line) > _QUOTE else 0
        start = min(start, len(line) - _QUOTE) if start > _QUOTE // 6 else 0
        text = " ".join(line[start : start + _QUOTE].split())
        return f"{number}: {'…' if start else ''}{text}{'…' if start + _QUOTE < len(line) else ''}"

    def _cut(self, line: str) -> str:
        start = max(0, self._match_in(line) - _CUT_LINE // 3)
        return f"{'…' if start else ''}{line[start : start + _CUT_LINE]}… [cut from {len(line):,} characters]"

    def _match_in(self, line: str) -> int:
        return next((at for word in self.words if (at := line.find(word)) >= 0), 0)


def escaped(text: str) -> str:
    return re.sub(_LINE_BREAKERS, lambda found: ascii(found[0])[1:-1], text)


def _runs(numbers: list[int]) -> Iterator[list[int]]:
    start = 0
    for end in range(1, len(numbers) + 1):
        if end == len(numbers) or numbers[end] != numbers[end - 1] + 1:
            yield numbers[start:end]
            start = end
