"""Hints are the caller's guesses at names, words and paths. They are searched as a second task."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from lodemap.context_builder.query.parse import Task, Term
from lodemap.errors import UsageError
from lodemap.index.analysis.terms import terms_of_token, tokens_of
from lodemap.index.search.qualified_names import split_qualified

MAX_HINTS = 50
MAX_HINT_LENGTH = 300
_WRAPPING = "`'\",;"


def split_hints(given: str | Iterable[str]) -> tuple[str, ...]:
    """Each hint once, without the quotes and commas of a list that was typed out."""
    texts = [given] if isinstance(given, str) else list(given)
    if not all(isinstance(text, str) for text in texts):
        raise UsageError("hints are text: names, words and paths, separated by spaces")
    words = (word.strip(_WRAPPING).removesuffix("()") for text in texts for word in text.split())
    hints = tuple(dict.fromkeys(word.encode(errors="replace").decode() for word in words if word))
    if len(hints) > MAX_HINTS or any(len(hint) > MAX_HINT_LENGTH for hint in hints):
        raise UsageError(f"give at most {MAX_HINTS} hints, each of at most {MAX_HINT_LENGTH} characters")
    return hints


def task_of_hints(hints: Sequence[str]) -> Task:
    """Each hint weighs about the same, however many words it has."""
    terms: dict[str, Term] = {}
    shares = defaultdict[str, float](float)
    names: dict[str, float] = {}
    for hint in hints:
        for token in tokens_of(hint):
            found = terms_of_token(token)
            for key in found:
                terms.setdefault(key, Term(token, title=1))
                shares[key] += 1 if key == found[-1] else len(found) ** -0.5
        parts = split_qualified(hint)
        names |= dict.fromkeys((*parts, *map(".".join, pairwise(parts))), 1.0)
    for key, term in terms.items():
        term.emphasis = shares[key] ** 0.5
    return Task(" ".join(hints), terms, names, [], "", {}, 1.0)


def task_of_weights(weights: Mapping[str, float]) -> Task:
    """A task that has nothing but these search terms."""
    return Task(
        "", {key: Term(key, title=1, emphasis=weight) for key, weight in weights.items()}, {}, [], "", {}, 1.0
    )
