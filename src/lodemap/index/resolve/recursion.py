"""Memoise recursive queries over code that may be cyclic, so that no answer depends on earlier queries."""

import sys
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Concatenate, NamedTuple, Protocol, cast

from lodemap.index.base.progress import check_cancelled

MAX_DEPTH = 40
_NO_CYCLE = sys.maxsize


class _Complete(NamedTuple):
    result: Any
    height: int
    """How much depth the query needed."""
    cyclic: frozenset[Hashable]
    """The queries of every cycle that was met on the way to the result."""
    is_too_deep: bool


class Memo:
    """A cache of query results that detects cycles and limits depth.

    The results in a cycle depend on where it was entered. So they are provisional, and only that of the first
    query is kept when it returns. Cycles are found as Tarjan's algorithm finds strongly connected components.

    A kept result is reused only where computing it again would give the same: enough depth is left, and none
    of the cycles that it met is being computed.
    """

    def __init__(self) -> None:
        self._complete: dict[Hashable, _Complete] = {}
        self._provisional: dict[Hashable, tuple[Any, int]] = {}
        """The result so far of each open query and each query of an open cycle, and its position here."""
        self._depth = 0
        self._deepest = 0
        self._earliest = _NO_CYCLE
        """The first position in `_provisional` that the current query depends on."""
        self._cyclic: frozenset[Hashable] = frozenset()
        self.depth_cuts = 0
        """How often the depth limit was hit. If this grows during a query, its answer may be incomplete."""

    def get[R](self, key: Hashable, fallback: R, compute: Callable[..., R], *arguments: Any) -> R:
        known, provisional = self._complete.get(key), self._provisional
        if (
            known
            and self._depth + known.height <= MAX_DEPTH
            and (not known.cyclic or provisional.keys().isdisjoint(known.cyclic))
        ):
            self._deepest = max(self._deepest, self._depth + known.height)
            self.depth_cuts += known.is_too_deep
            if known.cyclic:
                self._depend_on(known.cyclic)
            return cast(R, known.result)
        if key in provisional:
            self._earliest = min(self._earliest, provisional[key][1])
            return cast(R, provisional[key][0])
        if self._depth == MAX_DEPTH:
            # Where the limit falls depends on the outermost query.
            self._earliest = 0
            self.depth_cuts += 1
            return fallback
        check_cancelled()
        position, depth_cuts = len(provisional), self.depth_cuts
        deepest, earliest, cyclic = self._deepest, self._earliest, self._cyclic
        provisional[key] = (fallback, position)
        self._deepest = self._depth = self._depth + 1
        self._earliest, self._cyclic = _NO_CYCLE, frozenset()
        try:
            result = compute(*arguments)
            if self._earliest < position:
                provisional[key] = (result, position)
                earliest = min(earliest, self._earliest)
            else:
                self._keep(key, result, position, self.depth_cuts > depth_cuts)
            return result
        finally:
            self._depth -= 1
            self._deepest, self._earliest = max(self._deepest, deepest), earliest
            if not self._depth:
                provisional.clear()
            elif cyclic:
                self._depend_on(cyclic)

    def _keep(self, key: Hashable, result: Any, position: int, is_too_deep: bool) -> None:
        """Store the result of a query that depends on no earlier one, and close the cycle that it began."""
        closed = [self._provisional.popitem()[0] for _ in range(len(self._provisional) - position)]
        if self._earliest == position:
            self._cyclic = self._cyclic.union(closed)
        self._complete[key] = _Complete(result, self._deepest - self._depth + 1, self._cyclic, is_too_deep)

    def _depend_on(self, cyclic: frozenset[Hashable]) -> None:
        # Most queries meet the same cycles, and then share one set.
        if cyclic is not self._cyclic and not cyclic <= self._cyclic:
            self._cyclic = cyclic if self._cyclic <= cyclic else self._cyclic | cyclic


class _HasMemo(Protocol):
    memo: Memo


def recursive[S: _HasMemo, **P, R](
    fallback: Any,
) -> Callable[[Callable[Concatenate[S, P], R]], Callable[Concatenate[S, P], R]]:
    """Memoise a method by its positional arguments. A call that re-enters itself returns `fallback`."""

    def decorate(method: Callable[Concatenate[S, P], R]) -> Callable[Concatenate[S, P], R]:
        @wraps(method)
        def memoised(self: S, /, *arguments: P.args, **_: P.kwargs) -> R:
            return cast(R, self.memo.get((method, arguments), fallback, method, self, *arguments))

        return memoised

    return decorate
