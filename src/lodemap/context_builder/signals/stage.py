"""A stage of ranking: named signals that all read the same kind of input."""

from collections.abc import Callable, Collection

from lodemap.context_builder.evidence.term_stats import Floats

LEAST_FILE_PROBABILITY, LEAST_CHUNK_PROBABILITY = 1e-5, 1e-6
"""Added to a probability whose log is a signal."""

type Values = dict[str, Floats]
"""For each signal's name, its value for each candidate, or one value for them all."""


class Stage[T]:
    """As a decorator, it adds a function as a signal under the function's name."""

    def __init__(self) -> None:
        self._signals: dict[str, Callable[[T], Floats]] = {}

    def __call__(self, signal: Callable[[T], Floats]) -> Callable[[T], Floats]:
        self._signals[signal.__name__] = signal
        return signal

    def run(self, source: T, prefix: str = "", only: Collection[str] | None = None) -> Values:
        return {prefix + name: self._signals[name](source) for name in only or self._signals}

    def zeros(self, prefix: str = "", only: Collection[str] | None = None) -> Values:
        """In place of `run`, where there is nothing to read."""
        return {prefix + name: 0.0 for name in only or self._signals}
