"""The English plurals by which frameworks name a resource's parameter and its controller."""

import re

_IRREGULAR = {"person": "people", "child": "children", "man": "men", "woman": "women"}
_SINGULARS = (
    (r"(ss|series|news|status|alias)$", r"\1"),
    (r"(movie|cookie)s$", r"\1"),
    (r"([^aeiou])ies$", r"\1y"),
    (r"(x|ch|ss|sh|status|alias|bus)es$", r"\1"),
    (r"s$", ""),
)
_PLURALS = ((r"([^aeiou])y$", r"\1ies"), (r"(x|ch|ss|sh|status|alias|bus)$", r"\1es"), (r"s?$", "s"))


def singular(word: str) -> str:
    return _inflected(word, {many: one for one, many in _IRREGULAR.items()}, _SINGULARS)


def plural(word: str) -> str:
    return _inflected(word, _IRREGULAR, _PLURALS)


def _inflected(word: str, irregular: dict[str, str], rules: tuple[tuple[str, str], ...]) -> str:
    start, joint, last = word.rpartition("_")
    if last in irregular:
        return start + joint + irregular[last]
    return next((re.sub(old, new, word, count=1) for old, new in rules if re.search(old, word)), word)
