"""Go templates: those that `{{ define }}` names, and the functions of a `FuncMap`. Helm uses them too."""

import re
from collections.abc import Iterator

from lodemap.parsers.languages.embedded import STRING, after_brackets
from lodemap.parsers.languages.templates.frameworks.convention import Registry, matches, plain

_MARKUP = ("html", "text", "yaml")
_SIGN = r"\{\{-?\s*+(?:(?:end|range|define|template)\b[^\w(]|\.[A-Z]|\w++ \.[A-Z ])"
_ACTION = r"\{\{(?!-? ?/\*)([^{}]*+)\}\}"
_FUNCTION = rf"{STRING}|`[^`]*+`|(?<![\w.$])([A-Za-z_]\w*+)"
_KEYWORDS = frozenset(
    {"and", "block", "define", "else", "end", "eq", "false", "if", "ne", "not", "or", "range", "template"}
    | {"true", "with"}
)
_ENTRY = r'"(\w++)":\s*+(?:(?:\w++\.)*+(\w++)\s*+[,}]|func\b)'

_executed = matches(r'\.(?:ExecuteTemplate|Render|HTML)\((?:[\w.&]++,\s*+)?"([\w./-]++)"\s*+,')
_included = matches(r'\{\{-?\s*+(?:template|include)\s++"([\w./-]++)"')
_defined = matches(r'\{\{-?\s*+define\s++"([\w./-]++)"')


def is_go_template(text: str) -> bool:
    return bool(re.search(_SIGN, text))


def _called(text: str) -> Iterator[tuple[int, str]]:
    for action in re.finditer(_ACTION, text) if is_go_template(text) else ():
        for word in re.compile(_FUNCTION).finditer(text, *action.span(1)):
            if word[1] and word[1] not in _KEYWORDS:
                yield word.start(), word[1]


def _mapped(text: str) -> Iterator[tuple[int, str, str]]:
    end = 0
    while (start := text.find("FuncMap{", end)) >= 0:
        end = after_brackets(text, start) or len(text)
        for entry in re.compile(_ENTRY).finditer(text, start, end):
            yield entry.start(), entry[1], entry[2] or ""


REGISTRIES = (
    Registry(
        "go template",
        {"go": _executed, **dict.fromkeys(_MARKUP, _included)},
        dict.fromkeys(_MARKUP, plain(_defined)),
    ),
    Registry("go function", dict.fromkeys(("html", "text"), _called), {"go": _mapped}),
)
