"""The graph that a trace walks: where control goes from a function, and where that cannot be told."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from lodemap.index.graph.accounting.namesakes import innermost_binding
from lodemap.index.graph.links import Link, derived, incoming, outgoing
from lodemap.index.graph.requests import requests_from, requests_to_lines, requests_to_symbol
from lodemap.index.resolve.file.occurrences import Site
from lodemap.index.resolve.file.types import SymbolId
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.inheritance import overridden
from lodemap.index.resolve.resolver import resolver_of
from lodemap.index.routes.declared import Lines
from lodemap.index.routes.lookup import place_of
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.uses import FUNCTION_KINDS, TYPE_KINDS, ImportFact
from lodemap.workspace.file_roles import Role

type Node = SymbolId | Lines
"""A definition, or lines that have none of their own, such as a handler with no name."""

IMPLEMENTATION, REFERENCE = "implementation", "reference"
_MAX_NAMESAKES, _SEARCHED_FILES = 40, 25
_COMPUTED_CALL = re.compile(r"[\w)\]]\[[^\[\]\n]+\]\(|\bgetattr\([^\n]*\)\(")
_LAST_NAME = re.compile(r"[\w$]+\W*$")


class Edge(NamedTuple):
    line: int
    """In the file of the node that it leaves."""
    to: Node
    is_resolved: bool
    via: str = ""
    """As in a `Step`."""

    @property
    def is_request(self) -> bool:
        return self.via not in ("", IMPLEMENTATION, REFERENCE)


class Break(NamedTuple):
    """A call that may lead to code of the tree, but not to any that can be named."""

    line: int
    name: str
    cause: str


class CallGraph:
    """Each node is read when it is first asked about, and is then kept until the index changes.

    Tests are left out, unless `with_tests`.
    """

    def __init__(self, snapshot: Snapshot, *, with_tests: bool) -> None:
        self.snapshot, self._with_tests = snapshot, with_tests
        self._resolver = resolver_of(snapshot)
        self._views: set[Node] = set()
        self.outside: dict[Node, str] = {}
        """Lines that stand for something outside the tree, such as a library's function, with its name."""
        self.edges = cache(self._edges)

    def lines(self, node: Node) -> Lines:
        if isinstance(node, Lines):
            return node
        definition = self._resolver.program.definition(node)
        return Lines(node.path, definition.start_line, definition.end_line)

    def name(self, node: Node) -> str:
        return (
            self.outside.get(node, "")
            if isinstance(node, Lines)
            else self._resolver.program.definition(node).qualified_name
        )

    def line(self, node: Node) -> int:
        return node.first if isinstance(node, Lines) else self._resolver.program.definition(node).name_line

    def is_type(self, node: Node) -> bool:
        return isinstance(node, SymbolId) and self._resolver.program.definition(node).kind in TYPE_KINDS

    def is_inert(self, node: Node) -> bool:
        """Calling a type with no constructor runs none of its methods. A request to a view class does."""
        return self.is_type(node) and node not in self._views

    def callers(self, node: Node) -> list[Node]:
        """The definitions that may have an edge to a node; of a widely used name, the nearest."""
        if isinstance(node, Lines) and node in self.outside:
            holder = self.snapshot.enclosing(*node[:2])
            return [] if holder is None or not self._admits(node.path) else [SymbolId(node.path, holder)]
        return self._kept(self._callers, node)

    def breaks(self, node: Node) -> list[Break]:
        """Without the calls of the goal itself, if that is outside the tree."""
        name = {self.line(use): self.name(use) for use in self.outside if use.path == node.path}
        found = self._kept(self._breaks, node)
        found = [each for each in found if each.name != name.get(each.line, "").rpartition(".")[2]]
        return sorted({each.name: each for each in reversed(found)}.values())

    def _kept[T](self, read: Callable[[Node], Iterable[T]], node: Node) -> list[T]:
        """For what does not depend on the goal."""
        key = (CallGraph, read.__name__, self._with_tests, node)
        return self.snapshot.memoised(key, lambda: list(read(node)))

    def _callers(self, node: Node) -> list[Node]:
        snapshot = self.snapshot
        if isinstance(node, Lines):
            places = [(each.path, each.holder) for each in requests_to_lines(snapshot, *node)]
        else:
            links = incoming(snapshot, *node, guesses=True, max_files=_SEARCHED_FILES)
            places = [(link.path, link.holder) for link in links if link.kind in ("call", "use")]
            places += [(each.path, each.holder) for each in requests_to_symbol(snapshot, node)]
            places += overridden(snapshot, *node)
        return [SymbolId(*each) for each in dict.fromkeys(places) if each[1] >= 0 and self._admits(each[0])]

    def _edges(self, node: Node) -> list[Edge]:
        """One for each node that is reached: the surest, and of those the first."""
        path, first, last = self.lines(node)
        found = self._kept(self._all_edges, node)
        self._views.update(edge.to for edge in found if edge.is_request)
        uses = (Edge(self.line(use), use, True) for use in self.outside if use.path == path)
        found = [*found, *(edge for edge in uses if first <= edge.line <= last)]
        found.sort(key=lambda edge: (not edge.is_resolved, edge.line))
        best = {edge.to: edge for edge in reversed(found) if edge.to != node and self._admits(edge.to.path)}
        return sorted(best.values(), key=lambda edge: (edge.line, self.lines(edge.to)))

    def _all_edges(self, node: Node) -> Iterator[Edge]:
        path, first, last = self.lines(node)
        wanted = self._may_be_function(path, first, last)
        for link in outgoing(
            self.snapshot, path, first, last, guesses=True, max_namesakes=_MAX_NAMESAKES, wanted=wanted
        ):
            yield from self._of_link(node, link)
        for request in requests_from(self.snapshot, path, first, last):
            handlers = {place_of(route): route.label for route in reversed(request.routes)}
            for handler, label in handlers.items():
                yield Edge(request.line, handler, request.resolved and len(handlers) == 1, label)
        others = [SymbolId(each.path, each.holder) for each in self._implementations(node)]
        # Which of several runs depends on the receiver, as does whether the base's own body runs instead.
        is_sure = len(others) == 1 and self._is_abstract(node)
        yield from (Edge(self.line(node), other, is_sure, IMPLEMENTATION) for other in others)

    def _may_be_function(self, path: str, first: int, last: int) -> Callable[[str], bool] | None:
        """Tells the names that are called, imported or those of functions. Variables need not be resolved."""
        program = self._resolver.program
        if not (unit := program.parsed(path)):
            return None
        sites = unit.sites.between(unit.offset(first), unit.offset(last + 1))
        named = {site.name for site in sites if site.is_call} | {fact.alias for fact in unit.imports}

        @cache
        def may_be(name: str) -> bool:
            namesakes = [] if name in named else program.defined(name)
            return (
                name in named
                or len(namesakes) > _MAX_NAMESAKES
                or any(program.definition(each).kind in FUNCTION_KINDS for each in namesakes)
            )

        return may_be

    def _of_link(self, node: Node, link: Link) -> Iterator[Edge]:
        target, definition = link.target, self._resolver.program.definition(link.target)
        if link.kind == "call":
            made = self._resolver.uses.constructor(target)
            yield Edge(link.line, made or target, link.resolved)
        elif link.kind == "use" and definition.kind in FUNCTION_KINDS:
            is_its_name = (target.path, definition.name_line) == (link.path, link.line)
            if not is_its_name and self.name(target) != self.name(node):
                yield Edge(link.line, target, False, REFERENCE)

    def _implementations(self, node: Node) -> list[Link]:
        if isinstance(node, Lines):
            return []
        language, definition = (
            self._resolver.program.unit(node.path).language,
            self._resolver.program.definition(node),
        )
        if language.schema:
            links = [
                link for link in incoming(self.snapshot, *node, guesses=True) if link.kind == "implements"
            ]
        else:
            is_virtual = definition.kind in FUNCTION_KINDS and definition.name not in language.constructors
            links = derived(self.snapshot, *node) if is_virtual else []
        return [link for link in links if link.holder >= 0 and self._admits(link.path)]

    def _is_abstract(self, node: Node) -> bool:
        if isinstance(node, Lines) or not (owner := self._resolver.hierarchy.declaring_type(node)):
            return False
        program = self._resolver.program
        method = program.definition(node)
        text = "\n".join(self.snapshot.lines(node.path)[method.start_line - 1 : method.end_line][:12])
        is_declared = (
            program.definition(owner).kind in ("interface", "protocol")
            and method.end_line == method.head_end_line
        )
        return is_declared or bool(re.search(r"\babstract(?:method)?\b|NotImplemented|:\s*\.\.\.\s*$", text))

    def _breaks(self, node: Node) -> list[Break]:
        path, first, last = self.lines(node)
        if not (unit := self._resolver.program.parsed(path)):
            return []
        edges = [edge for edge in self._kept(self._all_edges, node) if self._admits(edge.to.path)]
        found = []
        if self._is_abstract(node) and not any(edge.via == IMPLEMENTATION for edge in edges):
            found.append(
                Break(self.line(node), self.name(node).rpartition(".")[2], "has no known implementation")
            )
        linked = {(edge.line, self.name(edge.to).rpartition(".")[2]) for edge in edges}
        for site in unit.sites.between(unit.offset(first), unit.offset(last + 1)):
            if site.is_call and (line := unit.line(site.start), site.name) not in linked:
                found += [Break(line, site.name, cause)] if (cause := self._why_unknown(unit, site)) else []
        for line, text in enumerate(self.snapshot.lines(path)[first - 1 : last], first):
            if not unit.language.structural and (call := _COMPUTED_CALL.search(text[:500])):
                name = _LAST_NAME.search(text[: call.start() + 1]) if "getattr" not in call[0] else None
                found.append(Break(line, f"{name[0]}[…]" if name else "getattr", "is chosen at run time"))
        return found

    def _why_unknown(self, unit: Unit, site: Site) -> str:
        """Nothing for a call that is resolved, or that can only be one of a library."""
        if unit.declares(site.start) or site.name in unit.language.factories:
            return ""
        program, targets = self._resolver.program, self._resolver.uses.targets
        if not site.receiver:
            # Where a call needs no brackets, any variable is captured as one.
            has_arguments = unit.text(site.end, site.end + 1) == "("
            bound = has_arguments and innermost_binding(self._resolver, unit, site.name, site.start)
            is_local = bound and not isinstance(bound[0], ImportFact)
            return "is a variable or a parameter" if is_local and not targets(unit, site) else ""
        namesakes = (
            each
            for each in program.defined(site.name)[:_MAX_NAMESAKES]
            if self._admits(each.path) and program.definition(each).kind == "method"
            if program.unit(each.path).family == unit.family
        )
        return "has a receiver of unknown type" if any(namesakes) and targets(unit, site) is None else ""

    def _admits(self, path: str) -> bool:
        return self._with_tests or not is_test(self.snapshot, path)


def is_test(snapshot: Snapshot, path: str) -> bool:
    return (file := snapshot.file(path)) is not None and file.role is Role.TEST
