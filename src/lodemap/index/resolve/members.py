"""Types: their members, their bases, and the order in which those are searched."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from lodemap.index.resolve.file.scopes import Nature, Scope
from lodemap.index.resolve.file.tables import Span
from lodemap.index.resolve.file.types import (
    OUTSIDE,
    Above,
    Applied,
    Either,
    Meaning,
    Meanings,
    Namespace,
    Outside,
    Signature,
    SymbolId,
    Value,
    Variable,
)
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.recursion import recursive
from lodemap.parsers.modules import Module
from lodemap.parsers.uses import FUNCTION_KINDS, NAMESPACE_KINDS, TYPE_KINDS, Role

if TYPE_CHECKING:
    from lodemap.index.resolve.resolver import Resolver

_MAX_ANCESTORS = 50


class Hierarchy:
    def __init__(self, resolver: Resolver) -> None:
        self.memo = resolver.memo
        self._resolver = resolver

    def member(self, holder: Value | None, name: str, asker: Unit) -> Meanings:
        """What `holder.name` means."""
        match holder:
            case SymbolId():
                return self._resolver.namespaces.defined_by(self._of_symbol(holder, name, asker), asker)
            case Applied(symbol):
                return self.member(symbol, name, asker)
            case Module():
                return self._resolver.exports.in_module(holder, name, asker.language.name)
            case Namespace():
                namespaces = self._resolver.namespaces
                return namespaces.defined_by(namespaces.in_namespace(holder, name, asker), asker)
            case Above(symbol):
                return self._inherited(symbol, name, 1)
            case Either(choices):
                found = [self.member(choice, name, asker) for choice in choices]
                inside = (each for meanings in found for each in meanings if not isinstance(each, Outside))
                return tuple(dict.fromkeys(inside)) or ((OUTSIDE,) if all(found) else ())
            case Outside() | Signature():
                return (OUTSIDE,)
        return ()

    def _of_symbol(self, symbol: SymbolId, name: str, asker: Unit) -> Meanings:
        resolver = self._resolver
        unit, definition = resolver.unit(symbol.path), resolver.definition(symbol)
        if definition.kind in NAMESPACE_KINDS and not unit.language.global_names:
            inner = Module((symbol.path,), inner=definition.qualified_name)
            module = resolver.rules(unit).module_of(symbol.path, definition) or inner
            return resolver.exports.in_module(module, name, unit.language.name)
        found = self._inherited(symbol, name, 0)
        if found == (OUTSIDE,) or not found:
            found = self._forwarded(symbol, name, asker) or found
        if found:
            return found
        if namespace := resolver.namespaces.as_namespace(symbol):
            return self.member(namespace, name, asker)
        return self._through(symbol, name, asker)

    @recursive(())
    def _forwarded(self, symbol: SymbolId, name: str, asker: Unit) -> Meanings:
        """A member that a variant has from its enum, or a type from a companion or from what it points to."""
        if self._resolver.definition(symbol).kind == "variant":
            return self.member(self.holder(symbol), name, asker)
        unit = self._resolver.unit(symbol.path)
        suppliers = [each for member in unit.language.forwarding_members for each in self.own(symbol, member)]
        suppliers += unit.companions.get(symbol.ordinal, ())
        found = (self.member(self._resolver.values.of((each,)), name, asker) for each in suppliers)
        return next(filter(None, found), ())

    @recursive(())
    def _through(self, symbol: SymbolId, name: str, asker: Unit) -> Meanings:
        """A member of what an alias stands for, a variable holds or a property returns."""
        if self._resolver.definition(symbol).kind in TYPE_KINDS:
            return ()
        return self.member(self._resolver.values.stated(symbol), name, asker)

    @recursive(())
    def _inherited(self, symbol: SymbolId, name: str, skip: int) -> Meanings:
        """The first definition along the bases, with the assignments to that field on the way."""
        language = self._resolver.unit(symbol.path).language
        found: list[Meaning] = [] if skip else list(self.own(symbol, name))
        is_open = False
        if language.overloads or not any(isinstance(each, SymbolId) for each in found):
            for ancestor in self.lineage(symbol)[1:]:
                is_open = is_open or Outside in map(type, self.bases(ancestor))
                found += self.own(ancestor, name)
                if not language.overloads and any(isinstance(each, SymbolId) for each in found):
                    break
        if not found and (is_open or Outside in map(type, self.bases(symbol))):
            return (OUTSIDE,)
        return tuple(found)

    @recursive(())
    def own(self, symbol: SymbolId, name: str) -> tuple[SymbolId | Variable, ...]:
        """The members of that name that a type has itself, wherever they are written."""
        found: list[SymbolId | Variable] = []
        for part in self._parts(symbol):
            unit = self._resolver.unit(part.path)
            children = unit.children.get((part.ordinal, name), [])
            if unit.definitions[part.ordinal].kind in FUNCTION_KINDS:  # All else in it is local.
                children = [each for each in children if unit.definitions[each].kind == "method"]
            found += [SymbolId(part.path, each) for each in children]
        for unit in self._extending_files(symbol, name):
            found += self._attached(unit, name).get(symbol, ())
        return tuple(found)

    @recursive({})
    def _attached(self, unit: Unit, name: str) -> dict[Value | None, list[SymbolId | Variable]]:
        """The members of one name that a file adds to types from outside or by assignment, by type."""
        found: dict[Value | None, list[SymbolId | Variable]] = {}
        for ordinal in unit.ordinals.get(name, ()):
            if (scope := unit.placed(ordinal)).owner:
                found.setdefault(self._attached_to(unit, scope), []).append(SymbolId(unit.path, ordinal))
        for row in unit.rows(name, Role.FIELD):
            start = unit.binding(row).start
            receiver, scope = unit.sites.receiver(start), unit.scopes.at(start)
            if not receiver and scope.nature is Nature.VALUE and self._is_literal_holder(unit, scope):
                found.setdefault(SymbolId(unit.path, scope.ordinal), []).append(Variable(unit.path, row))
            elif (
                not receiver
                or scope.nature is Nature.TYPE
                or unit.text(*receiver) in unit.language.self_names
            ):
                found.setdefault(self.enclosing(unit, start), []).append(Variable(unit.path, row))
        return found

    def _is_literal_holder(self, unit: Unit, scope: Scope) -> bool:
        return unit.definitions[scope.ordinal].kind != "field"

    def _extending_files(self, symbol: SymbolId, name: str) -> Iterator[Unit]:
        resolver = self._resolver
        unit = resolver.unit(symbol.path)
        yield unit
        if unit.language.open_types:
            near = resolver.rules(unit).extenders(unit.path)
            naming = resolver.mentioning(resolver.definition(symbol).name) if near is None else near
            for path in sorted(resolver.defining(name).intersection(naming) - {symbol.path}):
                if (other := resolver.unit(path)).family == unit.family:
                    yield other

    @recursive(())
    def _parts(self, symbol: SymbolId) -> tuple[SymbolId, ...]:
        """The declarations that make up one type: partial, reopened or merged ones."""
        resolver = self._resolver
        unit, definition = resolver.unit(symbol.path), resolver.definition(symbol)
        if unit.language.global_names and unit.language.open_types:
            holder = resolver.namespaces.full_name(symbol).rpartition(".")[0]
            others = resolver.namespaces.by_namespace(unit.family, definition.name).get(holder, [])
        else:
            twins = unit.children.get((definition.parent, definition.name), [])
            merging = [each for each in twins if unit.definitions[each].kind in ("interface", "module")]
            others = [SymbolId(symbol.path, each) for each in merging]
        return tuple(dict.fromkeys((symbol, *others)))

    # The type around a place

    def of_scope(self, unit: Unit, scope: Scope) -> SymbolId | None:
        """The type that a scope is, or is attached to."""
        if not scope.owner and (subject := unit.implicit_subject(scope)):
            return self._owner(unit, subject, scope.start - 1)
        if scope.ordinal >= 0 and (scope.nature is Nature.TYPE or not scope.owner):
            return SymbolId(unit.path, scope.ordinal)
        return self._attached_to(unit, scope)

    def _attached_to(self, unit: Unit, scope: Scope) -> SymbolId | None:
        return self._owner(unit, scope.owner, self._outside_of(scope)) if scope.owner else None

    def _outside_of(self, scope: Scope) -> int:
        while scope.parent and scope.parent.owner == scope.owner:
            scope = scope.parent
        return scope.start - 1

    @recursive(None)
    def _owner(self, unit: Unit, span: Span, offset: int) -> SymbolId | None:
        return symbol_of(
            self._resolver.annotations.type_named(unit, unit.text(*span), offset, keep_variable=True)
        )

    def enclosing(self, unit: Unit, offset: int) -> SymbolId | None:
        """The type that `self` has at an offset."""
        function = None
        for scope in unit.scopes.at(offset).outwards():
            if scope.owner or scope.nature is Nature.TYPE or unit.implicit_subject(scope):
                return self.of_scope(unit, scope)
            if scope.ordinal < 0:
                continue
            definition = unit.definitions[scope.ordinal]
            if definition.kind == "method" and (holder := scope.parent) and holder.nature is not Nature.TYPE:
                has_outer_this = definition.signature.startswith("this.") or definition.signature.endswith(
                    "=>"
                )
                if unit.language.functions_construct and has_outer_this:
                    continue
                is_held = holder.nature in (Nature.VALUE, Nature.NAMESPACE)
                return self.of_scope(unit, holder) if is_held else None
            if scope.nature is Nature.FUNCTION and unit.language.functions_construct:
                function = function or SymbolId(unit.path, scope.ordinal)
        return function

    def holder(self, member: SymbolId) -> SymbolId | None:
        """The type that a definition is a member of."""
        unit = self._resolver.unit(member.path)
        scope, parent = unit.own_scopes[member.ordinal], unit.definitions[member.ordinal].parent
        if scope.owner:
            return self._attached_to(unit, unit.placed(member.ordinal))
        is_member = parent >= 0 and unit.own_scopes[parent].nature is Nature.TYPE
        return SymbolId(member.path, parent) if is_member else None

    # Bases

    @recursive(())
    def bases(self, symbol: SymbolId) -> tuple[Value, ...]:
        """The direct bases in the order written. One that cannot be found counts as outside."""
        resolver = self._resolver
        blocks = [(resolver.unit(part.path), part.ordinal) for part in self._parts(symbol)]
        scopes = [(unit, unit.placed(ordinal)) for unit, ordinal in blocks]
        scopes += [
            (unit, scope) for unit in self._extension_files(symbol) for scope in self._blocks(unit, symbol)
        ]
        found: list[Value] = []
        for unit, scope in scopes:
            for start, end in unit.base_spans(scope):
                base = self._base(unit, unit.text(start, end), scope.start - 1)
                if symbol_of(base) != symbol:
                    found.append(base if base and symbol_of(base) else OUTSIDE)
        return tuple(found)

    def _base(self, unit: Unit, text: str, offset: int) -> Value | None:
        """A call, such as of a mixin, stands for what it returns."""
        if text.endswith(")") and not unit.language.overloads:
            return self._resolver.inference.evaluate(unit, text, offset)
        return self._resolver.annotations.type_named(unit, text, offset)

    def _extension_files(self, symbol: SymbolId) -> list[Unit]:
        resolver = self._resolver
        unit = resolver.unit(symbol.path)
        if not unit.language.open_types or unit.language.structural:  # No base is declared from outside.
            return [unit]
        paths = sorted(resolver.mentioning(resolver.definition(symbol).name) | {symbol.path})
        return [resolver.unit(path) for path in paths if "extension" in resolver.snapshot.uses(path)]

    def _blocks(self, unit: Unit, symbol: SymbolId) -> list[Scope]:
        named = unit.extensions_naming(self._resolver.definition(symbol).name)
        return [scope for scope in named if self.of_scope(unit, scope) == symbol]

    @recursive(())
    def lineage(self, symbol: SymbolId) -> tuple[SymbolId, ...]:
        """The type, then its ancestors in the tree, in C3 order."""
        line = {symbol: None}
        bases = self._known_bases(symbol)
        while len(bases) == 1 and bases[0] not in line and len(line) < _MAX_ANCESTORS:
            line[bases[0]] = None
            bases = self._known_bases(bases[0])
        if len(bases) > 1:
            line.update(dict.fromkeys(_merged([*(list(self.lineage(base)) for base in bases), list(bases)])))
        return tuple(line)

    @recursive(())
    def _known_bases(self, symbol: SymbolId) -> tuple[SymbolId, ...]:
        return tuple(dict.fromkeys(filter(None, map(self._underlying, self.bases(symbol)))))

    def _underlying(self, base: Value) -> SymbolId | None:
        symbol = symbol_of(base)
        if symbol and self._resolver.definition(symbol).kind == "type":
            is_plain_alias = not self._resolver.unit(symbol.path).language.structural
            return (is_plain_alias and symbol_of(self._resolver.values.stated(symbol))) or symbol
        return symbol


def symbol_of(value: Value | None) -> SymbolId | None:
    if isinstance(value, Applied):
        return value.symbol
    return value if isinstance(value, SymbolId) else None


def _merged(lines: list[list[SymbolId]]) -> list[SymbolId]:
    """The C3 merge. Where the orders conflict, the first line wins."""
    stacks = [line[::-1] for line in lines if line]
    waiting = Counter(each for stack in stacks for each in stack[:-1])
    merged: dict[SymbolId, None] = {}
    while stacks:
        merged[next((stack[-1] for stack in stacks if not waiting[stack[-1]]), stacks[0][-1])] = None
        for stack in stacks:
            while stack and stack[-1] in merged:
                stack.pop()
                if stack:
                    waiting[stack[-1]] -= 1
        stacks = [stack for stack in stacks if stack]
    return list(merged)
