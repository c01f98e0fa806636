"""The parts of a component that are not its template, and the statements that stand for a template's code.

Each such statement starts with a keyword, so it cannot continue a script's last line that has no semicolon.
"""

import re

from lodemap.parsers.languages.embedded import Piece, ended

BLOCK = r"""(?P<block><!--|<(?:script|style)(?:\s(?:[^<>"']|"[^"]{0,500}+"|'[^']{0,500}+')*+)?>)"""
"""The start of a comment, a script or a style sheet."""

_DIALECTS = {"ts": "typescript", "typescript": "typescript", "tsx": "tsx"}


class Component:
    """The code of a component, collected in source order."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.language = "javascript"
        self.pieces: list[Piece] = []

    def read_block(self, opening: re.Match[str]) -> int:
        """Read a match of `BLOCK`, keeping its code if it is a script. Returns where the block ends."""
        tag, start = opening["block"], opening.end()
        if tag.endswith("/>"):
            return start
        is_script = tag.startswith("<script")
        end = self.text.find("-->" if tag == "<!--" else "</script" if is_script else "</style", start)
        end = len(self.text) if end < 0 else end
        if is_script and not re.search(r"""type=["']?[\w/+]*json""", tag):
            if dialect := re.search(r"""\blang=["']?(\w+)""", tag):
                self.language = _DIALECTS.get(dialect[1], self.language)
            self.pieces.append((start, ended(self.text[start:end])))
        return end

    def add(self, offset: int, code: str) -> None:
        self.pieces.append((offset, code))

    def add_expression(self, offset: int, expression: str) -> None:
        if expression.strip():
            self.add(offset, f"void({closable(expression)});")


def closable(code: str) -> str:
    """The code in a form that a bracket can follow, even if it ends in a line comment."""
    return ended(code) if "//" in code else code
