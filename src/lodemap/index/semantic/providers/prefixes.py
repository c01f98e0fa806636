"""The prefixes that a model was trained to expect before a query, and before a passage."""

from dataclasses import dataclass

_BY_FAMILY = {
    "nomic-embed-text": ("search_query: ", "search_document: "),
    "embeddinggemma": ("task: code retrieval | query: ", "title: none | text: "),
}


@dataclass(frozen=True, slots=True)
class Prefixes:
    query: str
    passage: str
    may_be_stored_bare: bool = False
    """Whether the same settings may have stored vectors of passages that had no prefix."""


def prefixes_of(model: str, query: str, passage: str) -> Prefixes:
    """The prefixes that the user set, else those of the family that the model's name holds."""
    usual = next((pair for family, pair in _BY_FAMILY.items() if family in model.lower()), ("", ""))
    # Stored vectors of Ollama's default model always had a passage prefix.
    was_always_prefixed = model.partition(":")[0] == "nomic-embed-text"
    may_be_stored_bare = bool(usual[1]) and not passage and not was_always_prefixed
    return Prefixes(query or usual[0], passage or usual[1], may_be_stored_bare)
