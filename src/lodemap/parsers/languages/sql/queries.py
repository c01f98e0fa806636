"""Where SQL statements use a definition, in a script or in the strings of any language."""

import re
from collections.abc import Iterator

from lodemap.parsers.facts import Definition

_REACH = 2000
"""A statement is taken to start and end within this many bytes of a table that it names."""
_QUOTE = rb"""(?:\\?[`"\[\]])?"""
_GAP = rb"""(?:\s|\\n|["']\s*+\+?\s*+["'](?=\s)|(?<=\s)["']\s*+\+?\s*+["'])++"""
_NAME = (
    rb"(?:"
    + _QUOTE
    + rb"\w++"
    + _QUOTE
    + rb"\.)?"
    + _QUOTE
    + rb"(?P<name>%b)(?![\w$/-]|"
    + _QUOTE
    + rb"\.\w)"
)
_TABLE_USE = (
    rb"\b(?:(?P<needs_verb>from|into|join|using)|(?P<update>update)|references|truncate"
    rb"|(?:alter|drop|truncate|lock|rename|on)\s++(?:table|view)(?:\s++if\s++exists)?"
    rb"|(?:index|insert|update|delete)\s++(?:if\s++not\s++exists\s++)?(?:\S++\s++)?on)(?:\s++only)?"
    + _GAP
    + _NAME
)
_MAPPED_TABLE = (
    rb"(?:(?P<stated>table_?(?:name)?_*+)(?:\(\) string \{\s*+return|[ ]?[(=:])|(?:entity|from|into|join)\()"
    rb"""\s*+(?:name\s*+[=:]\s*+)?["'`](?P<name>%b)["'`]"""
)
_OTHER_USE = (
    rb"\b(?:(?:call|exec(?:ute)?|perform|(?:alter|drop|execute|on)\s++%b(?:\s++if\s++exists)?)\s++"
    rb"|(?:select|from)\s++(?=[\w.]++\()|nextval\(')"
)
_VERB = re.compile(rb"\b(?:select|insert|replace|merge|update|delete|alter|create)\b", re.I)
_SET = re.compile(rb"\bset\b|\bjoin\b", re.I)
_END = re.compile(rb";|\n\s*\n|</(?:select|insert|update|delete|sql)>")
_MODULE_IMPORT = re.compile(rb"""(?:import\s[^\n]*|\} )from ["']\Z""")


def uses(text: bytes, definition: Definition) -> Iterator[tuple[int, bool]]:
    """The offset of each use, and whether it is certain."""
    name = re.escape(definition.name).encode()
    if definition.kind == "field":
        yield from _column_uses(text, re.escape(definition.qualified_name.rpartition(".")[0]).encode(), name)
    elif definition.kind in ("table", "view"):
        yield from ((each.start("name"), True) for each in _table_uses(text, name))
        mapped = re.finditer(_MAPPED_TABLE % name, text, re.I)
        yield from ((each.start("name"), bool(each["stated"])) for each in mapped)
    else:
        used = re.finditer(_OTHER_USE % definition.kind.encode() + _NAME % name, text, re.I)
        yield from ((each.start("name"), True) for each in used)


def _table_uses(text: bytes, table: bytes) -> Iterator[re.Match[bytes]]:
    for use in re.finditer(_TABLE_USE % table, text, re.I):
        start, end = _statement(text, use)
        lacks_verb = use["needs_verb"] and use["needs_verb"].islower() and start == use.start()
        lacks_set = use["update"] and not _SET.search(text, use.end(), min(end, use.end() + 80))
        is_import = _MODULE_IMPORT.search(text, max(use.start() - 200, 0), use.start("name"))
        if not (lacks_verb or lacks_set or is_import):
            yield use


def _statement(text: bytes, use: re.Match[bytes]) -> tuple[int, int]:
    """The range from the verb before a table's name to the end of its statement."""
    start = max(use.start() - _REACH, 0)
    start = max((each.end() for each in _END.finditer(text, start, use.start())), default=start)
    verbs = () if use["update"] else _VERB.finditer(text, start, use.start())
    end = _END.search(text, use.end(), use.end() + _REACH)
    return max(
        (each.start() for each in verbs), default=use.start()
    ), end.start() if end else use.end() + _REACH


def _column_uses(text: bytes, table: bytes, column: bytes) -> Iterator[tuple[int, bool]]:
    """A column is certain after the name of its table. Elsewhere in a statement on it, it is a guess."""
    statements = [_statement(text, use) for use in _table_uses(text, table)]
    qualified = rb"(?<![\w{.])" + table + _QUOTE + rb"\." + _QUOTE + rb"(" + column + rb")\b"
    certain = {each.start(1) for each in re.finditer(qualified, text, re.I)} if statements else set()
    yield from ((offset, True) for offset in certain)
    # After a brace, a colon or `@`, the word names a parameter. Before `="`, it is an attribute of XML.
    word = re.compile(rb"(?<![\w{:@$])" + column + rb"""\b(?!=")""", re.I)
    likely = {each.start() for span in statements for each in word.finditer(text, *span)}
    yield from ((offset, False) for offset in likely - certain)
