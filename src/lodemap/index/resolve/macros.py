"""Calls such as `name!(..)`. A macro's name is apart from all others, and reaches across its whole crate."""

from typing import TYPE_CHECKING

from lodemap.index.resolve.file.notation import name_parts
from lodemap.index.resolve.file.occurrences import Site
from lodemap.index.resolve.file.types import SymbolId
from lodemap.index.resolve.file.unit import Unit

if TYPE_CHECKING:
    from lodemap.index.resolve.resolver import Resolver


def macros_called(resolver: Resolver, unit: Unit, site: Site) -> list[SymbolId]:
    """Those of the file, else the nearest in the crate that the path or an import names, or in its own."""
    macros = [each for each in resolver.defined(site.name) if resolver.definition(each).kind == "macro"]
    if not site.receiver and (own := [each for each in macros if each.path == unit.path]):
        return [each for each in own if each in resolver.names.lookup(unit, site.name, site.start)] or own
    rules = resolver.rules(unit)
    imported = [
        fact.module for facts in resolver.names.imports_named(unit, site.name).values() for fact in facts
    ]
    path = unit.text(*site.receiver) if site.receiver else next(iter(imported), "crate")
    first = "".join(name_parts(path)[:1])
    crate = rules.root(unit.path, "crate" if first in ("self", "super") else first)
    macros = [each for each in macros if each.path.endswith(unit.language.extensions)]
    paths = [each.path for each in macros if rules.root(each.path, "crate") == crate]
    nearest = rules.choose(unit.path, paths) if paths else ()
    return [each for each in macros if each.path in nearest]
