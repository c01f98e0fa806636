"""What a bare name means: through the scopes around it, then its file's imports."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from lodemap.index.resolve.file.notation import name_parts
from lodemap.index.resolve.file.scopes import Nature, Scope
from lodemap.index.resolve.file.types import OUTSIDE, Meanings, Namespace, Outside, SymbolId, Variable
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.recursion import recursive
from lodemap.parsers.modules import Module
from lodemap.parsers.uses import VALUE_KINDS, ImportFact, Role

if TYPE_CHECKING:
    from lodemap.index.resolve.resolver import Resolver

# How many earlier bindings of a local are looked at for its type.
_MAX_REBINDINGS = 8


class Names:
    def __init__(self, resolver: Resolver) -> None:
        self.memo = resolver.memo
        self._resolver = resolver
        self._imports: dict[Unit, dict[str, dict[Scope, list[ImportFact]]]] = {}

    def lookup(
        self, unit: Unit, name: str, offset: int, *, skip_variables: bool = False, is_call: bool = False
    ) -> Meanings:
        """What `name` means at an offset of a file."""
        language = unit.language
        if language.imports_from_scope:
            # Of the variables, only a type parameter can start a path.
            skip_variables |= name.islower() and unit.starts_path(name, offset)
            if (skip_variables or name != "self") and (module := self._relative_module(unit, name, offset)):
                return (module,)
        # A variable hides no method from a call, in the languages that have both in scope.
        if is_call and language.functions_apart and language.bare_members == "always" and not skip_variables:
            methods = self.lookup(unit, name, offset, skip_variables=True, is_call=True)
            if methods and isinstance(methods[0], SymbolId):
                return methods
        return self._resolver.namespaces.defined_by(
            self._in_scope(unit, name, offset, skip_variables, is_call), unit
        )

    def _in_scope(self, unit: Unit, name: str, offset: int, skip_variables: bool, is_call: bool) -> Meanings:
        bound, imported = unit.bound(name), self.imports_named(unit, name)

        def usable(found: Meanings) -> Meanings:
            return self._resolver.overloads.for_use(unit, found, True) if is_call else found

        is_direct = True
        for scope in unit.scopes.at(offset).outwards():
            found: Meanings = ()
            if scope in bound or scope in imported:
                found = self._bound_in(unit, scope, name, offset, is_direct)
                if skip_variables:
                    found = tuple(each for each in found if not isinstance(each, Variable))
            for look_further in (self._inherited, self._from_wildcards):
                found = usable(found) or look_further(unit, scope, name)
            if found := usable(found):
                return found
            is_direct = is_direct and scope.nature in (Nature.BLOCK, Nature.VALUE)
        return self._unbound(unit, name, self._resolver.namespaces.around(unit, offset))

    def _relative_module(self, unit: Unit, name: str, offset: int) -> Module | None:
        """What `self` or `super` means at the start of a path."""
        if name not in ("self", "super"):
            return None
        around = (each for each in unit.scopes.at(offset).outwards() if each.nature is Nature.NAMESPACE)
        inner = next((unit.definitions[each.ordinal].qualified_name for each in around), "")
        return self._resolver.rules(unit).submodule(Module((unit.path,), inner=inner), name)

    def imports_named(self, unit: Unit, name: str) -> dict[Scope, list[ImportFact]]:
        """The imports that bind or pass on `name`, by scope. Wildcards are under `*`."""
        if unit not in self._imports:
            table = self._imports[unit] = defaultdict(dict)
            for fact in unit.imports:
                scope = unit.scopes.at(fact.start).binder()
                table[self.local_name(unit, fact)].setdefault(scope, []).append(fact)
        return self._imports[unit].get(name, {})

    def local_name(self, unit: Unit, fact: ImportFact) -> str:
        if fact.alias or fact.member:
            return fact.alias or fact.member
        if plain := self._resolver.rules(unit).bound_name(unit.path, fact.module):
            return plain[0]
        return "".join(name_parts(fact.module)[-1:]) if unit.language.global_names else ""

    @recursive(())
    def imported(self, unit: Unit, fact: ImportFact) -> Meanings:
        """What an import binds; for a wildcard, what it takes the names from."""
        rules = self._resolver.rules(unit)
        plain = None if fact.member or fact.alias else rules.bound_name(unit.path, fact.module)
        module = rules.locate(unit.path, plain[1] if plain else fact.module)
        origin = (module,) if module else self._by_path(unit, fact)
        if fact.member in ("", "*"):
            return (module and not fact.member and self._resolver.exports.replacement(module)) or origin
        found = self._resolver.types.member(self._resolver.values.of(origin), fact.member, unit)
        if not found and module and fact.member == "default":
            return self._resolver.exports.replacement(module) or origin
        return found or (OUTSIDE,)

    def loaded(self, unit: Unit, module: str) -> Meanings:
        """What a call such as `require(module)` gives."""
        return self.imported(unit, ImportFact(module, "", module, 0, 0, 0, False))

    def _by_path(self, unit: Unit, fact: ImportFact) -> Meanings:
        """An import that names no file may be a full name, or a path from a name in scope."""
        parts = name_parts(fact.module)
        if not parts or (fact.is_dependency and not unit.language.imports_names):
            return (OUTSIDE,)
        found: Meanings = (Namespace(unit.family, ("",)),)
        if unit.language.imports_from_scope:
            found = self.lookup(unit, parts.pop(0), fact.start, skip_variables=True)
        resolver = self._resolver
        for_use = resolver.overloads.for_use
        for part in parts:
            holder = resolver.values.of(for_use(unit, found, False))
            # Asking for every meaning of `a` in `use self::a::a` would lead back to this import.
            inner = resolver.rules(unit).submodule(holder, part) if isinstance(holder, Module) else None
            found = (inner,) if inner else resolver.types.member(holder, part, unit)
        return (for_use(unit, found, False) if fact.member else found) or (OUTSIDE,)

    def _bound_in(self, unit: Unit, scope: Scope, name: str, offset: int, is_direct: bool) -> Meanings:
        rows = unit.bound(name).get(scope, [])
        if scope.nature is Nature.TYPE:
            if not (is_direct and unit.language.bare_members == "in_body"):
                return tuple(unit.meaning(row) for row in rows if unit.binding(row).role == Role.PARAMETER)
            rows = unit.completed(rows, offset, _MAX_REBINDINGS)
        elif scope.nature in (Nature.FUNCTION, Nature.BLOCK):
            later = [row for row in rows[:_MAX_REBINDINGS] if self._is_hoisted(unit, row)]
            rows = unit.completed(rows, offset, _MAX_REBINDINGS) or later
        facts = [fact for fact in self.imports_named(unit, name).get(scope, ()) if not fact.exported]
        if facts and is_direct and unit.language.locals_hoist:
            rows = unit.completed(rows, offset, _MAX_REBINDINGS)
        return self.ranked(unit, map(unit.meaning, rows[:100]), facts)

    def _is_hoisted(self, unit: Unit, row: int) -> bool:
        if isinstance(unit.meaning(row), SymbolId):
            return True
        return unit.language.locals_hoist and unit.binding(row).role != Role.PARAMETER

    def ranked(self, unit: Unit, own: Iterable[SymbolId | Variable], facts: list[ImportFact]) -> Meanings:
        """A fallback such as `except ImportError: x = None` ranks below the import that it stands in for."""
        if not facts:
            return tuple(own)
        own = tuple(own)
        imported = tuple(dict.fromkeys(each for fact in facts for each in self.imported(unit, fact)))
        inside = tuple(each for each in imported if not isinstance(each, Outside))
        declared = tuple(
            each
            for each in own
            if isinstance(each, SymbolId) and unit.definitions[each.ordinal].kind not in VALUE_KINDS
        )
        return (*declared, *inside) or own or imported

    def _inherited(self, unit: Unit, scope: Scope, name: str) -> Meanings:
        """The member that a bare name means inside a type, or inside a method attached to one."""
        if unit.language.bare_members != "always":
            return ()
        if not (scope.nature is Nature.TYPE or scope.owner or unit.implicit_subject(scope)):
            return ()
        types = self._resolver.types
        found = types.member(types.of_scope(unit, scope), name, unit)
        # A constructor has the name of its type, but the bare name means the type.
        is_type = scope.ordinal >= 0 and not scope.owner and unit.definitions[scope.ordinal].name == name
        if (is_type and scope.nature is Nature.TYPE) or found == (OUTSIDE,):
            return ()
        definition = self._resolver.definition
        return tuple(
            each for each in found if not isinstance(each, SymbolId) or definition(each).kind != "constructor"
        )

    def _from_wildcards(self, unit: Unit, scope: Scope, name: str) -> Meanings:
        facts = self.imports_named(unit, "*").get(scope)
        if not facts or (unit.language.global_names and scope.nature in (Nature.FILE, Nature.NAMESPACE)):
            return ()
        return self._resolver.exports.offered(unit, [fact for fact in facts if not fact.exported], name)

    @recursive(())
    def _unbound(self, unit: Unit, name: str, namespaces: tuple[str, ...]) -> Meanings:
        rules, language = self._resolver.rules(unit), unit.language
        if (siblings := rules.siblings(unit.path)) and (
            found := self._resolver.exports.declared_in(Module(tuple(siblings)), name, False)
        ):
            return found
        if module := rules.root(unit.path, name):
            return (module,)
        if not language.global_names:
            return (OUTSIDE,) if language.closed_scope else ()
        found = self._resolver.namespaces.in_namespace(Namespace(unit.family, namespaces), name, unit)
        if isinstance(found[0], SymbolId):
            return found
        wildcards = [fact for facts in self.imports_named(unit, "*").values() for fact in facts]
        shared = (
            self._resolver.exports.offered(other, facts, name) for other, facts in self._shared_imports(unit)
        )
        return self._resolver.exports.offered(unit, wildcards, name) or next(filter(None, shared), found)

    def _shared_imports(self, unit: Unit) -> Iterator[tuple[Unit, list[ImportFact]]]:
        """The wildcards that the nearest files state for their whole project."""
        paths = self._sharing(unit.language.shared_imports) if unit.language.shared_imports else ()
        for path in self._resolver.rules(unit).choose(unit.path, paths) if paths else ():
            other = self._resolver.unit(path)
            yield other, [fact for fact in other.imports if fact.exported and fact.member == "*"]

    @recursive(())
    def _sharing(self, keyword: str) -> tuple[str, ...]:
        units = filter(None, map(self._resolver.parsed, sorted(self._resolver.mentioning(keyword))))
        sharing = (unit for unit in units if unit.language.shared_imports == keyword)
        return tuple(unit.path for unit in sharing if any(fact.exported for fact in unit.imports))
