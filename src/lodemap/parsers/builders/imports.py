"""Build a file's import facts from the matches of `@import`."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping

from lodemap.parsers.grammar import Captures, Match
from lodemap.parsers.language import ImportClause, Language
from lodemap.parsers.modules import import_words
from lodemap.parsers.uses import ImportFact, import_key

_LINE_JOINS = re.compile(r"\s*\\?\n\s*")


def read_imports(language: Language, source: bytes, captures: Captures) -> tuple[list[ImportFact], set[int]]:
    """The imports in source order, and the offsets of the names that they bind."""
    found: list[ImportFact] = []
    bound: set[int] = set()
    modules: set[int] = set()
    packages: list[str] = []
    specifiers = sorted(
        (match for lead, _, matches in captures.groups if lead == "specifier" for match in matches),
        key=_start,
    )
    for lead, settings, matches in captures.groups:
        if not lead.startswith("import"):
            continue
        taken = frozenset(modules)
        for match in _expanded(matches, specifiers):
            module = (match.get("module") or match[lead])[0]
            names = match.get("member") or match.get("alias") or match.get("wildcard")
            # A pattern that binds nothing is the fallback for statements that no earlier pattern read.
            if not names and module.start_byte in taken:
                continue
            modules.add(module.start_byte)
            local = match.get("alias") or names
            if local and local[0].start_byte in bound:
                continue
            if local:
                bound.add(local[0].start_byte)
            place = (match[lead][0].start_point[0] + 1, *match[lead][0].byte_range)
            for clause in _clauses(language, source, lead, settings, match):
                if language.chained_packages and "package" in match:
                    packages.append(clause.module)
                    clause = clause._replace(module=".".join(packages))
                found.append(ImportFact(*clause, *place, lead == "import.export", lead != "import.names"))
    return sorted(found, key=lambda fact: fact.start), bound


def _expanded(matches: list[Match], specifiers: list[Match]) -> Iterator[Match]:
    """One match for each `@specifier` in a list. A single pattern for both would take cubic time."""
    for match in matches:
        if "specifiers" not in match:
            yield match
            continue
        first, last = (
            bisect_left(specifiers, edge, key=_start) for edge in match["specifiers"][0].byte_range
        )
        yield from (match | specifier for specifier in specifiers[first:last])


def _start(specifier: Match) -> int:
    return specifier["specifier"][0].start_byte


def import_mentions(imports: list[ImportFact]) -> set[str]:
    words = {word for module in {fact.module for fact in imports} for word in import_words(module)}
    members = {fact.member for fact in imports if fact.member}
    return {import_key(word) for word in words.union(*map(import_words, members))} | members


def _clauses(
    language: Language, source: bytes, lead: str, settings: Mapping[str, str | None], match: Match
) -> Iterator[ImportClause]:
    def text(capture: str) -> str:
        if capture not in match:
            return settings.get(capture) or ""
        return source[slice(*match[capture][0].byte_range)].decode(errors="replace")

    if "module" not in match and language.split_import:
        yield from language.split_import(text(lead))
    elif module := _LINE_JOINS.sub("", text("module")).strip("\"'`"):
        yield ImportClause(module, "*" if "wildcard" in match else text("member"), text("alias"))
