"""Find the uses of a definition in text that no resolver reads: strings, configuration and templates."""

import re
from collections.abc import Iterator

from lodemap.index.graph.accounting.mentions import Occurrence, marked_lines, remainder
from lodemap.index.resolve.file.types import SymbolId
from lodemap.index.resolve.resolver import resolver_of
from lodemap.index.search.words import offsets_of
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.uses import FUNCTION_KINDS, TYPE_KINDS
from lodemap.workspace.file_roles import Role

# Each pattern is matched against a line in which NUL stands for the name.
_DOTTED_PATH = re.compile(r"""(?:["']|[=:-] |^\s*)((?:\w++[.:]){1,12})\0(?:["']|\s*$)""")
_IN_EXPRESSION = re.compile(r"(?:\{[{%]|[$*#]\{)[^{}]*?(\w*+)\??\.\0")
_GETTER = re.compile(r"(?:get|is|has)([A-Z])(\w*)")


def wired_uses(snapshot: Snapshot, symbol: SymbolId, mentions: list[Occurrence]) -> list[Occurrence]:
    """The uses among the mentions of a definition, and the templates that read it under another name."""
    outside = [each for each in mentions if each.where in ("text", "string")]
    language = resolver_of(snapshot).program.unit(symbol.path).language
    found = list(_in_templates(snapshot, symbol, outside))
    if language.global_names:
        found += _by_full_name(snapshot, symbol, outside)
    elif language.imports_reexport and not language.imports_names:
        # As in Python: an import names a file, and every name of that file is a member of its module.
        found += _by_module_path(snapshot, symbol, outside)
    return list({each[:2]: each for each in found}.values())


def _by_full_name(snapshot: Snapshot, symbol: SymbolId, mentions: list[Occurrence]) -> Iterator[Occurrence]:
    """The mentions beside the full name of the symbol's type: on a line of code, or in configuration.

    That is how Spring's XML names a class or a property. A parsed file of the same family has its own links.
    """
    resolver = resolver_of(snapshot)
    full_name = resolver.namespaces.full_name(resolver.hierarchy.declaring_type(symbol) or symbol)
    spellings = {full_name, full_name.replace(".", "\\")} if "." in full_name else set()

    def has_full_name(text: str) -> bool:
        return any(offsets_of(spelling, text.encode()) for spelling in spellings)

    family = resolver.program.unit(symbol.path).family
    wiring = {
        path
        for path in {each.path for each in mentions if each.where == "text"}
        if has_full_name(snapshot.text(path))
        and not ((unit := resolver.program.parsed(path)) and unit.family == family)
    }
    for each in mentions:
        line = snapshot.lines(each.path)[each.line - 1]
        if each.path in wiring or (each.where == "string" and has_full_name(line)):
            yield Occurrence(each.path, each.line, "use")


def _by_module_path(snapshot: Snapshot, symbol: SymbolId, mentions: list[Occurrence]) -> Iterator[Occurrence]:
    """The mentions such as `"shop.tasks.send"` or `shop.cli:main`, whose path leads to the symbol."""
    resolver = resolver_of(snapshot)
    unit, name = resolver.program.unit(symbol.path), resolver.program.definition(symbol).name

    def leads_here(parts: list[str], length: int) -> bool:
        meanings = resolver.imports.loaded(unit, ".".join(parts[:length]))
        for part in parts[length:]:
            meanings = resolver.members.member(resolver.values.of(meanings), part, unit)
        return symbol in meanings

    for each in mentions:
        for path in filter(None, map(_DOTTED_PATH.search, marked_lines(snapshot, each, name))):
            parts = re.split("[.:]", path[1] + name)
            if any(leads_here(parts, length) for length in range(1, len(parts))):
                yield Occurrence(each.path, each.line, "use", True)


def _in_templates(snapshot: Snapshot, symbol: SymbolId, mentions: list[Occurrence]) -> Iterator[Occurrence]:
    """A member in an expression such as `{{ order.total }}`, where variables have no type.

    It is a guess if the variable is named after the member's type, or no other type has such a member.
    """
    resolver = resolver_of(snapshot)
    program, owner = resolver.program, resolver.hierarchy.declaring_type(symbol)
    definition, file = program.definition(symbol), snapshot.file(symbol.path)
    if not owner or definition.kind in TYPE_KINDS or not file or file.role is Role.TEST:
        return
    spelt = {definition.name: mentions}
    # Twig and Java's expression languages read `getTotal()` as `total`.
    if getter := _GETTER.fullmatch(definition.name):
        name = getter[1].lower() + getter[2]
        spelt[name] = remainder(snapshot, name, ()).mentions
    is_unique = all(each.path == symbol.path for each in program.defined(definition.name))
    type_name = program.definition(owner).name.lower()
    kind = "call" if definition.kind in FUNCTION_KINDS else "use"
    for name, found in spelt.items():
        for each in (each for each in found if each.where == "text"):
            receivers = filter(None, map(_IN_EXPRESSION.search, marked_lines(snapshot, each, name)))
            if any(is_unique or match[1].replace("_", "").lower().endswith(type_name) for match in receivers):
                yield Occurrence(each.path, each.line, kind)
