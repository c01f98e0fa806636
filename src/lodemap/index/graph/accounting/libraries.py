"""Find the uses of a name that a library defines, such as `fastapi.HTTPException`.

The library is not read. A use's full name is put together from its text and the import that it starts from.
"""

import re
from collections.abc import Iterator, Sequence

from lodemap.index.graph.accounting.mentions import Occurrence
from lodemap.index.graph.accounting.namesakes import innermost_binding, is_outside
from lodemap.index.resolve.file.notation import name_parts
from lodemap.index.resolve.file.occurrences import Site
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.names.imports import DEFAULT_EXPORT
from lodemap.index.resolve.resolver import resolver_of
from lodemap.index.search.words import by_line, files_with, offsets_of
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.uses import ImportFact

_DOTTED = re.compile(r"\\?[\w$]+(?:(?:\.|::|\\)[\w$]+)*")
_SEPARATOR = re.compile(r"[./:\\#]+")


def split_full_name(text: str) -> list[str]:
    """The parts of a name such as `net/http.Get`, `serde::Serialize` or `@angular/core.inject`."""
    return [part for part in _SEPARATOR.split(text.removesuffix("()")) if part]


def library_uses(snapshot: Snapshot, parts: Sequence[str]) -> list[Occurrence]:
    """The imports and uses of the outside name that ends with `parts`, under any alias."""
    found: dict[tuple[str, int], Occurrence] = {}
    for matches in files_with(snapshot, parts[-1]):
        unit = resolver_of(snapshot).program.parsed(matches.file.path)
        uses = _Search(snapshot, unit, parts).uses() if unit else ()
        for use in sorted(uses, key=lambda use: (not use.resolved, use.kind == "use")):
            found.setdefault((use.path, use.line), use)
    return list(found.values())


class _Search:
    """A search of one file. A match is True if it is sure, False if it is a guess, and None if it is none."""

    def __init__(self, snapshot: Snapshot, unit: Unit, parts: Sequence[str]) -> None:
        self._resolver, self._unit = resolver_of(snapshot), unit
        self._qualifiers, self._name = [part.lower() for part in parts[:-1]], parts[-1]

    def uses(self) -> Iterator[Occurrence]:
        unit, names = self._unit, {self._name: None}
        for line, offsets in by_line(unit.source, offsets_of(self._name, unit.source)).items():
            for fact in (fact for offset in offsets for fact in unit.imports_at(offset)):
                if (is_sure := self._imported(fact)) is not None:
                    yield Occurrence(unit.path, line, "import", is_sure)
                    if self._full_name(fact)[-1:] == [self._name]:
                        names[self._resolver.imports.local_name(unit, fact)] = None
        for site in (site for name in names for site in unit.sites.named(name)):
            if unit.imports_at(site.start) or unit.declares(site.start):
                continue
            if (is_sure := self._used(site)) is not None:
                base = unit.base_at(site.start, site.end)
                kind = base[0] if base else "call" if site.is_call else "use"
                yield Occurrence(unit.path, unit.line(site.start), kind, is_sure)

    def _imported(self, fact: ImportFact) -> bool | None:
        """Whether a clause imports the name, something inside it, or something else under that name."""
        if not is_outside(self._resolver, self._unit, fact):
            return None
        full = self._full_name(fact)
        if self._name in full:
            return self._match(full[: len(full) - full[::-1].index(self._name)])
        return self._match([*full, fact.alias]) if fact.alias else None

    def _used(self, site: Site) -> bool | None:
        unit = self._unit
        written = [*_dotted_name(unit.text(*site.receiver)), site.name] if site.receiver else [site.name]
        if (site.receiver and len(written) == 1) or self._resolver.uses.targets(unit, site):
            return None
        bound = innermost_binding(self._resolver, unit, written[0], site.start)
        if not bound:
            return self._unbound(site, written)
        facts = [f for f in bound if isinstance(f, ImportFact) and is_outside(self._resolver, unit, f)]
        matches = [self._match([*self._bound_name(fact), *written[1:]]) for fact in facts]
        # The user may also ask by the name that the file gives a module, as with `np.array`.
        matches += [self._match(written) or None] if facts else []
        return max((each for each in matches if each is not None), default=None)

    def _unbound(self, site: Site, written: list[str]) -> bool | None:
        """A name that nothing in the file binds: it is built in, written in full, or from a wildcard."""
        if written[0] in self._unit.language.self_names:
            return None
        if not self._qualifiers:
            return None if site.receiver else False
        if self._match(written):
            return self._unit.source.endswith((b"::", b"\\"), 0, site.start)
        wildcards = (fact for fact in self._unit.imports if fact.member == "*")
        matches = (self._match([*split_full_name(fact.module), *written]) for fact in wildcards)
        return False if any(each is not None for each in matches) else None

    def _full_name(self, fact: ImportFact) -> list[str]:
        member = "" if fact.member in ("*", DEFAULT_EXPORT) else fact.member
        return split_full_name(f"{fact.module}.{member}")

    def _bound_name(self, fact: ImportFact) -> list[str]:
        """The full name of what an import binds. Python's `import a.b` binds `a`."""
        if not (fact.member or fact.alias):
            plain = self._resolver.program.rules(self._unit).bound_name(self._unit.path, fact.module)
            return split_full_name(plain[1]) if plain else self._full_name(fact)
        return self._full_name(fact)

    def _match(self, full: list[str]) -> bool | None:
        """Libraries re-export, so `a.Name` may also be `a.b.Name`, and the other way round."""
        if full[-1:] != [self._name]:
            return None
        own, wanted = [part.lower() for part in full[:-1]], self._qualifiers
        if not wanted or own[-len(wanted) :] == wanted:
            return True
        is_alike = bool(own) and (_lies_in(wanted, own) or (own[0] == wanted[0] and _lies_in(own, wanted)))
        return False if is_alike else None


def _dotted_name(expression: str) -> list[str]:
    """The parts of an expression such as `a.b` or `a::b`; none for any other expression."""
    return name_parts(expression) if _DOTTED.fullmatch(expression) else []


def _lies_in(parts: list[str], longer: list[str]) -> bool:
    rest = iter(longer)
    return all(part in rest for part in parts)
