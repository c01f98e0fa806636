"""Links from uses to definitions, in both directions, for `references.py` and the context builder."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from lodemap.index.graph.guesses import Proximity, guess
from lodemap.index.graph.imports import importers
from lodemap.index.graph.requests import Request, requests_to_symbol
from lodemap.index.graph.schemas import schema_uses
from lodemap.index.graph.templates import TemplateCall, auto_import_name, calls_from, calls_to
from lodemap.index.resolve.file.accessors import accessor_names
from lodemap.index.resolve.file.objects import other_names
from lodemap.index.resolve.file.occurrences import Site
from lodemap.index.resolve.file.types import SymbolId, symbol_of
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.inference.fixtures import fixture_name
from lodemap.index.resolve.inheritance import implicit_implementations, overridden, overrides
from lodemap.index.resolve.names.imports import DEFAULT_EXPORT
from lodemap.index.resolve.resolver import resolver_of
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.modules import shared_depth
from lodemap.parsers.uses import FUNCTION_KINDS, Binding, ImportFact

# With more guesses than this from nearby folders alone, the name is a common word and all are dropped.
_MAX_WEAK_GUESSES = 40


class Link(NamedTuple):
    """One use of the definition `target`, at a line of the file at `path`."""

    path: str
    line: int
    holder: int
    """The ordinal of the definition that contains the use, or -1 at the top level of the file."""
    target: SymbolId
    kind: str
    """`call`, `use`, `import`, `extends`, `implements` or `overrides`."""
    resolved: bool


def outgoing(
    snapshot: Snapshot,
    path: str,
    first_line: int,
    last_line: int,
    *,
    guesses: bool = False,
    max_namesakes: int = 0,
    wanted: Callable[[str], bool] | None = None,
) -> list[Link]:
    """The links from some lines of a file, in source order. `wanted` filters the uses by name.

    A guess, or a lookup in a language with global names, reads every definition of the name. To bound that
    work, names with more than `max_namesakes` definitions are skipped there.
    """
    resolver = resolver_of(snapshot)
    unit = resolver.program.parsed(path)
    calls = calls_from(snapshot, path, first_line, last_line)
    found = [_of_template(snapshot, call) for call in calls if guesses or call.resolved]
    if not unit:
        return found

    def is_common(site: Site) -> bool:
        return 0 < max_namesakes < len(resolver.program.defined(site.name))

    for site in unit.sites.between(unit.offset(first_line), unit.offset(last_line + 1), wanted):
        if unit.language.global_names and is_common(site):
            continue
        targets = resolver.uses.targets(unit, site)
        if targets:
            found += [
                _link(snapshot, unit, site, each, resolver.uses.is_certain(unit, each, targets))
                for each in _distinct(snapshot, targets)
            ]
        elif targets is None and guesses and site.is_call and not is_common(site):
            proximity = guess(snapshot, unit, site)
            likely = [target for target in proximity if proximity[target] == Proximity.RELATED]
            found += [
                _link(snapshot, unit, site, each, False)
                for each in likely or (proximity if len(proximity) < 3 else ())
            ]
    return found if guesses else [link for link in found if link.resolved]


def incoming(
    snapshot: Snapshot,
    path: str,
    ordinal: int,
    *,
    guesses: bool = False,
    max_files: int = 0,
    alone: bool = False,
    choose: Callable[[str, list[str]], list[str]] = lambda _, paths: paths,
) -> list[Link]:
    """The uses of a definition by name, resolved ones first. Uses of its overloads count too, unless `alone`.

    With `max_files`, only that many files are searched for each name, the nearest first. `choose` is given
    each name with the files that may use it, and returns those to search.
    """
    target = SymbolId(path, ordinal)
    search = _Search(snapshot, target, guesses, max_files, alone)
    found = set(search.links(choose))
    places = schema_uses(snapshot, target, guesses, lambda name, paths: choose(name, search.nearest(paths)))
    found.update(Link(at, line, holder, target, kind, sure) for at, line, holder, kind, sure in places)
    return sorted(found, key=lambda link: (not link.resolved, link))


def requested(snapshot: Snapshot, handler: SymbolId) -> list[Link]:
    """The links from the requests that reach a function by its routes, or a class through its members."""
    return request_links(requests_to_symbol(snapshot, handler), handler)


def request_links(requests: Iterable[Request], handler: SymbolId) -> list[Link]:
    return [Link(each.path, each.line, each.holder, handler, each.kind, each.resolved) for each in requests]


def derived(snapshot: Snapshot, path: str, ordinal: int) -> list[Link]:
    """The overrides of a member and the implicit implementations of an interface, at their definitions."""
    target = SymbolId(path, ordinal)
    resolver = resolver_of(snapshot)
    container = resolver.hierarchy.declaring_type(target)
    is_implicit = (
        resolver.program.unit(path).language.structural
        and resolver.program.definition(container or target).kind == "interface"
    )
    kind = "implements" if is_implicit else "overrides"
    others = (*overrides(snapshot, *target), *implicit_implementations(snapshot, *target))
    return [
        Link(
            each.path,
            resolver.program.definition(each).name_line,
            each.ordinal,
            target,
            kind,
            not is_implicit,
        )
        for each in others
    ]


def _distinct(snapshot: Snapshot, targets: list[SymbolId]) -> Iterable[SymbolId]:
    """Keep the last of each set of overloads. Where only one has a body, it comes last."""
    return {
        (path, snapshot.definitions(path)[ordinal].qualified_name): SymbolId(path, ordinal)
        for path, ordinal in targets
    }.values()


def _link(snapshot: Snapshot, unit: Unit, site: Site, target: SymbolId, resolved: bool) -> Link:
    container = unit.definition_at(site.start)
    is_function = snapshot.definitions(target.path)[target.ordinal].kind in ("function", "method")
    deferred = unit.language.deferred_call if is_function else ""
    is_deferred = deferred and re.match(deferred, unit.text(site.end, site.end + 40))
    is_call = is_deferred or (site.is_call and not unit.declares(site.start))
    is_import = unit.imports_at(site.start) and site.name not in unit.language.loaders
    kind = "import" if is_import else "call" if is_call else "use"
    if (base := unit.base_at(site.start, site.end)) and not (site.is_call and is_function):
        kind, scope = base
        subtype = symbol_of(resolver_of(snapshot).hierarchy.of_scope(unit, scope))
        container = subtype.ordinal if subtype and subtype.path == unit.path else container
    return Link(unit.path, unit.line(site.start), container, target, kind, resolved)


def _of_template(snapshot: Snapshot, call: TemplateCall) -> Link:
    holder = snapshot.enclosing(call.path, call.line)
    return Link(call.path, call.line, -1 if holder is None else holder, call.target, "call", call.resolved)


class _Search:
    """A search for the uses of one definition, under its own name and under each alias that is found."""

    def __init__(
        self, snapshot: Snapshot, target: SymbolId, guesses: bool, max_files: int, alone: bool
    ) -> None:
        self._snapshot, self._target, self._guesses, self._max_files = snapshot, target, guesses, max_files
        resolver = self._resolver = resolver_of(snapshot)
        self._unit = resolver.program.unit(target.path)
        definition = resolver.program.definition(target)
        self._name = definition.name
        self._same = {
            SymbolId(target.path, ordinal)
            for ordinal in self._unit.ordinals[definition.name]
            if self._unit.definitions[ordinal].qualified_name == definition.qualified_name
        }
        declared = resolver.namespaces.defined_by((target,), self._unit)
        self._same.update(each for each in declared if isinstance(each, SymbolId))
        self._is_alone = alone and self._unit.language.overloads and definition.kind in FUNCTION_KINDS
        self._is_constructor = (
            definition.kind == "constructor" or self._name in self._unit.language.constructors
        )
        self._is_operator = self._name == self._unit.language.call_operator
        is_run_by_type = self._is_constructor or self._is_operator
        container = resolver.hierarchy.declaring_type(target) if is_run_by_type else None
        self._named = self._same | ({container} if container else set())
        self._pending = [
            (name, target.path) for name in sorted({resolver.program.definition(s).name for s in self._named})
        ]
        language = self._unit.language
        name_end = self._unit.name_start(target.ordinal) + len(self._name.encode())
        self._pending += [(name, target.path) for name in self._unit.exported_as(name_end)]
        self._accessors = accessor_names(self._unit, target.ordinal)
        other_spellings = (*self._accessors, fixture_name(self._unit, target.ordinal))
        self._pending += [(name, target.path) for name in other_spellings if name]
        # `this(...)` and `super(...)` call a constructor without naming it.
        is_chained = (self._is_constructor or definition.kind == "class") and language.chains_constructors
        self._chaining = language.self_names + language.super_names if is_chained else ()
        self._dispatching = (
            set(overridden(snapshot, *target)) if guesses and not self._is_constructor else set()
        )
        self._weak: list[Link] = []

    def links(self, choose: Callable[[str, list[str]], list[str]]) -> Iterator[Link]:
        searched: set[tuple[str, str]] = set()
        for name, origin in self._pending:
            is_anonymous = name == DEFAULT_EXPORT or name in self._unit.language.module_values
            if (key := (name, origin if is_anonymous else "")) in searched:
                continue
            searched.add(key)
            if is_anonymous and (unimported := auto_import_name(self._snapshot, origin)):
                self._pending.append((unimported, origin))
            paths = importers(self._snapshot, origin) if is_anonymous else self._snapshot.mentioning(name)
            for path in choose(name, self.nearest({origin, *paths})):
                unit = self._resolver.program.parsed(path)
                if unit and unit.family == self._unit.family:
                    yield from self._in_file(unit, name, is_anonymous)
        calls = calls_to(self._snapshot, self._target)
        yield from (_of_template(self._snapshot, call) for call in calls if self._guesses or call.resolved)
        if len(self._weak) <= _MAX_WEAK_GUESSES:
            yield from self._weak

    def nearest(self, paths: set[str]) -> list[str]:
        if not self._max_files or len(paths) <= self._max_files:
            return sorted(paths)
        rank = {path: (-shared_depth(path, self._target.path), path) for path in paths}
        return sorted(paths, key=rank.__getitem__)[: self._max_files]

    def _in_file(self, unit: Unit, name: str, is_anonymous: bool) -> Iterator[Link]:
        names = list(dict.fromkeys((name, *self._chaining, *self._aliases(unit, name, is_anonymous))))
        for site in (site for each in names for site in unit.sites.named(each)):
            depth_cuts = self._resolver.program.memo.depth_cuts
            targets = self._resolver.uses.targets(unit, site)
            if targets and not self._named.isdisjoint(targets):
                self._follow_exports(unit, site)
                self._follow_subclass(unit, site)
                self._follow_bindings(unit, self._standing_for(unit, site), names)
            if targets and (not self._same.isdisjoint(targets) or self._constructs(unit, site, targets)):
                yield from self._confirmed(unit, site, targets)
            elif targets and site.is_call and self._may_dispatch(unit, site, targets):
                yield _link(self._snapshot, unit, site, self._target, False)
            elif not targets and self._guesses:
                if self._resolver.program.memo.depth_cuts > depth_cuts:
                    yield _link(self._snapshot, unit, site, self._target, False)
                elif targets is None and self._is_marked_accessor(site):
                    yield from self._guessed(unit, site, site._replace(name=self._name, is_call=False))
                elif targets is None and site.name == self._name:
                    yield from self._guessed(unit, site, site)

    def _confirmed(self, unit: Unit, site: Site, targets: list[SymbolId]) -> Iterator[Link]:
        """The link for a resolved use. A call that matches other overloads equally well is a guess."""
        if not (self._is_alone and site.is_call and len(self._same) > 1):
            is_certain = self._resolver.uses.is_certain(unit, self._target, targets)
            yield _link(self._snapshot, unit, site, self._target, is_certain)
            return
        suited = self._resolver.uses.among(unit, site, [self._target, *sorted(self._same - {self._target})])
        if self._target in suited:
            yield _link(self._snapshot, unit, site, self._target, len(suited) == 1)

    def _aliases(self, unit: Unit, name: str, is_anonymous: bool) -> Iterator[str]:
        for fact in unit.imports:
            if fact.member == "*" and is_anonymous and fact.exported:
                self._pending.append((name, unit.path))
            is_candidate = (
                is_anonymous or name == fact.member or (not fact.member and fact.module.endswith(name))
            )
            if is_candidate and self._may_import(unit, fact):
                alias = self._resolver.imports.local_name(unit, fact)
                if fact.exported or unit.language.imports_reexport:
                    self._pending.append((alias, unit.path))
                yield alias

    def _may_import(self, unit: Unit, fact: ImportFact) -> bool:
        """Whether an import brings in the target, or may do so beyond the resolver's depth limit."""
        memo = self._resolver.program.memo
        depth_cuts = memo.depth_cuts
        imported = self._resolver.imports.imported(unit, fact)
        is_target = not self._named.isdisjoint(self._resolver.aliases.symbols(imported))
        return is_target or (self._guesses and memo.depth_cuts > depth_cuts)

    def _follow_exports(self, unit: Unit, site: Site) -> None:
        self._pending += [(name, unit.path) for name in unit.exported_as(site.end)]

    def _standing_for(self, unit: Unit, site: Site) -> Iterable[Binding]:
        """The bindings that stand for a use. For a call operator, those that hold an instance of its type."""
        if not self._is_operator:
            return other_names(unit, site)
        return islice(unit.bindings_around(site.start, in_type=not site.is_call), 1)

    def _follow_bindings(self, unit: Unit, bindings: Iterable[Binding], names: list[str]) -> None:
        """Also search for names that stand for the target. A local is added to the `names` of its file."""
        for binding in bindings:
            name, row = unit.text(binding.start, binding.end), unit.declared_at(binding.start)
            if row is None or isinstance(unit.meaning(row), SymbolId):
                self._pending.append((name, unit.path))
            elif name not in names:
                names.append(name)

    def _follow_subclass(self, unit: Unit, site: Site) -> None:
        """Also search for a subclass that inherits the target constructor, since calling it runs that."""
        base = unit.base_at(site.start, site.end) if self._is_constructor else None
        subclass = base and self._resolver.hierarchy.of_scope(unit, base[1])
        if (
            subclass
            and subclass not in self._named
            and self._resolver.uses.constructor(subclass) in self._same
        ):
            self._named.add(subclass)
            self._pending.append((self._resolver.program.definition(subclass).name, subclass.path))

    def _constructs(self, unit: Unit, site: Site, targets: list[SymbolId]) -> bool:
        if self._unit.language.new_skips_constructors and (
            site.name in self._chaining or unit.source.endswith(b"new ", 0, site.start)
        ):
            return False
        return (
            self._is_constructor
            and site.is_call
            and self._resolver.uses.constructor(targets[0]) in self._same
        )

    def _may_dispatch(self, unit: Unit, site: Site, targets: list[SymbolId]) -> bool:
        """Whether a call of the method that the target overrides can reach the target at run time."""
        if self._dispatching.isdisjoint(targets):
            return False
        receiver = (
            self._resolver.uses.receiver(unit, site)
            if site.receiver
            else self._resolver.hierarchy.enclosing(unit, site.start)
        )
        static, container = symbol_of(receiver), self._resolver.hierarchy.declaring_type(self._target)
        return bool(
            static
            and container
            and (unit.language.structural or static in self._resolver.hierarchy.linearization(container))
        )

    def _is_marked_accessor(self, site: Site) -> bool:
        """Whether a use is spelt like an accessor that the target has by a marker, or by its own prefix."""
        accessor = self._accessors.get(site.name) if site.receiver else None
        return bool(accessor and (accessor.marker or accessor.source.find("*") > 0))

    def _guessed(self, unit: Unit, site: Site, meant: Site) -> Iterator[Link]:
        likely = guess(self._snapshot, unit, meant)
        proximity = max((likely[each] for each in likely if each in self._same), default=Proximity.NONE)
        if proximity == Proximity.RELATED:
            yield _link(self._snapshot, unit, site, self._target, False)
        elif proximity == Proximity.NEARBY:
            self._weak.append(_link(self._snapshot, unit, site, self._target, False))
