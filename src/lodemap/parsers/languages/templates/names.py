"""The stored form of the names that tie a template to other files, and the index's keys for them."""

import re
from typing import NamedTuple

NAMED, DECLARED = "template names", "template declarations"
"""The keys in a file's `uses` for the `TemplateName`s that it uses, and for those that it declares."""


class TemplateName(NamedTuple):
    """What may be the name of a template, a component or a template's function. Stored as a plain tuple."""

    line: int
    convention: str
    name: str
    symbol: str = ""
    """For a declaration that is no decorator: the function that it registers under the name, if any."""


def words(name: str) -> list[str]:
    """The words of a name in lower case, so that `PriceTag` and `price-tag` have the same."""
    return [word.lower() for word in re.findall(r"[A-Z]?[^\W_A-Z]++|[A-Z]", name)]


def use_key(word: str) -> str:
    """The index key for the files that use a declared name, or that have `word` in a template's name."""
    return f"<{word}"


def declaration_key(name: str) -> str:
    """The index key for the files that declare a name, or that register a function of that name."""
    return f">{name}"
