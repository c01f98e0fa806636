"""The expressions of an Angular template, in a file of its own or inline in `@Component({ template })`.

Angular's own syntax is blanked and never moved, so that an inline template keeps its byte offsets.
"""

import re
from collections.abc import Iterator

from lodemap.parsers.languages.embedded import STRING, Piece, after_brackets, on_host_lines

_TOKEN = (
    r"<!--(?s:.*?)(?:-->|\Z)|\{\{(?P<shown>(?:[^{}]++|\{(?!\{)|\}(?!\}))*+)\}\}"
    r"""|\s(?:\([\w.:@-]++\)|\[\(?[\w.@%-]++\)?\])="(?P<bound>[^"]*+)"|\s\*\w++="(?P<clauses>[^"]*+)\""""
    r"|@(?:if|else if|for|switch|case)\s*+(?P<block>\()|@let\s++\w++\s*+=(?P<value>[^;@]*+);"
)
_CLAUSE = rf"(?:{STRING}|[^;])++"
_CLAUSE_SYNTAX = (
    r"^\s*+(?:(?:let\s++)?[\w$]++\s++of\b|track\b|\w++\s*+:|(?:let|as|else|then)\b(?s:.*)"
    r"|(?:index|first|last|even|odd|count)\s++as\b(?s:.*))|\sas\s++[\w$]++(?s:.*)|\selse\s++\w++\s*+$"
)
_PIPE_SYNTAX = rf"{STRING}|\|\||(?P<pipe>\|\s*+\w++)|[:?(){{}}]"
_INLINE = r"\btemplate\s*+:\s*+`((?:[^`\\$]|\\.|\$(?!\{))*+)`"
_VARIABLE = r"(?:\b(?:let|as)\s++|\slet-|\s#|@for\s*+\(\s*+)([\w$]++)"


def code(text: str) -> tuple[str, str]:
    pieces = [(offset, f"void({expression});") for offset, expression in _expressions(text)]
    return "typescript", on_host_lines(text, pieces)


def with_inline_expressions(source: bytes) -> bytes:
    """Turn each expression of an inline template into a substitution: `{{ a }}` becomes `${ a }`."""
    result = bytearray(source)
    # Each byte is decoded as one character, to keep the offsets.
    for start, template in inline_templates(source.decode("latin-1")):
        edited = list(_blanked(template))
        for offset, expression in _expressions(template):
            end = offset + len(expression)
            if edited[offset - 2 : offset] == [" ", " "]:
                edited[offset - 2 : end + 1] = f"${{{expression}}}"
        result[start : start + len(template)] = "".join(edited).encode("latin-1")
    return bytes(result)


def inline_templates(text: str) -> list[Piece]:
    """The templates in a TypeScript file."""
    found = re.finditer(_INLINE, text) if "@Component" in text else ()
    return [(match.start(1), match[1]) for match in found]


def pipes(template: str) -> Iterator[Piece]:
    """The name of each pipe that a template applies."""
    for token in re.finditer(_TOKEN, template):
        if (kind := token.lastgroup) and "|" in token[kind]:
            parts = re.compile(_PIPE_SYNTAX).finditer(template, *token.span(kind))
            yield from ((part.end(), part["pipe"][1:].strip()) for part in parts if part["pipe"])


def variables(template: str) -> set[str]:
    """The names that a template declares. They hide the component's members."""
    return set(re.findall(_VARIABLE, template))


def _expressions(template: str) -> Iterator[Piece]:
    at, is_balanced = 0, True
    while token := re.compile(_TOKEN).search(template, at):
        at, kind = token.end(), token.lastgroup
        if not kind:
            continue
        start, end = token.span(kind)
        if kind == "block":
            if not (is_balanced and (closed := after_brackets(template, start))):
                is_balanced = False
                continue
            start, end, at = start + 1, closed - 1, closed
        expression = _as_sequence(template[start:end], has_keywords=kind in ("block", "clauses"))
        if expression.strip():
            yield start, expression


def _as_sequence(clauses: str, *, has_keywords: bool) -> str:
    """Clauses that semicolons separate, as one expression of the same length with commas."""
    result = ""
    for clause in re.finditer(_CLAUSE, clauses):
        plain = (
            re.sub(_CLAUSE_SYNTAX, lambda match: _blanked(match[0]), clause[0]) if has_keywords else clause[0]
        )
        separator = "," if plain.strip() and result.strip() else " "
        result += separator[: clause.start()].rjust(clause.start() - len(result)) + _without_pipes(plain)
    return result.ljust(len(clauses))


def _without_pipes(expression: str) -> str:
    """`day | date: format` becomes `day , format`."""
    in_pipe = [False]

    def replacement(token: re.Match[str]) -> str:
        if token["pipe"] or token[0] == "?":
            in_pipe[-1] = bool(token["pipe"]) or (in_pipe[-1] and expression.startswith("?.", token.start()))
        elif token[0] in "({":
            in_pipe.append(False)
        elif token[0] in ")}" and len(in_pipe) > 1:
            in_pipe.pop()
        return _blanked(token[0]) if token["pipe"] else "," if token[0] == ":" and in_pipe[-1] else token[0]

    return re.sub(_PIPE_SYNTAX, replacement, expression) if "|" in expression else expression


def _blanked(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)
