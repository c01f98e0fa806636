"""Build a file's nested definitions from the matches of `@definition.*`."""

import re
from operator import itemgetter
from typing import Any

from lodemap.parsers.builders.margins import Margins
from lodemap.parsers.facts import MAX_NAME, Definition
from lodemap.parsers.grammar import Captures, Match
from lodemap.parsers.language import Language
from lodemap.parsers.source_text import comment_text, docstring_text
from lodemap.parsers.uses import FUNCTION_KINDS, NAMESPACE_KINDS, TYPE_KINDS, VALUE_KINDS

MAX_SIGNATURE = 400
MAX_DOC = 2000
ANONYMOUS = "<anonymous>"

_OWNER_SEPARATOR = re.compile(r"\s*(?:::|\\|:)\s*")
_TYPE_ARGUMENTS = re.compile(r"<.*>|\[.*\]", re.S)
_NOWHERE = (0, 0)
# The kinds of scope that can directly enclose a piece of code.
_TOP, _TYPE, _FUNCTION = range(3)
# Events other than definitions. At the same offset they sort in this order, after any definition.
_EXTENSION, _CLOSURE, _DOCSTRING = "@extension", "@closure", "@doc"
# An open scope: start, end, enclosing definition, prefix for qualified names, kind of scope, owner's span.
type _Frame = tuple[int, int, int, str, int, tuple[int, int]]


