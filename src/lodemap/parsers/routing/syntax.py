"""Calls and their arguments, read from a syntax tree in the same form for every language."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Node

type Slot = tuple[int | str, ...]
"""Where an argument may be, first choice first: a position, a keyword, or `.name` for a chained call."""
type Unroll = Callable[[Expression], list[Expression]]

_SKIPPED = ("comment", "line_comment", "block_comment", "type_arguments", "type_argument_list")
_ITERATORS = ("each", "each_pair", "forEach")
_HOLDS_HEAD = ("for_statement", "_comprehension")
_QUOTED = re.compile(r"""[A-Za-z@$]{0,2}(?:\"\"\"|'''|["'`])(.*?)(?:\"\"\"|'''|["'`])|:?(.*)""", re.S)


class Syntax(NamedTuple):
    """The types of node that play each part in one grammar."""

    calls: Collection[str]
    arguments: Collection[str]
    strings: Collection[str]
    members: Collection[str] = ()
    """`a.b`: the first child is the receiver, and the last is the name."""
    holes: Collection[str] = ()
    """The expressions inside a string."""
    joins: Collection[str] = ()
    """Operators that may join strings or lists."""
    lists: Collection[str] = ()
    pairs: Collection[str] = ()
    """A key and a value, or a value alone."""
    functions: Collection[str] = ()
    wrappers: Collection[str] = ()
    """Nodes that stand for their only expression, such as brackets or `await`."""
    annotations: Collection[str] = ()
    """Decorators, attributes and annotations, or the nodes that hold them."""
    includes: Collection[str] = ()
    """A keyword with one operand, such as `require`, which counts as a call."""
    returns: Collection[str] = ("return_statement",)
    returns_last: bool = False
    """Whether a function returns its last expression."""
    patterns: Collection[str] = ()
    """Those of the `strings` that are regular expressions between slashes."""
    loops: Collection[str] = ()
    """The heads of loops over a collection, which may be the loops themselves."""
    index_first: bool = False
    """Whether a loop over a list names the index before the element."""


class Loop(NamedTuple):
    variables: str
    """As they are written."""
    collection: Expression
    start: int
    end: int


class Iteration(NamedTuple):
    """One pass through a loop."""

    loop: Loop
    number: int
    values: Mapping[str, Expression]
    """What the loop's variables and their members stand for, by their text."""


class Expression:
    """One node, seen as a string, a list, a function, a call or a name. `start` and `end` count bytes."""

    def __init__(self, code: Code, node: Node, iteration: Iteration | None = None) -> None:
        syntax = code.syntax
        while node.type in syntax.wrappers or node.type in syntax.pairs:
            inner = _children(node)
            if not inner or (node.type in syntax.pairs and len(inner) > 1):
                break
            node = inner[-1] if inner[-1].type in syntax.lists else inner[0]
        self.code, self._node, self._syntax, self._iteration = code, node, syntax, iteration
        self.start, self.end = node.byte_range
        self.is_string = node.type in syntax.strings
        self.is_join = node.type in syntax.joins
        self.is_list = node.type in syntax.lists
        self.is_function = node.type in syntax.functions
        self.is_call = node.type in syntax.calls or node.type in syntax.includes
        self.is_literal = self.is_string or self.is_list or self.is_function
        self.is_pattern = node.type in syntax.patterns
        self._key = code.path, self.start, self.end, node.type, iteration and iteration.number

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Expression) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def during(self, iteration: Iteration) -> Expression:
        """This expression with values in the place of a loop's variables."""
        return Expression(self.code, self._node, iteration)

    def _other(self, node: Node) -> Expression:
        """Another node, in the same pass through a loop."""
        iteration = self._iteration
        if not iteration or not iteration.loop.start < node.start_byte < iteration.loop.end:
            return Expression(self.code, node)
        found = Expression(self.code, node, iteration)
        return iteration.values.get(found.text.replace("'", '"'), found)

    @property
    def text(self) -> str:
        return self.code.text(self.start, self.end)

    @property
    def literal(self) -> str:
        """The content of a string or a symbol as it is written; empty for anything else."""
        parts = self.parts() if self._iteration and self.is_string else [self._content]
        return "".join(each if isinstance(each, str) else each.literal or "{}" for each in parts)

    @property
    def _content(self) -> str:
        if self.is_pattern:
            return self.text[1:].rpartition("/")[0]
        found = _QUOTED.fullmatch(self.text) if self.is_string else None
        return (found[1] or found[2] or "") if found else ""

    @property
    def is_annotation(self) -> bool:
        # A repair of the text may have made the grammar read one as an expression.
        if b"@" in self.code.source[max(self.start - 1, 0) : self.start + 1]:
            return True
        return any(each and each.type in self._syntax.annotations for each in (self._node, self._node.parent))

    def parts(self) -> list[str | Expression]:
        """The operands of a join, or the text and the interpolated expressions of a string."""
        inner = _children(self._node)
        if self.is_join:
            return list(map(self._other, inner))
        parts: list[str | Expression] = []
        content = self._content
        at = self.start + len(self.text[: self.text.rfind(content)].encode())
        end = at + len(content.encode())
        for hole in (each for each in inner if each.type in self._syntax.holes):
            inside = _children(hole) if hole.type.endswith(("interpolation", "substitution")) else []
            value = next((each for each in inside if "brace" not in each.type), hole)
            # In PHP's `"{$a}"`, the hole is the variable, and the braces are no part of it.
            margin = self.code.source.startswith(b"{$", hole.start_byte - 1) and value == hole
            parts += [self.code.text(at, hole.start_byte - margin), self._other(value)]
            at = hole.end_byte + margin
        return [*parts, self.code.text(at, end)]

    @cached_property
    def _callee(self) -> tuple[Node | None, Node]:
        """The receiver, and the node that holds the name."""
        node = self._node
        if node.type in self._syntax.includes:
            return None, node.children[0]
        if self.is_call:
            head = []
            for child in _children(node):
                if child.type in self._syntax.arguments or child.type in self._syntax.functions:
                    break
                head.append(child)
            if len(head) > 1:
                return head[0], head[-1]
            if not head:
                return None, node
            node = Expression(self.code, head[0])._node
        inner = _children(node) if node.type in self._syntax.members else []
        return (inner[0], inner[-1]) if len(inner) > 1 else (None, node)

    @cached_property
    def receiver(self) -> Expression | None:
        """The `a` of `a.b` and of `a.b()`."""
        return self._other(node) if (node := self._callee[0]) else None

    @cached_property
    def name(self) -> str:
        """The `b` of `a.b` and of `a.b()`."""
        node = self._callee[1]
        found = re.match(
            r"@?([\w$.\\]*)", self.code.text(node.start_byte, min(node.end_byte, node.start_byte + 200))
        )
        return re.split(r"[.\\]", found[1])[-1] if found else ""

    @property
    def name_span(self) -> tuple[int, int]:
        return self._callee[1].byte_range

    @property
    def callee_span(self) -> tuple[int, int]:
        """The range of `a.b` in `a.b()`."""
        receiver, name = self._callee
        return (receiver or name).start_byte, name.end_byte

    @cached_property
    def _contents(self) -> tuple[list[Expression], list[tuple[Expression, Expression]]]:
        holder: Node | None = self._node
        if not self.is_list and self._node.type not in self._syntax.includes:
            holder = next(
                (each for each in _children(self._node) if each.type in self._syntax.arguments), None
            )
        items, pairs = [], []
        for child in _children(holder) if holder and (self.is_call or self.is_list) else ():
            if child.type in self._syntax.pairs and len(inner := _children(child)) > 1:
                pairs.append((Expression(self.code, inner[0]), self._other(inner[-1])))
            else:
                items.append(self._other(child))
        return items, pairs

    @property
    def items(self) -> list[Expression]:
        """The positional arguments of a call, or the elements of a list."""
        return self._contents[0]

    @property
    def pairs(self) -> list[tuple[Expression, Expression]]:
        return self._contents[1]

    @cached_property
    def options(self) -> dict[str, Expression]:
        """The keyword arguments of a call, with the entries of any map that it is passed."""
        maps = [self, *(each for each in self.items if each.is_list)]
        shorthands = {item.text: item for each in maps if each.is_map for item in each.items}
        return shorthands | {key.literal or key.text: value for each in maps for key, value in each.pairs}

    def argument(self, slot: Slot) -> Expression | None:
        return next(iter(self.arguments(slot)), None)

    def arguments(self, slot: Slot) -> list[Expression]:
        """The argument in the first place that has one. A chained call gives all of its arguments."""
        for place in slot:
            if isinstance(place, int):
                if -len(self.items) <= place < len(self.items) and not self.items[place].is_map:
                    return [self.items[place]]
            elif place.startswith("."):
                if found := next((each for each in self.chained() if each.name == place[1:]), None):
                    return found.items
            elif place in self.options:
                return [self.options[place]]
        return []

    @property
    def is_map(self) -> bool:
        return self.is_list and bool(self.pairs)

    def literals(self, slot: Slot) -> list[str]:
        """The strings and symbols that are written in a slot, alone or in a list."""
        found = self.arguments(slot)
        return [
            each.literal for one in found for each in (one.items if one.is_list else [one]) if each.is_string
        ]

    def chained(self) -> Iterator[Expression]:
        """The calls on the result of this one: `b()` and then `c()` in `a().b().c()`."""
        latest = self
        for each in self.around():
            if each.is_call and each.receiver == latest:
                latest = each
                yield each
            elif each.start != self.start:
                return

    def receivers(self) -> Iterator[Expression]:
        """This call, and then each receiver back to the start of its chain."""
        each: Expression | None = self
        while each:
            yield each
            each = each.receiver if each.is_call else None

    def around(self) -> Iterator[Expression]:
        """The calls, lists and functions that hold this expression, innermost first."""
        node, syntax = self._node.parent, self._syntax
        while node:
            if node.type in syntax.calls or node.type in syntax.lists or node.type in syntax.functions:
                yield self._other(node)
            node = node.parent

    def loop(self) -> Loop | None:
        """The innermost loop over a collection around this expression, or the call that acts as one."""
        inner = self._node
        while node := inner.parent:
            # Only a body is repeated, and a comprehension has its body before its head.
            head = node if node.type in self._syntax.loops else None
            if not head and node.type.endswith(_HOLDS_HEAD):
                head = next((each for each in _children(node) if each.type in self._syntax.loops), None)
            if head and len(parts := _children(head)) > 1:
                variables = head.child_by_field_name("left") or parts[1]
                collection = head.child_by_field_name("right") or parts[0]
                if inner not in (collection, head):
                    return self._loop(node, variables, collection)
            elif node.type in self._syntax.functions and (call := next(self._other(node).around(), None)):
                named = node.child_by_field_name("parameters") or node.child_by_field_name("parameter")
                if call.name in _ITERATORS and named and call.receiver:
                    return self._loop(node, named, call.receiver._node)
            inner = node
        return None

    def _loop(self, node: Node, variables: Node, collection: Node) -> Loop:
        text = self.code.text(*variables.byte_range)
        return Loop(text, Expression(self.code, collection), *node.byte_range)

    def results(self) -> list[Expression]:
        """The expressions that a function returns."""
        found, pending = [], _children(self._node)
        body = pending[-1:]
        while pending:
            node = pending.pop()
            if node.type in self._syntax.returns:
                found += _children(node)[:1]
            elif node.type not in self._syntax.functions:
                pending += _children(node)
        if self._syntax.returns_last and body:
            found += _children(body[0])[-1:]
        return [Expression(self.code, node) for node in found]


