"""The code of a Jupyter notebook, with each line at the line of the JSON file that holds it."""

import json
import re
from collections.abc import Iterator

import tree_sitter_json
from tree_sitter import Language, Node, Parser

from lodemap.parsers.language import SOFT_BREAK

_JSON = Language(tree_sitter_json.language())
_MAGIC = re.compile(r"^([ \t]*+)(?:\w+[ \t]*+=[ \t]*+)?(?:%[A-Za-z%]|![^=]|\?|[\w.]++\?).*", re.M)
# Any other `%%` magic holds a different language.
_FOREIGN_CELL = re.compile(r"\s*%%(?!time|capture|prun|debug)")


def code_cells(text: str) -> tuple[str, str]:
    document = Parser(_JSON).parse(text.encode(errors="replace")).root_node
    notebook = _fields(document.named_child(0) if document.named_child_count else None)
    code: list[str] = []
    row = 0
    for string, source in _sources(notebook.get("cells")):
        rows_down = string.start_point[0] - row
        if code and code[-1].endswith(SOFT_BREAK) and rows_down:
            code[-1] = code[-1][:-1]
        code += ["\n" * rows_down, source.replace("\r\n", "\n").replace("\n", SOFT_BREAK)]
        row += rows_down
    return _kernel_language(notebook.get("metadata")), "".join(code)


def _sources(cells: Node | None) -> Iterator[tuple[Node, str]]:
    """The strings of the code cells. A cell's source is a list of lines, or one string."""
    for cell in map(_fields, cells.named_children if cells else ()):
        source = cell.get("source")
        if source is None or _string(cell.get("cell_type")) != "code":
            continue
        strings = source.named_children if source.type == "array" else [source]
        if strings and not _FOREIGN_CELL.match(_string(strings[0])):
            yield from ((string, _MAGIC.sub(r"\1pass", _string(string))) for string in strings)
            yield strings[-1], "\n"


def _kernel_language(metadata: Node | None) -> str:
    fields = _fields(metadata)
    stated = _fields(fields.get("kernelspec")).get("language") or _fields(fields.get("language_info")).get(
        "name"
    )
    return _string(stated).lower().rstrip("23") or "python"


def _fields(node: Node | None) -> dict[str, Node | None]:
    pairs = node.named_children if node and node.type == "object" else ()
    return {_string(pair.child_by_field_name("key")): pair.child_by_field_name("value") for pair in pairs}


def _string(node: Node | None) -> str:
    if node is None or node.type != "string":
        return ""
    try:
        return str(json.loads(node.text or b"", strict=False))
    except ValueError:
        return ""