class Outline:
    """A file's definitions, with the offsets that the resolver needs for each."""

    def __init__(
        self, language: Language, source: bytes, parsed: bytes, captures: Captures, named: dict[int, Any]
    ) -> None:
        """`parsed` is the text that the grammar read.

        `named` maps the offset of each candidate definition's name to its kind, node and match.
        """
        self.definitions: list[Definition] = []
        self.extents: list[tuple[int, ...]] = []
        self.extensions: list[tuple[int, ...]] = []
        self._language = language
        self._source = source
        self._margins = Margins(parsed, captures)
        self._values: set[tuple[int, str]] = set()
        self._read(self._events(captures, named))

    def _events(self, captures: Captures, named: dict[int, Any]) -> list[tuple[Any, ...]]:
        events: list[tuple[Any, ...]] = [
            (node.start_byte, -match.get("rest", (node,))[0].end_byte, name_start, kind, node, match)
            for name_start, (kind, node, match) in named.items()
        ]
        last = len(self._source)
        for lead, _, matches in captures.groups:
            if lead == "extension":
                nodes = [(match[lead][0], match) for match in matches]
                events += [(n.start_byte, -n.end_byte, last, _EXTENSION, n, match) for n, match in nodes]
        for mark, kind in (("scope.function", _CLOSURE), ("doc", _DOCSTRING)):
            events += [(start, -end, last, kind, None, None) for start, end in captures.marks[mark]]
        events.sort(key=itemgetter(0, 1, 2))
        return events

    def _read(self, events: list[tuple[Any, ...]]) -> None:
        stack: list[_Frame] = [(-1, len(self._source) + 1, -1, "", _TOP, _NOWHERE)]
        for start, end, _, kind, node, match in events:
            end = -end
            # Names that share one declaration are siblings.
            while stack[-1][1] < end or (node and stack[-1][0] == start and stack[-1][1] == end):
                stack.pop()
            _, _, parent, prefix, inside, owner = _enclosing(stack, match)
            if kind in VALUE_KINDS and inside == _FUNCTION:
                continue
            if kind == _CLOSURE:
                stack.append((start, end, parent, prefix, _FUNCTION, _NOWHERE))
                continue
            if kind == _DOCSTRING:
                self._document(parent, start, end)
                continue
            if "global" in match:
                prefix = ""
            if "owner" in match:
                owner = match["owner"][0].start_byte, match["owner"][-1].end_byte
                prefix, inside = self._owned_prefix(prefix, owner), _TYPE
            if kind == _EXTENSION:
                self.extensions.append((start, end, start, *owner))
                stack.append((start, end, parent, prefix, _TYPE, owner))
            elif added := self._define(kind, node, match, parent, prefix, inside, owner):
                inside = _FUNCTION if kind in FUNCTION_KINDS else _TYPE if kind in TYPE_KINDS else _TOP
                ordinal = len(self.definitions) - 1
                stack.append((start, end, ordinal, f"{added.qualified_name}.", inside, _NOWHERE))

    def _define(
        self,
        kind: str,
        node: Any,
        match: Match,
        parent: int,
        prefix: str,
        inside: int,
        owner: tuple[int, int],
    ) -> Definition | None:
        source = self._source
        name_node = match["name"][0]
        name_start, name_end = name_node.byte_range
        name = source[name_start:name_end].decode(errors="replace").strip()
        if "anonymous" in match:
            name = ANONYMOUS
        elif not name.isidentifier():
            name = " ".join(name.removeprefix(":").strip('"`').split())[:MAX_NAME]
            name = _OWNER_SEPARATOR.sub(".", name) if kind in NAMESPACE_KINDS else name
        if not name or (kind in VALUE_KINDS and self._is_reassigned(parent, prefix + name)):
            return None
        last = match["rest"][0] if "rest" in match else node
        node_start, node_end = node.start_byte, last.end_byte
        doc_start, start, head_start = self._margins.around(node_start)
        end = max(self._margins.code_end(node_end), name_end)
        head = self._head(head_start, end, match)
        row = node.start_point[0] + 1
        start_line = row if start == node_start else row - source.count(b"\n", start, node_start)
        doc_line, doc = start_line, ""
        if doc_start < start:
            doc_line -= source.count(b"\n", doc_start, start)
            doc = comment_text(source[doc_start : min(start, doc_start + MAX_DOC)].decode(errors="ignore"))
        name_line = name_node.start_point[0] + 1
        end_line = max(last.end_point[0] + 1 - source.count(b"\n", end, node_end), name_line)
        head_end_line = start_line + source.count(b"\n", start, head_start + len(head))
        definition = Definition(
            name,
            prefix + name,
            self._kind(kind, name, inside),
            min(start_line, name_line),
            end_line,
            name_line,
            min(max(head_end_line, name_line), end_line),
            min(doc_line, name_line),
            parent,
            _one_line(head),
            doc,
        )
        if self._language.has_clauses and self._joins_previous(definition):
            return None
        self.definitions.append(definition)
        self.extents.append((node_start, node_end, name_start, *owner))
        return definition

    def _joins_previous(self, clause: Definition) -> bool:
        previous = self.definitions[-1] if self.definitions else None
        if not previous or (previous.qualified_name, previous.kind) != (clause.qualified_name, clause.kind):
            return False
        self.definitions[-1] = previous._replace(end_line=clause.end_line)
        return True

    def _head(self, start: int, end: int, match: Match) -> bytes:
        """The text up to the body or, where there is none, the line of the name."""
        if "body" in match:
            return self._source[start : match["body"][0].start_byte].rstrip()
        end = min(end, start + 4 * MAX_SIGNATURE)
        line_end = self._source.find(b"\n", match["name"][0].end_byte, end)
        return self._source[start : end if line_end < 0 or "bodiless" in match else line_end]

    def _kind(self, kind: str, name: str, inside: int) -> str:
        if inside == _TYPE:
            return "method" if kind == "function" else "field" if kind == "variable" else kind
        if kind == "variable" and self._language.capitals_are_constants and name.isupper():
            return "constant"
        return kind

    def _is_reassigned(self, parent: int, name: str) -> bool:
        seen = (parent, name) in self._values
        self._values.add((parent, name))
        return seen

    def _owned_prefix(self, prefix: str, owner: tuple[int, int]) -> str:
        text = _TYPE_ARGUMENTS.sub("", self._source[owner[0] : owner[1]][:MAX_NAME].decode(errors="ignore"))
        # In these languages, `a::b::Type` says where the type comes from. Only `Type` is its name.
        text = text.rpartition("::")[2] if self._language.imports_from_scope else text
        return f"{prefix}{_OWNER_SEPARATOR.sub('.', text).strip('*&. ')}."

    def _document(self, ordinal: int, start: int, end: int) -> None:
        if ordinal >= 0:
            text = docstring_text(self._source[start : min(end, start + MAX_DOC)].decode(errors="ignore"))
            self.definitions[ordinal] = Definition(*self.definitions[ordinal][:-1], text)


def _enclosing(stack: list[_Frame], match: Match | None) -> _Frame:
    """The scope that holds a match. A constructor parameter that declares a field belongs to the type."""
    if match and "promoted" in match:
        return next((frame for frame in reversed(stack) if frame[4] == _TYPE), stack[-1])
    return stack[-1]


def _one_line(head: bytes) -> str:
    text = head[: 4 * MAX_SIGNATURE].decode(errors="ignore")
    if "\n" in text:
        text = " ".join(text.split()).replace("( ", "(").replace(", )", ")").replace(" )", ")")
    return text if len(text) <= MAX_SIGNATURE else f"{text[: MAX_SIGNATURE - 1]}…"
