"""Memoise recursive queries over code that may be cyclic, so that no answer depends on earlier queries."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Concatenate, Protocol, cast

from lodemap.index.base.progress import check_cancelled

MAX_DEPTH = 40


class Memo:
    """A cache of query results that detects cycles and limits depth.

    A complete result is stored with the depth that it needed, and is reused only where that much depth is
    left. A result that was cut short by a cycle or by the limit is dropped when the outermost call returns.
    """

    def __init__(self) -> None:
        self._complete: dict[Hashable, tuple[Any, int]] = {}
        self._provisional: dict[Hashable, Any] = {}
        self._depth = 0
        self._deepest = 0
        self._cuts = 0
        self.depth_cuts = 0
        """How often the depth limit was hit. If this grows during a query, its answer may be incomplete."""

    def get[R](self, key: Hashable, fallback: R, compute: Callable[..., R], *arguments: Any) -> R:
        complete = self._complete.get(key)
        if complete and self._depth + complete[1] <= MAX_DEPTH:
            self._deepest = max(self._deepest, self._depth + complete[1])
            return cast(R, complete[0])
        if key in self._provisional or self._depth == MAX_DEPTH:
            self._cuts += 1
            self.depth_cuts += key not in self._provisional
            return cast(R, self._provisional.get(key, fallback))
        check_cancelled()
        cuts, deepest = self._cuts, self._deepest
        self._provisional[key] = fallback
        self._deepest = self._depth = self._depth + 1
        try:
            result = self._provisional[key] = compute(*arguments)
            if cuts == self._cuts:
                self._complete[key] = (result, self._deepest - self._depth + 1)
                del self._provisional[key]
            return result
        finally:
            self._depth -= 1
            self._deepest = max(self._deepest, deepest)
            if not self._depth:
                self._provisional.clear()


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
