"""Which files a file imports, and which import it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from lodemap.index.graph.manifests import manifest_note
from lodemap.index.graph.templates import implicit_imports, possible_users
from lodemap.index.resolve.file.types import Namespace, SymbolId
from lodemap.index.resolve.program import rules_of
from lodemap.index.resolve.resolver import resolver_of
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.language import Language
from lodemap.parsers.modules import Module, ModuleRules, import_words
from lodemap.parsers.registry import declarations, has_parser
from lodemap.parsers.uses import ImportFact, import_key
from lodemap.records import Import, Results
from lodemap.workspace.file_roles import why_leave_out_file
from lodemap.workspace.paths import name_of

_PATH_STARTS = (".", "/", "@/", "~/", "~~/", "$lib/")
"""An import that starts with one of these is a path in the tree, never an external package."""


def imports(snapshot: Snapshot, path: str) -> list[Import]:
    """The file's imports in source order, one for each module that a statement or a framework names."""
    found: dict[tuple[str, int], dict[str, None]] = {}
    for fact in map(ImportFact._make, snapshot.imports(path)):
        if not fact.is_dependency:
            continue
        # A package declaration counts as an import only if the file uses other files of that package.
        if (files := _files(snapshot, path, fact)) or not _declares_package(snapshot, path, fact):
            found.setdefault((fact.module, fact.line), {}).update(dict.fromkeys(files))
    for each in implicit_imports(snapshot, path):
        found.setdefault((each.module, each.line), {}).update(dict.fromkeys(each.paths))
    listed = (Import(module, line, tuple(paths)) for (module, line), paths in found.items())
    return sorted(listed, key=lambda each: each.line)


def explained_imports(snapshot: Snapshot, path: str) -> Results[Import]:
    """The result of `imports`, with a note on why each unresolved import has no file."""
    found = [each if each.paths else _explained(snapshot, path, each) for each in imports(snapshot, path)]
    return Results(found, note="" if all(each.paths for each in found) else manifest_note(snapshot, path))


def _explained(snapshot: Snapshot, path: str, unlinked: Import) -> Import:
    module, language = unlinked.module, _language(snapshot, path)
    is_asset = "/" in module and why_leave_out_file(name_of(module))
    if is_asset or module.startswith(_PATH_STARTS):
        return replace(unlinked, note="no indexed file")
    is_ours = language and language.global_names and _declarers(snapshot, module)
    return replace(unlinked, note="unused" if is_ours else "outside")


def dependencies(snapshot: Snapshot, path: str, *, reverse: bool = False, depth: int = 1) -> list[str]:
    """The files within `depth` imports of `path`, nearest first; at any distance if `depth` is 0."""
    neighbours = importers if reverse else imported_files
    seen, level, distance = {path: None}, [path], 0
    while level and (not depth or distance < depth):
        level = sorted({other for each in level for other in neighbours(snapshot, each)}.difference(seen))
        seen.update(dict.fromkeys(level))
        distance += 1
    return list(seen)[1:]


def imported_files(snapshot: Snapshot, path: str) -> frozenset[str]:
    return snapshot.memoised(
        (imported_files, path),
        lambda: frozenset(other for each in imports(snapshot, path) for other in each.paths) - {path},
    )


def importers(snapshot: Snapshot, path: str) -> list[str]:
    """The files that import `path`, sorted. Only those whose imports could name it are read."""
    return [other for other in possible_importers(snapshot, path) if path in imported_files(snapshot, other)]


def possible_importers(snapshot: Snapshot, path: str) -> list[str]:
    """The files whose imports could name `path`, sorted. None of them is read."""
    keys = map(import_key, _words(snapshot, path))
    return sorted(
        {other for key in keys for other in snapshot.mentioning(key)} | possible_users(snapshot, path)
    )


def _words(snapshot: Snapshot, path: str) -> set[str]:
    """Search keys for the importers of `path`: every import of it contains one of these words."""
    language = _language(snapshot, path)
    rules = rules_of(snapshot, language.name) if language else ModuleRules(snapshot)
    spellings = list(rules.spellings(path))
    if language and language.global_names and not language.imports_files:
        definitions = snapshot.definitions(path)
        spellings += [each.name for each in definitions if each.parent < 0 or each.kind != "method"]
        spellings += (
            [resolver_of(snapshot).program.unit(path).package(0)]
            if snapshot.uses(path).get("package")
            else []
        )
    return {import_words(spelling)[-1] for spelling in spellings}


