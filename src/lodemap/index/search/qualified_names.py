"""Split and match the qualified names that users type, such as `shop.Cart.add` or `Cart::add`."""

import os
import re

_QUALIFIER = re.compile(r"::|[.#\\]|->")


def split_qualified(text: str) -> list[str]:
    return [part for part in _QUALIFIER.split(text.removesuffix("()")) if part]


def lies_within(qualifiers: list[str], path: str, qualified_name: str) -> bool:
    """Whether the qualifiers appear, in order, among a symbol's folders, module and owners."""
    chain = iter([*os.path.splitext(path)[0].lower().split("/"), *qualified_name.lower().split(".")[:-1]])
    return all(qualifier.lower() in chain for qualifier in qualifiers)


def is_route(text: str) -> bool:
    """Whether a text has the form of a route: a path from `/`, which may follow an HTTP method."""
    return bool(re.fullmatch(r"(?i:(?:get|post|put|patch|delete|head|options|any)\s+)?/\S*", text))
