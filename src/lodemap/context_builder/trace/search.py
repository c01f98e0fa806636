"""Find the chains of calls between two targets, within a limit on how many functions are read."""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from itertools import count

from lodemap.context_builder.trace.calls import IMPLEMENTATION, REFERENCE, CallGraph, Edge, Node
from lodemap.index.resolve.file.types import SymbolId
from lodemap.index.routes.declared import Lines

type Chain = tuple[Edge, ...]

MAX_CHAINS = 5
_UNGUIDED, _BACKWARD, _FORWARD = 40, 40, 300
"""How many functions are read: before the goal's callers are asked for; for those; and from the start."""
_GUESS_COST, _REFERENCE_COST, _LONGER_BY, _MAX_PARTIAL_CHAINS = 3, 5, 4, 5000


class Search:
    """It goes forward from the start, and prefers the functions from which the goal is known to be near."""

    def __init__(self, graph: CallGraph, start: Node, goal: Node) -> None:
        self._graph, self._start, self._goal = graph, start, goal
        self.read: dict[Node, list[Edge]] = {}
        """The functions that were reached, nearest first, with their edges."""
        self.near: dict[Node, int] = {}
        """Functions that lead to the goal, each with its number of steps."""
        self.is_cut = False
        self._is_found = False
        self._explore(_UNGUIDED)
        if self.is_cut or not self._is_found:
            self._find_near()
        if self.is_cut:
            self._explore(_FORWARD)

    def chains(self) -> Iterator[Chain]:
        """The cheapest first, while they are not much dearer than the first."""
        left, order = self._costs_to_goal(), count()
        if self._start not in left:
            return
        heap: list[tuple[int, int, int, Chain]] = [(left[self._start], next(order), 0, ())]
        for _ in range(_MAX_PARTIAL_CHAINS):
            if not heap or heap[0][0] > left[self._start] + _LONGER_BY:
                return
            _, _, spent, chain = heapq.heappop(heap)
            if chain and self._is_goal(chain[-1].to):
                yield chain
                continue
            visited = {self._start, *(edge.to for edge in chain)}
            for edge in self._onward(chain[-1] if chain else None):
                if edge.to in left and edge.to not in visited:
                    cost = spent + _cost(edge)
                    heapq.heappush(heap, (cost + left[edge.to], next(order), cost, (*chain, edge)))

    def _onward(self, arrival: Edge | None) -> list[Edge]:
        """A base's list of overrides is complete, so one override does not lead on to those below it."""
        edges = self.read.get(arrival.to if arrival else self._start, [])
        return [edge for edge in edges if not (arrival and arrival.via == edge.via == IMPLEMENTATION)]

    def _is_goal(self, node: Node) -> bool:
        """The goal itself, an overload of it, or a definition inside it."""
        graph, goal = self._graph, self._goal
        if graph.outside:
            return node in graph.outside
        if node.path != goal.path or node == self._start:
            return False
        _, first, last = graph.lines(goal)
        is_member = bool(graph.name(goal)) and f"{graph.name(node)}.".startswith(f"{graph.name(goal)}.")
        return is_member or first <= graph.line(node) <= last

    def _explore(self, limit: int) -> None:
        self.read, self.is_cut, order = {}, False, count()
        heap: list[tuple[bool, int, int, Node]] = [(False, 0, next(order), self._start)]
        while heap:
            is_far, cost, _, node = heapq.heappop(heap)
            if node in self.read:
                continue
            if len(self.read) >= limit or (is_far and self._is_found and len(self.read) >= _UNGUIDED):
                self.is_cut = True
                return
            self.read[node] = (
                [] if node != self._start and self._graph.is_inert(node) else self._graph.edges(node)
            )
            for edge in self.read[node]:
                if self._is_goal(edge.to):
                    self._is_found = True
                elif edge.to not in self.read:
                    heapq.heappush(heap, (edge.to not in self.near, cost + _cost(edge), next(order), edge.to))

    def _find_near(self) -> None:
        definitions = range(len(self._graph.snapshot.definitions(self._goal.path)))
        inside = [SymbolId(self._goal.path, ordinal) for ordinal in definitions]
        is_function = not isinstance(self._goal, Lines) and not self._graph.is_type(self._goal)
        self.near = dict.fromkeys([self._goal, *([] if is_function else filter(self._is_goal, inside))], 0)
        self.near |= dict.fromkeys(self._graph.outside, 0)
        queue = list(self.near)
        for position, node in enumerate(queue):
            if position == _BACKWARD:
                return
            for caller in self._graph.callers(node):
                for each in self._with_enclosing(caller):
                    if each not in self.near:
                        self.near[each] = self.near[node] + 1
                        queue.append(each)

    def _with_enclosing(self, node: Node) -> Iterator[Node]:
        """A function's edges include those of the functions nested in it."""
        while isinstance(node, SymbolId) and node.ordinal >= 0 and not self._graph.is_type(node):
            yield node
            node = SymbolId(node.path, self._graph.snapshot.definitions(node.path)[node.ordinal].parent)

    def _costs_to_goal(self) -> dict[Node, int]:
        arriving = defaultdict(list)
        for node, edges in self.read.items():
            for edge in edges:
                arriving[edge.to].append((node, _cost(edge)))
        order, costs = count(), dict[Node, int]()
        heap = [(0, next(order), node) for node in arriving if self._is_goal(node)]
        while heap:
            cost, _, node = heapq.heappop(heap)
            if node not in costs:
                costs[node] = cost
                for caller, step in arriving.get(node, ()):
                    heapq.heappush(heap, (cost + step, next(order), caller))
        return costs


def _cost(edge: Edge) -> int:
    if edge.via == REFERENCE:
        return _REFERENCE_COST
    return 1 if edge.is_resolved or edge.via else _GUESS_COST