def _language(snapshot: Snapshot, path: str) -> Language | None:
    file = snapshot.file(path)
    if not file or not has_parser(file.language):
        return None
    declared = declarations()[file.language]
    return resolver_of(snapshot).program.unit(path).language if declared.embed else declared


def _declares_package(snapshot: Snapshot, path: str, fact: ImportFact) -> bool:
    if fact.member != "*" or not snapshot.uses(path).get("package"):
        return False
    return bool(resolver_of(snapshot).program.unit(path).spans("package", fact.start, fact.end))


def _files(snapshot: Snapshot, path: str, fact: ImportFact) -> Sequence[str]:
    language = _language(snapshot, path)
    if not language:
        return ()
    files = rules_of(snapshot, language.name).imported_files(path, fact)
    if files or not language.imports_names:
        return files
    found = set(_files_by_name(snapshot, path, fact))
    container = fact.module.rpartition(".")[0]
    if not found and container and language.global_names and fact.member != "*":
        # The member may not be indexed, as with a generated accessor, so use the file of its type.
        resolver = resolver_of(snapshot)
        outer = resolver.imports.imported(
            resolver.program.unit(path), fact._replace(module=container, member="")
        )
        symbols = (each for each in outer if isinstance(each, SymbolId))
        found = {each.path for each in symbols if not resolver.namespaces.as_namespace(each)}
    return sorted(found - {path})


def _files_by_name(snapshot: Snapshot, path: str, fact: ImportFact) -> Iterable[str]:
    """The files that define an imported name. For a namespace, only those that the importer uses."""
    resolver = resolver_of(snapshot)
    unit = resolver.program.unit(path)
    for meaning in resolver.imports.imported(unit, fact):
        namespace = resolver.namespaces.as_namespace(meaning)
        if isinstance(namespace, Namespace):
            for name in (each for each in unit.bare_names if not resolver.imports.imports_named(unit, each)):
                found = resolver.namespaces.in_namespace(namespace, name, unit)
                symbols = [each for each in found if isinstance(each, SymbolId)]
                yield from (each.path for each in symbols if not resolver.namespaces.as_namespace(each))
            if fact.member == "*" and unit.language.extension_methods:
                yield from _files_used_without_a_name(snapshot, path, fact)
        elif isinstance(meaning, SymbolId):
            yield meaning.path
        elif isinstance(meaning, Module):
            yield from meaning.files


def _files_used_without_a_name(snapshot: Snapshot, path: str, fact: ImportFact) -> Iterable[str]:
    """The files of a namespace whose extension methods a file calls; for a `global using`, all of them."""
    unit = resolver_of(snapshot).program.unit(path)
    if fact.exported:
        return _declarers(snapshot, fact.module)
    extensions = snapshot.memoised(
        (_extension_methods, fact.module), lambda: _extension_methods(snapshot, fact.module)
    )
    sites = ((other, site) for name, other in extensions for site in unit.sites.named(name) if site.receiver)
    # A call on a receiver of unknown type may be the extension's; one that resolves elsewhere is not.
    targets = ((other, resolver_of(snapshot).uses.targets(unit, site)) for other, site in sites)
    return [other for other, found in targets if not found or other in {each.path for each in found}]


def _declarers(snapshot: Snapshot, namespace: str) -> list[str]:
    """The files that declare a package or a namespace."""

    def declares(path: str) -> bool:
        facts = map(ImportFact._make, snapshot.imports(path))
        return any(fact.module == namespace and _declares_package(snapshot, path, fact) for fact in facts)

    candidates = snapshot.mentioning(import_key(import_words(namespace)[-1]))
    return snapshot.memoised((_declarers, namespace), lambda: list(filter(declares, candidates)))


def _extension_methods(snapshot: Snapshot, namespace: str) -> set[tuple[str, str]]:
    """The name and the file of each extension method in a namespace."""
    paths = (path for path in _declarers(snapshot, namespace) if snapshot.uses(path).get("subject"))
    return {
        (definition.name, unit.path)
        for unit in map(resolver_of(snapshot).program.unit, paths)
        for ordinal, definition in enumerate(unit.definitions)
        if unit.subject(unit.placed(ordinal))
    }
