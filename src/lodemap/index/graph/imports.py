"""Which files a file imports, and which import it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from lodemap.index.graph.manifests import manifest_note
from lodemap.index.graph.meanings import Namespace, SymbolId
from lodemap.index.graph.resolver import resolver_of, rules_of
from lodemap.index.view import View
from lodemap.parsers.language import Language
from lodemap.parsers.modules import Module, ModuleRules, import_words
from lodemap.parsers.registry import declarations, has_parser
from lodemap.parsers.uses import ImportFact, import_key
from lodemap.records import Import, Results
from lodemap.workspace.kinds import why_leave_out_file
from lodemap.workspace.places import name_of

_PATH_STARTS = (".", "/", "@/", "~/", "~~/", "$lib/")
"""No outside package has a name that starts like this."""


def imports(view: View, path: str) -> list[Import]:
    """The file's imports in source order, one for each module that a statement names."""
    found: dict[tuple[str, int], dict[str, None]] = {}
    for fact in map(ImportFact._make, view.imports(path)):
        if not fact.is_dependency:
            continue
        # A file's own package is listed for what the file uses of it. It is never an outside module.
        if (files := _files(view, path, fact)) or not _declares_package(view, path, fact):
            found.setdefault((fact.module, fact.line), {}).update(dict.fromkeys(files))
    return [Import(module, line, tuple(paths)) for (module, line), paths in found.items()]


def explained_imports(view: View, path: str) -> Results[Import]:
    """`imports`, with the reason for each that names no file."""
    found = [each if each.paths else _explained(view, path, each) for each in imports(view, path)]
    return Results(found, note="" if all(each.paths for each in found) else manifest_note(view, path))


def _explained(view: View, path: str, unlinked: Import) -> Import:
    module, language = unlinked.module, _language(view, path)
    is_asset = "/" in module and why_leave_out_file(name_of(module))
    if is_asset or module.startswith(_PATH_STARTS):
        return replace(unlinked, note="no indexed file")
    is_ours = language and language.global_names and _declarers(view, module)
    return replace(unlinked, note="unused" if is_ours else "outside")


def dependencies(view: View, path: str, *, reverse: bool = False, depth: int = 1) -> list[str]:
    """The files within `depth` imports of `path`, nearest first; at any distance if `depth` is 0."""
    neighbours = importers if reverse else imported_files
    seen, level, distance = {path: None}, [path], 0
    while level and (not depth or distance < depth):
        level = sorted({other for each in level for other in neighbours(view, each)}.difference(seen))
        seen.update(dict.fromkeys(level))
        distance += 1
    return list(seen)[1:]


def imported_files(view: View, path: str) -> frozenset[str]:
    return view.memoised(
        (imported_files, path),
        lambda: frozenset(other for each in imports(view, path) for other in each.paths) - {path},
    )


def importers(view: View, path: str) -> list[str]:
    """The files that import `path`, sorted. Only those whose imports could name it are read."""
    candidates = {other for word in _words(view, path) for other in view.mentioning(import_key(word))}
    return sorted(other for other in candidates if path in imported_files(view, other))


def _words(view: View, path: str) -> set[str]:
    """Words such that any import of `path` holds one."""
    language = _language(view, path)
    rules = rules_of(view, language.name) if language else ModuleRules(view)
    spellings = list(rules.spellings(path))
    if language and language.global_names and not language.imports_files:
        definitions = view.definitions(path)
        spellings += [each.name for each in definitions if each.parent < 0 or each.kind != "method"]
        spellings += [resolver_of(view).unit(path).package(0)] if view.uses(path).get("package") else []
    return {import_words(spelling)[-1] for spelling in spellings}


def _language(view: View, path: str) -> Language | None:
    file = view.file(path)
    if not file or not has_parser(file.language):
        return None
    declared = declarations()[file.language]
    return resolver_of(view).unit(path).language if declared.embed else declared


def _declares_package(view: View, path: str, fact: ImportFact) -> bool:
    if fact.member != "*" or not view.uses(path).get("package"):
        return False
    return bool(resolver_of(view).unit(path).spans("package", fact.start, fact.end))


def _files(view: View, path: str, fact: ImportFact) -> Sequence[str]:
    language = _language(view, path)
    if not language:
        return ()
    files = rules_of(view, language.name).imported_files(path, fact)
    if files or not language.imports_names:
        return files
    found = set(_files_by_name(view, path, fact))
    holder = fact.module.rpartition(".")[0]
    if not found and holder and language.global_names and fact.member != "*":
        # A member that is no symbol, such as an enum's entry or a generated accessor, is in its type's file.
        resolver = resolver_of(view)
        outer = resolver.names.imported(resolver.unit(path), fact._replace(module=holder, member=""))
        symbols = (each for each in outer if isinstance(each, SymbolId))
        found = {each.path for each in symbols if not resolver.namespaces.as_namespace(each)}
    return sorted(found - {path})


def _files_by_name(view: View, path: str, fact: ImportFact) -> Iterable[str]:
    """Where the imported name is defined; for a whole namespace, the part of it that the file uses."""
    resolver = resolver_of(view)
    unit = resolver.unit(path)
    for meaning in resolver.names.imported(unit, fact):
        namespace = resolver.namespaces.as_namespace(meaning)
        if isinstance(namespace, Namespace):
            for name in (each for each in unit.bare_names if not resolver.names.imports_named(unit, each)):
                found = resolver.namespaces.in_namespace(namespace, name, unit)
                symbols = [each for each in found if isinstance(each, SymbolId)]
                yield from (each.path for each in symbols if not resolver.namespaces.as_namespace(each))
            if fact.member == "*" and unit.language.extension_methods:
                yield from _files_used_without_a_name(view, path, fact)
        elif isinstance(meaning, SymbolId):
            yield meaning.path
        elif isinstance(meaning, Module):
            yield from meaning.files


def _files_used_without_a_name(view: View, path: str, fact: ImportFact) -> Iterable[str]:
    """The files of a namespace whose extension methods a file calls; for a `global using`, all of them."""
    unit = resolver_of(view).unit(path)
    if fact.exported:
        return _declarers(view, fact.module)
    extensions = view.memoised(
        (_extension_methods, fact.module), lambda: _extension_methods(view, fact.module)
    )
    sites = ((other, site) for name, other in extensions for site in unit.sites.named(name) if site.receiver)
    # A call on a receiver of unknown type may be the extension's; one that resolves elsewhere is not.
    targets = ((other, resolver_of(view).targets(unit, site)) for other, site in sites)
    return [other for other, found in targets if not found or other in {each.path for each in found}]


def _declarers(view: View, namespace: str) -> list[str]:
    """The files that declare a package or a namespace."""

    def declares(path: str) -> bool:
        facts = map(ImportFact._make, view.imports(path))
        return any(fact.module == namespace and _declares_package(view, path, fact) for fact in facts)

    candidates = view.mentioning(import_key(import_words(namespace)[-1]))
    return view.memoised((_declarers, namespace), lambda: list(filter(declares, candidates)))


def _extension_methods(view: View, namespace: str) -> set[tuple[str, str]]:
    """The name and the file of each extension method in a namespace."""
    paths = (path for path in _declarers(view, namespace) if view.uses(path).get("subject"))
    return {
        (definition.name, unit.path)
        for unit in map(resolver_of(view).unit, paths)
        for ordinal, definition in enumerate(unit.definitions)
        if unit.subject(unit.placed(ordinal))
    }