class Code:
    """The syntax tree of one file. `unroll` gives the forms that a call takes in the loop around it."""

    def __init__(self, path: str, source: bytes, root: Node, syntax: Syntax, unroll: Unroll) -> None:
        self.path, self.source, self.syntax, self._root, self._unroll = path, source, syntax, root, unroll

    def text(self, start: int, end: int) -> str:
        return self.source[start:end].decode(errors="replace")

    def at(self, start: int, end: int) -> Expression:
        """The smallest expression that covers a range."""
        return Expression(self, self._root.named_descendant_for_byte_range(start, end) or self._root)

    def assigned(self, start: int, end: int, mark: str = "=") -> Expression | None:
        """What follows the `mark` where the name in a range is declared or assigned."""
        node = self._root.named_descendant_for_byte_range(start, end)
        for _ in range(3):
            node = node and node.parent
            sign = next((each for each in node.children if each.type == mark), None) if node else None
            if sign and sign.start_byte >= end and sign.next_named_sibling:
                return Expression(self, sign.next_named_sibling)
        return None

    def calls(self, names: Collection[str]) -> Iterator[Expression]:
        """The calls and annotations that have one of these names, in source order."""
        kinds = {*self.syntax.calls, *self.syntax.includes}
        words = "|".join(map(re.escape, names))
        for word in re.finditer(rf"(?<![\w$])(?:{words})(?![\w$])".encode(), self.source) if names else ():
            node = self._root.named_descendant_for_byte_range(*word.span())
            # The name is at most a few levels below its call: in a member, a generic name or a wrapper.
            for _ in range(4):
                if node and node.type not in kinds:
                    node = node.parent
            if node and node.type in kinds:
                call = Expression(self, node)
                start, end = call.name_span
                if start <= word.start() < end and call.name.encode() == word[0]:
                    yield from self._unroll(call)


def _children(node: Node) -> list[Node]:
    return [each for each in node.named_children if each.type not in _SKIPPED]
