"""What the words of a request say about code, as counted in the commits of many repositories."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from lodemap.index.analysis.terms import terms_of


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """Its keys are search terms. A lift is the log of how much likelier than usual something is."""

    necessity: Mapping[str, float]
    """For each common word of requests, the probability that the edited lines or their paths hold it."""
    rare_necessity: float
    """The same for any other word."""
    code_words: Mapping[str, Mapping[str, float]]
    """For a word of a request, other words that the edited lines tend to hold, each with its strength."""
    path_lifts: Mapping[str, Mapping[str, float]]
    """For a word of a request, the lift of each path token: `color` favours `.css`."""
    path_prior: Mapping[str, float]
    """The lift of each path token for any request: files below `examples` are seldom the answer."""

    def necessities(self, terms: Iterable[str]) -> list[float]:
        return [self.necessity.get(term, self.rare_necessity) for term in terms]

    def prior_of(self, path: str) -> float:
        return sum(self.path_prior.get(token, 0) for token in path_tokens(path))


@lru_cache(20_000)
def path_tokens(path: str) -> tuple[str, ...]:
    """A file's extension, with its dot, and then the terms of its folders and its name."""
    folder, _, name = path.rpartition("/")
    stem, dot, extension = name.rpartition(".")
    return (f".{extension.lower()}", *dict.fromkeys(terms_of(f"{folder} {stem if dot else name}")))
