"""Where GraphQL operations use a definition, in a file of their own or in a string of any language."""

import re
from collections.abc import Iterator

from lodemap.parsers.facts import Definition
from lodemap.parsers.language import SchemaLookup
from lodemap.parsers.languages.schemas.graphql import OPERATIONS, TOKEN, Token

_OPERATION = re.compile(
    rb"(?<![\w.$])(?:(?:query|mutation|subscription)(?:\s++\w++)?\s*+(?=\{|@|\(\s*+\\?\$)"
    rb"|fragment\s++\w++\s++on\s)|(?:(?<=gql`)|(?<=graphql`)|(?<=graphql\(`)|\A)\s*+(?=\{\s*+\w)"
)
_RESULT_TYPE = re.compile(r"\w++\s*+(?:\(.*?\))?\s*+:[\s\[]*+(\w+)")


def uses(text: bytes, definition: Definition, defined: SchemaLookup) -> Iterator[tuple[int, bool]]:
    """The offset of each use, and whether it is certain. A field is if the type of its selection is known."""
    owner, name, end = definition.qualified_name.rpartition(".")[0], definition.name.encode(), 0
    is_field = definition.kind in ("field", "method")
    for head in _OPERATION.finditer(text):
        if head.start() < end:
            continue
        for token, selected_in in _names(text, head.start(), defined):
            end = token.end()
            if (
                token[0] != name
                or is_field != (selected_in is not None)
                or definition.kind.encode() in OPERATIONS
            ):
                continue
            if not is_field:
                yield token.start(), not owner
            elif selected_in == owner or not _result_type(defined, selected_in, definition.name):
                yield token.start(), selected_in == owner


def _names(text: bytes, start: int, defined: SchemaLookup) -> Iterator[tuple[Token, str | None]]:
    """The names in one operation. A field comes with the type that it is selected in, empty if unknown."""
    types: list[str] = []
    opens, before, brackets = "Query", b"", 0
    for token in TOKEN.finditer(text, start):
        sign = token[0]
        if token["comment"]:
            continue
        if sign in (b"(", b")"):
            brackets += 1 if sign == b"(" else -1
        elif sign == b"{" and not brackets:
            opens = types[-1] if types and before == b"..." else opens
            types.append(opens)
        elif sign == b"}" and not brackets:
            if len(types) < 2:
                return
            types.pop()
        elif not before and sign in OPERATIONS:
            opens = sign.decode().capitalize()
        elif token["name"] and (brackets or not text.startswith(b":", token.end())) and before != b"fragment":
            is_field = bool(types) and not brackets and before not in (b"on", b"...")
            if is_field:
                opens = _result_type(defined, types[-1], sign.decode())
            elif before == b"on":
                opens = sign.decode()
            yield token, types[-1] if is_field else None
        before = sign


def _result_type(defined: SchemaLookup, owner: str | None, field: str) -> str:
    fields = (each for each in defined(field) if each.qualified_name == f"{owner}.{field}")
    return next((found[1] for each in fields if (found := _RESULT_TYPE.match(each.signature))), "")
