"""Look up an unqualified name: in each enclosing scope and its imports, then in the package or namespace."""

from collections.abc import Iterator

from lodemap.index.resolve.file.scopes import Scope, ScopeKind
from lodemap.index.resolve.file.types import EXTERNAL, Meanings, Namespace, SymbolId, Variable
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.names.exports import Exports
from lodemap.index.resolve.names.imports import Imports
from lodemap.index.resolve.names.namespaces import Namespaces
from lodemap.index.resolve.names.templates import TemplateNames
from lodemap.index.resolve.program import Program
from lodemap.index.resolve.recursion import recursive
from lodemap.index.resolve.upcalls import Later, MemberLookup, ScopeTypes
from lodemap.parsers.modules import Module
from lodemap.parsers.uses import ImportFact, Role

# Only this many of a local variable's latest assignments are searched for its type.
_MAX_REBINDINGS = 8


class Names:
    def __init__(
        self,
        program: Program,
        namespaces: Namespaces,
        imports: Imports,
        exports: Exports,
        templates: TemplateNames,
        hierarchy: Later[ScopeTypes],
        members: Later[MemberLookup],
    ) -> None:
        self.memo = program.memo
        self._program = program
        self._namespaces = namespaces
        self._imports = imports
        self._exports = exports
        self.templates = templates
        self._hierarchy = hierarchy
        self._members = members

    def lookup(
        self, unit: Unit, name: str, offset: int, *, skip_variables: bool = False, is_call: bool = False
    ) -> Meanings:
        """What `name` means at an offset of a file."""
        language = unit.language
        if language.imports_from_scope:
            # A path such as `a::b` never starts with a variable, but it may with a type parameter.
            skip_variables |= name.islower() and unit.starts_path(name, offset)
            if (skip_variables or name not in language.self_names) and (
                module := self._relative_module(unit, name, offset)
            ):
                return (module,)
        # In languages such as Java, `f()` calls the method `f` even if a variable `f` is in scope.
        if is_call and language.functions_apart and language.bare_members == "always" and not skip_variables:
            methods = self.lookup(unit, name, offset, skip_variables=True, is_call=True)
            if methods and isinstance(methods[0], SymbolId):
                return methods
        return self._namespaces.defined_by(self._in_scope(unit, name, offset, skip_variables, is_call), unit)

    def _in_scope(self, unit: Unit, name: str, offset: int, skip_variables: bool, is_call: bool) -> Meanings:
        bound, imported = unit.bound(name), self._imports.imports_named(unit, name)

        def usable(found: Meanings) -> Meanings:
            return self._program.for_use(unit, found, True) if is_call else found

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
            is_direct = is_direct and scope.kind in (ScopeKind.BLOCK, ScopeKind.VALUE)
        supplied = self.templates.lookup(unit, name, offset)
        return supplied or self._unbound(unit, name, self._namespaces.around(unit, offset))

    def _relative_module(self, unit: Unit, name: str, offset: int) -> Module | None:
        """The module that a keyword such as Rust's `self` or `super` means at the start of a path."""
        if name not in unit.language.relative_modules:
            return None
        around = (each for each in unit.scopes.at(offset).outwards() if each.kind is ScopeKind.NAMESPACE)
        inner = next((unit.definitions[each.ordinal].qualified_name for each in around), "")
        return self._program.rules(unit).submodule(Module((unit.path,), inner=inner), name)

    def _bound_in(self, unit: Unit, scope: Scope, name: str, offset: int, is_direct: bool) -> Meanings:
        """What one scope binds `name` to. `is_direct` is false once lookup has left a function or type."""
        rows = unit.bound(name).get(scope, [])
        if scope.kind is ScopeKind.TYPE:
            if not (is_direct and unit.language.bare_members == "in_body"):
                return tuple(unit.meaning(row) for row in rows if unit.binding(row).role == Role.PARAMETER)
            rows = unit.completed(rows, offset, _MAX_REBINDINGS)
        elif scope.kind in (ScopeKind.FUNCTION, ScopeKind.BLOCK):
            later = [row for row in rows[:_MAX_REBINDINGS] if self._is_hoisted(unit, row)]
            rows = unit.completed(rows, offset, _MAX_REBINDINGS) or later
        facts = [fact for fact in self._imports.imports_named(unit, name).get(scope, ()) if not fact.exported]
        if facts and is_direct and unit.language.locals_hoist:
            rows = unit.completed(rows, offset, _MAX_REBINDINGS)
        return self._imports.ranked(unit, map(unit.meaning, rows[:100]), facts)

    def _is_hoisted(self, unit: Unit, row: int) -> bool:
        if isinstance(unit.meaning(row), SymbolId):
            return True
        return unit.language.locals_hoist and unit.binding(row).role != Role.PARAMETER

    def _inherited(self, unit: Unit, scope: Scope, name: str) -> Meanings:
        """The member that an unqualified name means inside a type or one of its methods."""
        if unit.language.bare_members != "always":
            return ()
        if not (scope.kind is ScopeKind.TYPE or scope.owner or unit.implicit_subject(scope)):
            return ()
        found = self._members().member(self._hierarchy().of_scope(unit, scope), name, unit)
        # A constructor has the name of its type, but the bare name means the type.
        is_type = scope.ordinal >= 0 and not scope.owner and unit.definitions[scope.ordinal].name == name
        if (is_type and scope.kind is ScopeKind.TYPE) or found == (EXTERNAL,):
            return ()
        definition = self._program.definition
        return tuple(
            each for each in found if not isinstance(each, SymbolId) or definition(each).kind != "constructor"
        )

    def _from_wildcards(self, unit: Unit, scope: Scope, name: str) -> Meanings:
        facts = self._imports.imports_named(unit, "*").get(scope)
        if not facts or (unit.language.global_names and scope.kind in (ScopeKind.FILE, ScopeKind.NAMESPACE)):
            return ()
        return self._exports.offered(unit, [fact for fact in facts if not fact.exported], name)

    @recursive(())
    def _unbound(self, unit: Unit, name: str, namespaces: tuple[str, ...]) -> Meanings:
        """Look outside the file for a name that none of its scopes binds."""
        rules, language = self._program.rules(unit), unit.language
        if (siblings := rules.siblings(unit.path)) and (
            found := self._program.visible(
                unit, self._exports.declared_in(Module(tuple(siblings)), name, False)
            )
        ):
            return found
        if module := rules.root(unit.path, name):
            return (module,)
        if not language.global_names:
            return (EXTERNAL,) if language.closed_scope else ()
        found = self._namespaces.in_namespace(Namespace(unit.family, namespaces), name, unit)
        if isinstance(found[0], SymbolId):
            return found
        wildcards = [fact for facts in self._imports.imports_named(unit, "*").values() for fact in facts]
        shared = (self._exports.offered(other, facts, name) for other, facts in self._shared_imports(unit))
        return self._exports.offered(unit, wildcards, name) or next(filter(None, shared), found)

    def _shared_imports(self, unit: Unit) -> Iterator[tuple[Unit, list[ImportFact]]]:
        """The project-wide wildcard imports, such as C#'s `global using`, of the nearest files with any."""
        paths = self._sharing(unit.language.shared_imports) if unit.language.shared_imports else ()
        for path in self._program.rules(unit).choose(unit.path, paths) if paths else ():
            other = self._program.unit(path)
            yield other, [fact for fact in other.imports if fact.exported and fact.member == "*"]

    @recursive(())
    def _sharing(self, keyword: str) -> tuple[str, ...]:
        units = filter(None, map(self._program.parsed, sorted(self._program.mentioning(keyword))))
        sharing = (unit for unit in units if unit.language.shared_imports == keyword)
        return tuple(unit.path for unit in sharing if any(fact.exported for fact in unit.imports))
