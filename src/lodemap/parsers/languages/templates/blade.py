"""The PHP in a Blade template: what it prints, its blocks of code, and the arguments of its directives."""

import re
from collections.abc import Iterator

from lodemap.parsers.languages.embedded import Piece, after_brackets, ended, on_host_lines

# Only Blade's own directives are read, since a style sheet has `@media (...)` too.
_DIRECTIVE = (
    r"if|elseif|unless|isset|empty|for|foreach|forelse|while|switch|case|break|continue|php|json|js|props"
    r"|include\w*+|each|extends|component|section|yield|(?:else)?can\w*+|class|style|checked|selected|disabled"
    r"|readonly|required|lang|choice|use"
)
_OPENER = re.compile(
    rf"(?<![@\w])@(?P<directive>{_DIRECTIVE})[ \t]*+(?=\()"
    r"|(?<!@)(?:\{\{--|\{\{|\{!!|@verbatim\b|@php\b)|<\?(?:php\b|=)"
)
_CLOSERS = {
    "{{--": "--}}",
    "{{": "}}",
    "{!!": "!!}",
    "@verbatim": "@endverbatim",
    "@php": "@endphp",
    "<?php": "?>",
    "<?=": "?>",
}
_STRING = r""""(?:[^"\\]|\\.)*+"|(?<!\w)'(?:[^'\\]|\\.)*+'"""
"""In PHP, a string may span lines."""
_LOOPS = {"for": "for", "foreach": "foreach", "forelse": "foreach"}


def blade_code(text: str) -> tuple[str, str]:
    return "php", on_host_lines(text, [(0, "<?php "), *_pieces(text)])


def _pieces(text: str) -> Iterator[Piece]:
    at = 0
    while opener := _OPENER.search(text, at):
        start = opener.end()
        if directive := opener["directive"]:
            if not (at := after_brackets(text, start, _STRING)):
                return
            yield start, _directive(directive, text[start + 1 : at - 1])
            continue
        at = text.find(_CLOSERS[opener[0]], start)
        at = len(text) if at < 0 else at
        if opener[0] not in ("{{--", "@verbatim"):
            yield start, f"{ended(text[start:at])};"


def _directive(name: str, arguments: str) -> str:
    if name == "use":
        return f"use {arguments.replace('"', '').replace("'", '').replace(',', ' as ')};"
    return f"{_LOOPS[name]}({arguments});" if name in _LOOPS else f"[{arguments}];"
