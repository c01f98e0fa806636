"""Colour and highlighted code, for a terminal."""

import functools
import os
import re
from collections.abc import Iterable

import typer
from rich.console import Console
from rich.syntax import Syntax

from lodemap.records import Pack, PackFile
from lodemap.tools.render import Style
from lodemap.workspace.paths import printable

# Highlighting more characters than this would keep the reader waiting, so the rest stays plain.
_MOST_HIGHLIGHTED = 100_000
_SOURCE_LINE = re.compile(r"(\d+)\t(.*)")


class Colour(Style):
    """Uses only the terminal's own palette, so that the colours suit its background."""

    def __init__(self) -> None:
        self._allowance = _MOST_HIGHLIGHTED
        self._console = Console()

    def place(self, text: str) -> str:
        return text and typer.style(text, fg="magenta")

    def name(self, text: str) -> str:
        return text and typer.style(text, bold=True)

    def faint(self, text: str) -> str:
        return text and typer.style(text, dim=True)

    def code(self, text: str, path: str) -> str:
        self._allowance -= len(text)
        if not text or self._allowance < 0:
            return text
        lines = _syntax(os.path.splitext(path)[1]).highlight(f"{text}\n").split()
        return "\n".join(
            "".join(
                part.style.render(part.text) if part.style else part.text
                for part in line.render(self._console)
            )
            for line in lines
        )

    def pack(self, pack: Pack) -> str:
        """Colour the lines, paths and reasons that the record lists, wherever the text shows them."""
        source = self._highlighted_spans(pack.files)
        marks = {printable(reason): self.faint for file in pack.files for reason in file.reasons}
        marks |= {printable(file.path): self.place for file in pack.files}
        # The longest comes first, since one path may start with another.
        choices = "|".join(map(re.escape, sorted(marks, key=len, reverse=True)))
        marked = re.compile(rf"(?<![\w./-])(?:{choices})(?![\w/-]|\.\w)")

        def coloured(line: str) -> str:
            if numbered := _SOURCE_LINE.fullmatch(line):
                number, code = numbered.groups()
                return f"{self.faint(number)}\t{source.get((number, code), code)}"
            return marked.sub(lambda found: marks[found[0]](found[0]), line) if marks else line

        return "\n".join(map(coloured, pack.text.split("\n")))

    def _highlighted_spans(self, files: Iterable[PackFile]) -> dict[tuple[str, str], str]:
        """Each highlighted line, by its number and its plain text."""
        highlighted: dict[tuple[str, str], str] = {}
        for file in files:
            for span in file.spans:
                pairs = zip(
                    span.content.split("\n"), self.code(span.content, file.path).split("\n"), strict=False
                )
                for number, (plain, coloured) in enumerate(pairs, span.start_line):
                    highlighted.setdefault((str(number), plain), coloured)
        return highlighted


@functools.cache
def _syntax(extension: str) -> Syntax:
    return Syntax("", Syntax.guess_lexer(f"file{extension}"), theme="ansi_light")
