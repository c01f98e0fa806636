"""Choose the main calls from one function: a tree, in which each function stands once."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

from lodemap.context_builder.trace.calls import IMPLEMENTATION, CallGraph, Edge, Node

_MAX_DEPTH, _SHORT_LINES, _FEW_IMPLEMENTATIONS = 8, 5, 3


@dataclass(eq=False)
class Branch:
    node: Node
    edge: Edge | None = None
    parent: Branch | None = None
    depth: int = 0
    edges: list[Edge] = field(default_factory=list)
    """All that leave it, shown or not."""
    is_end: bool = False
    """Whether its own calls are no part of this flow."""

    def chain(self) -> tuple[Edge, ...]:
        return (*self.parent.chain(), self.edge) if self.parent and self.edge else ()


def branches(graph: CallGraph, start: Node) -> Iterator[Branch]:
    """The most telling first, and each after its parent."""
    order, seen = count(), set[Node]()
    heap = [(0.0, next(order), Branch(start))]
    while heap:
        cost, _, branch = heapq.heappop(heap)
        if branch.node in seen:
            continue
        seen.add(branch.node)
        branch.is_end = bool(branch.parent) and (graph.is_inert(branch.node) or _is_redirect(graph, branch))
        branch.edges = [] if branch.is_end else _onward(graph, branch)
        yield branch
        rivals = sum(edge.via == IMPLEMENTATION for edge in branch.edges)
        for edge in branch.edges if branch.depth < _MAX_DEPTH else ():
            # All that the start itself calls comes before anything else.
            step = _cost(graph, edge, rivals) if branch.parent else 0
            child = Branch(edge.to, edge, branch, branch.depth + 1)
            heapq.heappush(heap, (cost + step + (0 if branch.parent else 0.001), next(order), child))


def _onward(graph: CallGraph, branch: Branch) -> list[Edge]:
    path, first, last = graph.lines(branch.node)
    is_override = branch.edge is not None and branch.edge.via == IMPLEMENTATION
    is_from_override = branch.parent is not None and (
        graph.name(branch.parent.node).rpartition(".")[2] == graph.name(branch.node).rpartition(".")[2]
        and any(edge.to == branch.parent.node for edge in graph.edges(branch.node))
    )
    return [
        edge
        for edge in graph.edges(branch.node)
        # What is nested in a function is read as part of it.
        if not (edge.to.path == path and first <= graph.line(edge.to) <= last)
        if edge.via != IMPLEMENTATION or not (is_override or is_from_override)
    ]


def _is_redirect(graph: CallGraph, branch: Branch) -> bool:
    """The handler that a reply sends the browser on to serves another request."""
    if not (branch.parent and branch.edge and branch.edge.is_request):
        return False
    return "redirect" in graph.snapshot.lines(branch.parent.node.path)[branch.edge.line - 1].lower()


def _cost(graph: CallGraph, edge: Edge, implementations: int) -> float:
    """Crossing an interface or a route is free. Guesses, accessors and mere data say little about a flow."""
    if edge.via == IMPLEMENTATION:
        return 0 if implementations <= _FEW_IMPLEMENTATIONS else 3
    if edge.is_request:
        return 0
    _, first, last = graph.lines(edge.to)
    is_slight = graph.is_type(edge.to) or (last - first < _SHORT_LINES and not graph.edges(edge.to))
    return 1 + 2 * is_slight + 1.5 * (not edge.is_resolved)
