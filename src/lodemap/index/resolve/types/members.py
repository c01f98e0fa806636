"""Look up a member of a type, module or namespace, searching the bases of a type in order."""

from collections.abc import Iterator

from lodemap.index.resolve.file.accessors import applies, source_names
from lodemap.index.resolve.file.scopes import ScopeKind
from lodemap.index.resolve.file.types import (
    EXTERNAL,
    Applied,
    Either,
    External,
    Generated,
    Meaning,
    Meanings,
    Namespace,
    ObjectLiteral,
    Signature,
    Super,
    SymbolId,
    Value,
    Variable,
)
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.names.exports import Exports
from lodemap.index.resolve.names.namespaces import Namespaces
from lodemap.index.resolve.program import Program
from lodemap.index.resolve.recursion import recursive
from lodemap.index.resolve.types.hierarchy import Hierarchy
from lodemap.index.resolve.upcalls import BindingTypes, Later
from lodemap.parsers.modules import Module
from lodemap.parsers.uses import FUNCTION_KINDS, NAMESPACE_KINDS, TYPE_KINDS, Role


class Members:
    def __init__(
        self,
        program: Program,
        namespaces: Namespaces,
        exports: Exports,
        hierarchy: Hierarchy,
        values: Later[BindingTypes],
    ) -> None:
        self.memo = program.memo
        self._program = program
        self._namespaces = namespaces
        self._exports = exports
        self._hierarchy = hierarchy
        self._values = values

    def member(self, container: Value | None, name: str, user: Unit) -> Meanings:
        """What `container.name` means to the code in the file `user`."""
        match container:
            case SymbolId():
                return self._namespaces.defined_by(self._of_symbol(container, name, user), user)
            case Applied(symbol):
                return self.member(symbol, name, user)
            case Module():
                return self._exports.in_module(container, name, user.language.name)
            case Namespace():
                namespaces = self._namespaces
                return namespaces.defined_by(namespaces.in_namespace(container, name, user), user)
            case Super(symbol):
                return self._inherited(symbol, name, 1)
            case Either(choices):
                found = [self.member(choice, name, user) for choice in choices]
                inside = (each for meanings in found for each in meanings if not isinstance(each, External))
                return tuple(dict.fromkeys(inside)) or ((EXTERNAL,) if all(found) else ())
            case ObjectLiteral():
                return self._of_literal(container, name)
            case External() | Signature():
                return (EXTERNAL,)
        return ()

    def _of_literal(self, literal: ObjectLiteral, name: str) -> Meanings:
        unit = self._program.unit(literal.path)
        around, inside = unit.scopes.at(literal.start), range(literal.start, literal.end)
        methods = (
            SymbolId(unit.path, each)
            for each in unit.ordinals.get(name, ())
            if unit.name_start(each) in inside and unit.placed(each).parent is around
        )
        entries = (
            Variable(unit.path, row)
            for row in unit.rows(name, Role.ENTRY)
            if (start := unit.binding(row).start) in inside and unit.scopes.at(start) is around
        )
        return (*methods, *entries) or (() if literal.is_open else (EXTERNAL,))

    def _of_symbol(self, symbol: SymbolId, name: str, user: Unit) -> Meanings:
        unit, definition = self._program.unit(symbol.path), self._program.definition(symbol)
        if definition.kind in NAMESPACE_KINDS and not unit.language.global_names:
            inner = Module((symbol.path,), inner=definition.qualified_name)
            module = self._program.rules(unit).module_of(symbol.path, definition) or inner
            return self._exports.in_module(module, name, unit.language.name)
        found = self._inherited(symbol, name, 0)
        if unit.language.accessors and (generated := self._generated(symbol, name)):
            return (*(each for each in found if not isinstance(each, External)), *generated)
        if found == (EXTERNAL,) or not found:
            found = self._forwarded(symbol, name, user) or found
        if found:
            return found
        if namespace := self._namespaces.as_namespace(symbol):
            return self.member(namespace, name, user)
        return self._through(symbol, name, user)

    @recursive(())
    def _generated(self, owner: SymbolId, name: str) -> tuple[Generated, ...]:
        """The generated method called `name`, unless the type has a written one."""
        program = self._program

        def symbols(member: str) -> list[SymbolId]:
            return [each for each in self._inherited(owner, member, 0) if isinstance(each, SymbolId)]

        if any(program.definition(each).kind in FUNCTION_KINDS for each in symbols(name)):
            return ()
        for accessor in program.unit(owner.path).language.accessors:
            for member in source_names(accessor, name):
                for each in symbols(member) if member else (owner,):
                    if applies(accessor, program.unit(each.path), each.ordinal):
                        return (Generated(owner, each if member else None, accessor),)
        return ()

    @recursive(())
    def _forwarded(self, symbol: SymbolId, name: str, user: Unit) -> Meanings:
        """A member that a variant gets from its enum, or a type from its companion or `Deref` target."""
        if self._program.definition(symbol).kind == "variant":
            return self.member(self._hierarchy.declaring_type(symbol), name, user)
        unit = self._program.unit(symbol.path)
        suppliers = [each for member in unit.language.forwarding_members for each in self.own(symbol, member)]
        suppliers += unit.companions.get(symbol.ordinal, ())
        found = (self.member(self._values().of((each,)), name, user) for each in suppliers)
        return next(filter(None, found), ())

    @recursive(())
    def _through(self, symbol: SymbolId, name: str, user: Unit) -> Meanings:
        """A member of the type behind an alias, a variable or a property."""
        if self._program.definition(symbol).kind in TYPE_KINDS:
            return ()
        return self.member(self._values().stated(symbol), name, user)

    @recursive(())
    def _inherited(self, symbol: SymbolId, name: str, skip: int) -> Meanings:
        """The first definition of a member in the type or its ancestors. `skip` leaves out the type itself.

        Assignments to a field of that name in the types searched are included, since they may give its type.
        """
        language = self._program.unit(symbol.path).language
        found: list[Meaning] = [] if skip else list(self.own(symbol, name))
        is_open = False
        if language.overloads or not any(isinstance(each, SymbolId) for each in found):
            for ancestor in self._hierarchy.linearization(symbol)[1:]:
                is_open = is_open or External in map(type, self._hierarchy.bases(ancestor))
                found += self.own(ancestor, name)
                if not language.overloads and any(isinstance(each, SymbolId) for each in found):
                    break
        if not found and (is_open or External in map(type, self._hierarchy.bases(symbol))):
            return (EXTERNAL,)
        return tuple(found)

    @recursive(())
    def own(self, symbol: SymbolId, name: str) -> tuple[SymbolId | Variable, ...]:
        """The members called `name` that a type does not inherit, in whichever file they are defined."""
        found: list[SymbolId | Variable] = []
        for part in self._hierarchy.declarations(symbol):
            unit = self._program.unit(part.path)
            children = unit.children.get((part.ordinal, name), [])
            # A function used as a class has only methods as members. Its other definitions are local.
            if unit.definitions[part.ordinal].kind in FUNCTION_KINDS:
                children = [each for each in children if unit.definitions[each].kind == "method"]
            found += [SymbolId(part.path, each) for each in children]
        for unit in self._extending_files(symbol, name):
            found += self._attached(unit, name).get(symbol, ())
        return tuple(found)

    @recursive({})
    def _attached(self, unit: Unit, name: str) -> dict[Value | None, list[SymbolId | Variable]]:
        """The members called `name` that a file adds to types by assignment or outside their bodies."""
        found: dict[Value | None, list[SymbolId | Variable]] = {}
        for ordinal in unit.ordinals.get(name, ()):
            if (scope := unit.placed(ordinal)).owner:
                found.setdefault(self._hierarchy.attached_to(unit, scope), []).append(
                    SymbolId(unit.path, ordinal)
                )
        for row in unit.rows(name, Role.FIELD):
            start = unit.binding(row).start
            receiver, scope = unit.sites.receiver(start), unit.scopes.at(start)
            if (
                not receiver
                or scope.kind is ScopeKind.TYPE
                or unit.text(*receiver) in unit.language.self_names
            ):
                found.setdefault(self._hierarchy.enclosing(unit, start), []).append(Variable(unit.path, row))
        return found

    def _extending_files(self, symbol: SymbolId, name: str) -> Iterator[Unit]:
        unit = self._program.unit(symbol.path)
        yield unit
        if unit.language.open_types:
            near = self._program.rules(unit).extenders(unit.path)
            naming = self._program.mentioning(self._program.definition(symbol).name) if near is None else near
            for path in sorted(self._program.defining(name).intersection(naming) - {symbol.path}):
                if (other := self._program.unit(path)).family == unit.family:
                    yield other
