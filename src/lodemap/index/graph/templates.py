"""Links that a framework makes by name: to templates and components, to their functions, and auto-imports."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from lodemap import lazy
from lodemap.index.resolve.file.types import SymbolId
from lodemap.index.resolve.program import rules_of
from lodemap.index.resolve.resolver import resolver_of
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.languages.templates.names import (
    DECLARED,
    NAMED,
    TemplateName,
    declaration_key,
    use_key,
    words,
)
from lodemap.parsers.registry import declaration_of, has_parser
from lodemap.parsers.uses import ImportFact
from lodemap.records import Import
from lodemap.workspace.paths import name_of, parent_of

if TYPE_CHECKING:
    from lodemap.parsers.languages.templates.frameworks import convention, table
    from lodemap.parsers.languages.templates.frameworks.convention import Search
else:
    convention = lazy.module("lodemap.parsers.languages.templates.frameworks.convention")
    table = lazy.module("lodemap.parsers.languages.templates.frameworks.table")


class TemplateCall(NamedTuple):
    """A template's use of a definition by its registered name, such as that of a filter."""

    path: str
    line: int
    target: SymbolId
    resolved: bool


def implicit_imports(snapshot: Snapshot, path: str) -> list[Import]:
    """What a file depends on with no import statement.

    A template or a component is listed on each line that names it. A definition is listed on the first such
    line only, since each of its uses is a link.
    """
    found, listed = _auto_imports(snapshot, path), set()
    for named in _names(snapshot, path, NAMED):
        if named[1:] not in listed and (files := _files(snapshot, path, named)):
            if any(_calls(snapshot, path, named)):
                listed.add(named[1:])
            if others := tuple(each for each in files if each != path):
                found.append(Import(named.name, named.line, others))
    return found


def possible_users(snapshot: Snapshot, path: str) -> set[str]:
    """The files whose `implicit_imports` could name `path`. None of them is read."""
    if not (file := snapshot.file(path)):
        return set()
    keys = {use_key(each.name) for each in _names(snapshot, path, DECLARED)}
    # Of the files in a programming language, only Rails and Laravel take some for templates.
    if not has_parser(file.language) or declaration_of(file.language).embed or "views/" in path:
        stem = name_of(path).partition(".")[0]
        # An `index` file may go by the name of its folder.
        names = [stem, parent_of(path)] if stem == "index" else [stem]
        keys.update(use_key(word) for name in names for word in words(name)[-1:])
    if default := auto_import_name(snapshot, path):
        keys.update([default], (each.name for each in snapshot.definitions(path) if each.parent < 0))
    return {other for key in keys for other in snapshot.mentioning(key)}


def auto_import_name(snapshot: Snapshot, path: str) -> str:
    """In a project with auto-imports, the name that a file's default export may be used under."""
    auto_imports = resolver_of(snapshot).templates.auto_imports
    return auto_imports.default_name(path) if auto_imports.covers(path) else ""


def calls_from(snapshot: Snapshot, path: str, first_line: int, last_line: int) -> Iterator[TemplateCall]:
    for named in _names(snapshot, path, NAMED):
        if first_line <= named.line <= last_line:
            yield from _calls(snapshot, path, named)


def calls_to(snapshot: Snapshot, target: SymbolId) -> Iterator[TemplateCall]:
    own_name = snapshot.definitions(target.path)[target.ordinal].name
    names = {
        declared.name
        for path in {target.path, *snapshot.mentioning(declaration_key(own_name))}
        for declared in _names(snapshot, path, DECLARED)
        if target in _symbols(snapshot, path, declared)
    }
    for path in sorted({path for name in names for path in snapshot.mentioning(use_key(name))}):
        for named in _names(snapshot, path, NAMED):
            if named.name in names:
                yield from (call for call in _calls(snapshot, path, named) if call.target == target)


def _names(snapshot: Snapshot, path: str, key: str) -> Iterator[TemplateName]:
    return map(TemplateName._make, snapshot.uses(path).get(key, ()))


