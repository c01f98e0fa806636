"""What SQL's `CREATE` statements define, by a scan: no grammar reads the bodies of every dialect."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from lodemap.parsers.facts import MAX_NAME, Definition
from lodemap.parsers.source_text import comment_text

_MAX_SIGNATURE = 200
_MAX_DOC_LINES = 20
_ROUTINES = ("function", "procedure", "trigger", "package")
_COMMENT = r"--[^\n]*+|/\*.*?(?:\*/|\Z)"
_STANDARD_TEXT = re.compile(rf"{_COMMENT}|'[^']*+'|(\$(?:[A-Za-z_]\w{{0,40}})?\$).*?(?:\1|\Z)", re.S)
_MYSQL_TEXT = re.compile(rf"{_COMMENT}|^#[^\n]*+|'(?:[^'\\]|\\.)*+'", re.S | re.M)
_MYSQL_SIGN = re.compile(r"^DELIMITER |\bENGINE ?=|\b(?:TABLE|INTO) `", re.I | re.M)
_NAME = r"""(?:"[^"\n]{1,200}"|`[^`\n]{1,200}`|\[[^]\n]{1,200}]|\$\{\w++}|[\w@#$]++)"""
_HEAD = re.compile(
    r"(?:^|(?<=;))[ \t]*+(?P<create>create)\s++(?:[\w=@`%.]++\s++){0,8}?"
    r"(?P<kind>table|view|index|function|(?P<procedure>proc(?:edure)?)|trigger|package|type|domain|sequence|schema)\s++"
    rf"(?:(?:if\s++not\s++exists|concurrently|body)\s++){{0,2}}+(?!on\s)(?:{_NAME}\.){{0,3}}(?P<name>{_NAME})",
    re.I | re.M,
)
# No statement runs past the end of a batch, or past another that is not indented.
_BOUNDARY = re.compile(r"^(?:(?:go|/)[ \t]*$|(?:delimiter|create|alter|drop|grant)\b)", re.I | re.M)
_BLOCK = re.compile(r"\b(?:begin|declare|is)\b(?!\s++(?:not|null|distinct)\b)", re.I)
_BLOCK_END = re.compile(r"\bend\b.*", re.I)
_COLUMN = re.compile(
    r"\s*+(?!(?:constraint|primary|foreign|unique|check|exclude|like|fulltext|spatial)\b"
    rf"|(?:key|index)\s++(?:{_NAME}\s*+)?\((?!\d))({_NAME})",
    re.I,
)


def created(text: str) -> list[Definition]:
    script, found, end = _Script(text), list[Definition](), 0
    while head := _HEAD.search(script.code, end):
        kind = "procedure" if head["procedure"] else head["kind"].lower()
        end = script.statement_end(head.end(), kind in _ROUTINES)
        whole, ordinal = script.definition(kind, head.span("name"), head.start("create"), end), len(found)
        found.append(script.documented(whole))
        for name, column_end in script.columns(head.end(), end) if kind == "table" else ():
            column = script.definition("field", name, name[0], column_end)
            found.append(column._replace(qualified_name=f"{whole.name}.{column.name}", parent=ordinal))
    return found


class _Script:
    def __init__(self, text: str) -> None:
        literal = _MYSQL_TEXT if _MYSQL_SIGN.search(text) else _STANDARD_TEXT
        self.code = literal.sub(lambda match: " " * len(match[0]), text)
        """The text with spaces in place of its comments and strings."""
        self._text = text
        self._boundaries = [*(each.start() for each in _BOUNDARY.finditer(self.code)), len(text)]
        self._lines = text.split("\n")
        self._line_starts = [0, *(end.end() for end in re.finditer("\n", text))]

    def statement_end(self, start: int, is_routine: bool) -> int:
        """The first `;` or, in a routine that opens a block before that, the last `END`."""
        limit = self._boundaries[bisect_left(self._boundaries, start)]
        if (semicolon := self.code.find(";", start, limit)) < 0:
            return start + len(self.code[start:limit].rstrip())
        has_block = is_routine and _BLOCK.search(self.code, start, semicolon)
        ends = _BLOCK_END.finditer(self.code, semicolon, limit) if has_block else ()
        return max((each.start() + len(each[0].rstrip()) for each in ends), default=semicolon + 1)

    def columns(self, start: int, end: int) -> Iterator[tuple[tuple[int, int], int]]:
        """The name and the end of each column, in the brackets that follow the name of a table."""
        if not self.code[start:end].lstrip().startswith("("):
            return
        depth, item = 0, start
        for sign in re.compile("[(),]").finditer(self.code, start, end):
            if depth == 1 and sign[0] != "(" and (column := _COLUMN.match(self.code, item, sign.start())):
                yield column.span(1), item + len(self.code[item : sign.start()].rstrip())
            depth += {"(": 1, ")": -1, ",": 0}[sign[0]]
            if depth == 0:
                return
            if depth == 1 and sign[0] != ")":
                item = sign.end()

    def definition(self, kind: str, name_span: tuple[int, int], start: int, end: int) -> Definition:
        name = self._text[slice(*name_span)].strip('"`[]')[:MAX_NAME]
        first, named, last = (bisect_right(self._line_starts, at) for at in (start, name_span[0], end - 1))
        head = self._text[start : min(end, start + _MAX_SIGNATURE)].split("\n")[: named - first + 1]
        return Definition(name, name, kind, first, last, named, named, first, -1, " ".join(head).strip(), "")

    def documented(self, definition: Definition) -> Definition:
        """Build a definition, taking the comment lines directly above it as its documentation."""
        last = above = definition.start_line - 1
        while above > max(last - _MAX_DOC_LINES, 0) and self._lines[above - 1].startswith("--"):
            above -= 1
        return definition._replace(doc_line=above + 1, doc=comment_text("\n".join(self._lines[above:last])))
