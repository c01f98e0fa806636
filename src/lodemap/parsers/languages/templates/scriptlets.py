"""The code of ERB, EJS and JSP, which all put it between `<%` and `%>`."""

import re
from collections.abc import Iterator

from lodemap.parsers.languages.embedded import Piece, ended, on_host_lines

_OPENER = re.compile(r"<%(--(?!%>)|==|[-=#%@!_]?)")
_JSP_IMPORTS = re.compile(r"""\bimport\s*=\s*["']([^"']*+)""")


def erb_code(text: str) -> tuple[str, str]:
    # A last argument such as `form:` has no value, and would take the next tag's code for one.
    pieces = ((offset, ended(re.sub(r"(?<=\w:)(?=\s*+\Z)", " nil", code))) for _, offset, code in _tags(text))
    return "ruby", on_host_lines(text, pieces)


def ejs_code(text: str) -> tuple[str, str]:
    pieces = (
        (offset, f"void({ended(code.rstrip('; '))});" if sign in ("=", "-") else ended(code))
        for sign, offset, code in _tags(text)
    )
    return "javascript", on_host_lines(text, pieces)


def jsp_code(text: str) -> tuple[str, str]:
    return "java", on_host_lines(text, _java(text))


def _java(text: str) -> Iterator[Piece]:
    for sign, offset, code in _tags(text):
        if sign != "@":
            yield offset, f"({ended(code)});" if sign == "=" else ended(code)
            continue
        for names in _JSP_IMPORTS.finditer(code):
            yield offset + names.start(1), "".join(f"import {name};" for name in names[1].split(",") if name)


def _tags(text: str) -> Iterator[tuple[str, int, str]]:
    """Each tag that holds code: the sign after its `<%`, and the offset and text of the code."""
    at = 0
    while opener := _OPENER.search(text, at):
        sign, start = opener[1], opener.end()
        if (at := text.find("--%>" if sign == "--" else "%>", start)) < 0:
            return
        if sign not in ("#", "%", "--") and (code := re.sub(r"(?<![-\w])[-_]$", "", text[start:at])).strip():
            yield sign, start, code