def _search(snapshot: Snapshot, path: str) -> Search:
    def imported_files(fact: ImportFact) -> Sequence[str]:
        file = snapshot.file(path)
        return rules_of(snapshot, file.language).imported_files(path, fact) if file else ()

    return convention.Search(snapshot, path, imported_files)


def _files(snapshot: Snapshot, path: str, named: TemplateName) -> Sequence[str]:
    """The files that a name surely means. Of those that declare it, that is the nearest."""

    def find() -> Sequence[str]:
        search = _search(snapshot, path)
        if locate := table.LOCATORS.get(named.convention):
            return locate(search, named.name)
        is_loaded = table.REGISTRIES[named.convention].is_loaded
        declaring = filter(search.may_use, _declarations(snapshot, named))
        return search.nearest([each for each in declaring if is_loaded(search, each)])

    return snapshot.memoised((_files, path, named[1:]), find)


def _declarations(snapshot: Snapshot, named: TemplateName) -> dict[str, TemplateName]:
    """The last declaration of a name in each file that has one."""

    def find() -> dict[str, TemplateName]:
        return {
            path: declared
            for path in snapshot.mentioning(declaration_key(named.name))
            for declared in _names(snapshot, path, DECLARED)
            if (declared.convention, declared.name) == (named.convention, named.name)
        }

    return snapshot.memoised((_declarations, named[1:]), find)


def _calls(snapshot: Snapshot, path: str, named: TemplateName) -> Iterator[TemplateCall]:
    """If no declaration is surely the one meant, each is a guess."""
    if named.convention in table.REGISTRIES:
        declarations, sure = _declarations(snapshot, named), _files(snapshot, path, named)
        for other in sure or filter(_search(snapshot, path).may_use, declarations):
            for symbol in _symbols(snapshot, other, declarations[other]):
                yield TemplateCall(path, named.line, symbol, bool(sure))


def _symbols(snapshot: Snapshot, path: str, declared: TemplateName) -> list[SymbolId]:
    """The definition that a declaration decorates, or the function that it names."""
    resolver = resolver_of(snapshot)
    if not (unit := resolver.program.parsed(path)):
        return []
    line, name = declared.line, declared.symbol.rpartition(".")[2]
    if not name:
        holder = snapshot.enclosing(path, line)
        is_decorator = holder is not None and line < unit.definitions[holder].name_line
        return [SymbolId(path, holder)] if holder is not None and is_decorator else []
    if sites := list(unit.sites.between(unit.offset(line), unit.offset(line + 1), name.__eq__)):
        return resolver.uses.targets(unit, sites[-1]) or []
    # The function is named by a string: a method of this file's class, or of the stated one.
    if name == declared.symbol:
        return [SymbolId(path, ordinal) for ordinal in unit.ordinals.get(name, ())]
    defined = resolver.program.defined(name)
    return [each for each in defined if resolver.program.definition(each).qualified_name == declared.symbol]


def _auto_imports(snapshot: Snapshot, path: str) -> list[Import]:
    resolver = resolver_of(snapshot)
    if not resolver.templates.auto_imports.covers(path) or not (unit := resolver.program.parsed(path)):
        return []
    found: dict[str, Import] = {}
    imported = {
        fact.alias or fact.member for fact in unit.imports if not resolver.templates.imported(unit, fact)
    }
    for site in unit.sites.between(0, len(unit.source)):
        if site.receiver or site.name in found or site.name in imported:
            continue
        exported = resolver.templates.auto_imported(path, site.name)
        for target in (exported and resolver.uses.targets(unit, site)) or ():
            # A name that a barrel file changes could not be followed back from its definition.
            names = (resolver.program.definition(target).name, auto_import_name(snapshot, target.path))
            if target in exported and target.path != path and names[1] and site.name in names:
                found[site.name] = Import(site.name, unit.line(site.start), (target.path,))
    return list(found.values())
