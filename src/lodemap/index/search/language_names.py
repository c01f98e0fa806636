"""The languages that a user means by a name."""

from lodemap.errors import UsageError
from lodemap.parsers.registry import declarations, language_of


def languages_meant(typed: str) -> list[str]:
    """A language's name or one of its extensions. `typescript` takes in the dialect `tsx` too."""
    known, name = declarations(), typed.strip().lower().removeprefix(".")
    if name in ("text", "txt"):
        return ["text"]
    language = known.get(name) or known.get(language_of(f"file.{name}"))
    if language is None:
        raise UsageError(f"unknown language {typed!r}; the languages are {', '.join(sorted(known))}, text")
    return [language.name, *language.variants]
