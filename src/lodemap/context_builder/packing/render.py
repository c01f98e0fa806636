"""How a pack reads. Each line of source stands behind its number, so none can pass for anything else."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lodemap.context_builder.packing.excerpts import definitions_around
from lodemap.index.storage.caveats import file_caveat
from lodemap.index.storage.snapshot import Snapshot
from lodemap.records import PackFile, Span
from lodemap.workspace.paths import printable

GAP = "...\n"
MAX_LINE = 1000
_CUT_LINE = 240
_LINE_BREAKERS = "[\x00-\x08\x0b-\x1f\x7f\x85\u2028\u2029]"


class Caption(NamedTuple):
    """Why a file is in the pack. Its heading shows the first reason."""

    score: float
    reasons: tuple[str, ...]
    explanation: str = ""


class Block(NamedTuple):
    """Some lines of a file, in the pack's opening (section 0) or after it."""

    section: int
    path: str
    numbers: Sequence[int]


class Pointer(NamedTuple):
    """A line at the end of the pack, under the title of its list."""

    title: str
    text: str

    @property
    def heading(self) -> str:
        return f"{self.title}:\n"

    @property
    def line(self) -> str:
        return f"- {self.text}\n"


@dataclass(frozen=True)
class Layout:
    snapshot: Snapshot
    words: Sequence[str]
    """The task's words, best first: a line that is cut keeps the part that holds one."""

    def heading(self, path: str, caption: Caption, *, is_repeat: bool = False) -> str:
        if is_repeat:
            return f"## {printable(path)} (continued)\n"
        explanation = f"why: {caption.explanation}\n" if caption.explanation else ""
        note = f"Note: {caveat}\n" if (caveat := file_caveat(self.snapshot, path)) else ""
        return f"## {printable(path)} ({printable(caption.reasons[0])})\n{explanation}{note}"

    def numbered(self, path: str, numbers: Iterable[int]) -> str:
        lines = self.snapshot.lines(path)
        return "".join(
            [f"{n}\t{line if len(line := lines[n - 1]) <= MAX_LINE else self._cut(line)}\n" for n in numbers]
        )

    def gap(self, path: str, line: int, shown: Container[int]) -> str:
        """What stands above a run of lines. It names the enclosing definition if that is not in sight."""
        around = next(definitions_around(self.snapshot, path, line), None)
        return (
            f"... in {printable(around.qualified_name)}\n"
            if around and around.name_line not in shown
            else GAP
        )

    def render(
        self, blocks: Sequence[Block], captions: dict[str, Caption], pointers: Sequence[Pointer]
    ) -> tuple[str, tuple[PackFile, ...]]:
        chosen: dict[tuple[int, str], set[int]] = {}
        for section, path, numbers in blocks:
            chosen.setdefault((section, path), set()).update(numbers)
        parts: list[str] = []
        spans: dict[str, list[Span]] = {}
        for section, path in sorted(chosen, key=lambda key: (key[0], -captions[key[1]].score, key[1])):
            shown = chosen[section, path]
            parts.append(self.heading(path, captions[path], is_repeat=path in spans))
            for position, run in enumerate(_runs(sorted(shown))):
                gap = self.gap(path, run[0], shown)
                parts += [gap if position or gap != GAP else "", self.numbered(path, run)]
                spans.setdefault(path, []).extend(self._spans(path, run))
        for heading in dict.fromkeys(pointer.heading for pointer in pointers):
            parts += [heading, *(pointer.line for pointer in pointers if pointer.heading == heading)]
        files = (
            PackFile(path, *captions[path][:2], tuple(sorted(spans[path], key=lambda span: span.start_line)))
            for path in sorted(spans, key=lambda path: (-captions[path].score, path))
        )
        return re.sub(_LINE_BREAKERS, lambda found: ascii(found[0])[1:-1], "".join(parts)), tuple(files)

    def _spans(self, path: str, run: list[int]) -> Iterator[Span]:
        lines = self.snapshot.lines(path)
        for whole in _runs([number for number in run if len(lines[number - 1]) <= MAX_LINE]):
            yield Span(whole[0], whole[-1], "\n".join(lines[whole[0] - 1 : whole[-1]]))

    def _cut(self, line: str) -> str:
        at = next((at for word in self.words if (at := line.find(word)) >= 0), 0)
        start = max(0, at - _CUT_LINE // 3)
        return f"{'…' if start else ''}{line[start : start + _CUT_LINE]}… [cut from {len(line):,} characters]"


def _runs(numbers: list[int]) -> Iterator[list[int]]:
    start = 0
    for end in range(1, len(numbers) + 1):
        if end == len(numbers) or numbers[end] != numbers[end - 1] + 1:
            yield numbers[start:end]
            start = end
