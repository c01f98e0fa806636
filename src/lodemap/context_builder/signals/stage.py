"""A round of ranking: named signals that all read the same kind of input."""

from collections.abc import Callable

from lodemap.context_builder.evidence.term_stats import Floats


class Round[T]:
    """As a decorator, it adds a function under its name."""

    def __init__(self) -> None:
        self._signals: list[Callable[[T], Floats]] = []

    def __call__(self, signal: Callable[[T], Floats]) -> Callable[[T], Floats]:
        self._signals.append(signal)
        return signal

    def run(self, source: T, values: dict[str, Floats]) -> None:
        """In order, so that a signal can read the values of those above it."""
        for signal in self._signals:
            values[signal.__name__] = signal(source)
