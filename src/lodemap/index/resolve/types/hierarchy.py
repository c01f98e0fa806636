"""The type hierarchy: which type encloses a place in the code, and the bases and ancestors of a type."""

from collections import Counter

from lodemap.index.resolve.file.scopes import Scope, ScopeKind
from lodemap.index.resolve.file.tables import Span
from lodemap.index.resolve.file.types import External, SymbolId, Value, symbol_of
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.names.namespaces import Namespaces
from lodemap.index.resolve.program import Program
from lodemap.index.resolve.recursion import recursive
from lodemap.index.resolve.upcalls import BindingTypes, ExpressionTypes, Later, TypeNames

_MAX_ANCESTORS = 50


class Hierarchy:
    def __init__(
        self,
        program: Program,
        namespaces: Namespaces,
        annotations: Later[TypeNames],
        values: Later[BindingTypes],
        expressions: Later[ExpressionTypes],
    ) -> None:
        self.memo = program.memo
        self._program = program
        self._namespaces = namespaces
        self._annotations = annotations
        self._values = values
        self._expressions = expressions

    @recursive(())
    def declarations(self, symbol: SymbolId) -> tuple[SymbolId, ...]:
        """All the declarations of one type, which may be partial, reopened or merged."""
        unit, definition = self._program.unit(symbol.path), self._program.definition(symbol)
        if unit.language.global_names and unit.language.open_types:
            container = self._namespaces.full_name(symbol).rpartition(".")[0]
            others = self._namespaces.by_namespace(unit.family, definition.name).get(container, [])
        else:
            twins = unit.children.get((definition.parent, definition.name), [])
            merging = [each for each in twins if unit.definitions[each].kind in ("interface", "module")]
            others = [SymbolId(symbol.path, each) for each in merging]
        return tuple(dict.fromkeys((symbol, *others)))

    def of_scope(self, unit: Unit, scope: Scope) -> SymbolId | None:
        """The type that a scope defines, or that it adds members to."""
        if not scope.owner and (subject := unit.implicit_subject(scope)):
            return self._owner(unit, subject, scope.start - 1)
        if scope.ordinal >= 0 and (scope.kind is ScopeKind.TYPE or not scope.owner):
            return SymbolId(unit.path, scope.ordinal)
        return self.attached_to(unit, scope)

    def attached_to(self, unit: Unit, scope: Scope) -> SymbolId | None:
        """The type that a method or an extension block outside the type's body belongs to."""
        return self._owner(unit, scope.owner, self._outside_of(scope)) if scope.owner else None

    def _outside_of(self, scope: Scope) -> int:
        while scope.parent and scope.parent.owner == scope.owner:
            scope = scope.parent
        return scope.start - 1

    @recursive(None)
    def _owner(self, unit: Unit, span: Span, offset: int) -> SymbolId | None:
        return symbol_of(self._annotations().type_named(unit, unit.text(*span), offset, keep_variable=True))

    def enclosing(self, unit: Unit, offset: int) -> SymbolId | None:
        """The type that `self` has at an offset."""
        function = None
        for scope in unit.scopes.at(offset).outwards():
            if scope.owner or scope.kind is ScopeKind.TYPE or unit.implicit_subject(scope):
                return self.of_scope(unit, scope)
            if scope.ordinal < 0:
                continue
            definition = unit.definitions[scope.ordinal]
            if (
                definition.kind == "method"
                and (container := scope.parent)
                and container.kind is not ScopeKind.TYPE
            ):
                has_outer_this = definition.signature.startswith("this.") or definition.signature.endswith(
                    "=>"
                )
                if unit.language.functions_construct and has_outer_this:
                    continue
                is_held = container.kind in (ScopeKind.VALUE, ScopeKind.NAMESPACE)
                return self.of_scope(unit, container) if is_held else None
            if scope.kind is ScopeKind.FUNCTION and unit.language.functions_construct:
                function = function or SymbolId(unit.path, scope.ordinal)
        return function

    def declaring_type(self, member: SymbolId) -> SymbolId | None:
        """The type that a definition is a member of."""
        unit = self._program.unit(member.path)
        scope, parent = unit.own_scopes[member.ordinal], unit.definitions[member.ordinal].parent
        if scope.owner:
            return self.attached_to(unit, unit.placed(member.ordinal))
        is_member = parent >= 0 and unit.own_scopes[parent].kind is ScopeKind.TYPE
        return SymbolId(member.path, parent) if is_member else None

    @recursive(())
    def bases(self, symbol: SymbolId) -> tuple[Value, ...]:
        """The direct bases in source order. A base that cannot be found in the tree is `External`."""
        blocks = [(self._program.unit(part.path), part.ordinal) for part in self.declarations(symbol)]
        scopes = [(unit, unit.placed(ordinal)) for unit, ordinal in blocks]
        scopes += [
            (unit, scope) for unit in self._extension_files(symbol) for scope in self._blocks(unit, symbol)
        ]
        found: list[Value] = []
        for unit, scope in scopes:
            for start, end in unit.base_spans(scope):
                base = self._base(unit, unit.text(start, end), scope.start - 1)
                if symbol_of(base) != symbol:
                    name = base.name if isinstance(base, External) else ""
                    found.append(base if base and symbol_of(base) else External(name=name))
        return tuple(found)

    def _base(self, unit: Unit, text: str, offset: int) -> Value | None:
        """Resolve the text of a base. If it is a call, such as of a mixin, the base is what it returns."""
        if text.endswith(")") and not unit.language.overloads:
            return self._expressions().evaluate(unit, text, offset)
        return self._annotations().type_named(unit, text, offset)

    def _extension_files(self, symbol: SymbolId) -> list[Unit]:
        unit = self._program.unit(symbol.path)
        # In these languages, no other file can give a type a base.
        if not unit.language.open_types or unit.language.structural:
            return [unit]
        paths = sorted(self._program.mentioning(self._program.definition(symbol).name) | {symbol.path})
        return [
            self._program.unit(path) for path in paths if "extension" in self._program.snapshot.uses(path)
        ]

    def _blocks(self, unit: Unit, symbol: SymbolId) -> list[Scope]:
        named = unit.extensions_naming(self._program.definition(symbol).name)
        return [scope for scope in named if self.of_scope(unit, scope) == symbol]

    @recursive(())
    def linearization(self, symbol: SymbolId) -> tuple[SymbolId, ...]:
        """The type, then its ancestors in the tree, in method resolution order (C3)."""
        line = {symbol: None}
        bases = self._known_bases(symbol)
        while len(bases) == 1 and bases[0] not in line and len(line) < _MAX_ANCESTORS:
            line[bases[0]] = None
            bases = self._known_bases(bases[0])
        if len(bases) > 1:
            line.update(
                dict.fromkeys(_merged([*(list(self.linearization(base)) for base in bases), list(bases)]))
            )
        return tuple(line)

    @recursive(())
    def _known_bases(self, symbol: SymbolId) -> tuple[SymbolId, ...]:
        return tuple(dict.fromkeys(filter(None, map(self._underlying, self.bases(symbol)))))

    def _underlying(self, base: Value) -> SymbolId | None:
        symbol = symbol_of(base)
        if symbol and self._program.definition(symbol).kind == "type":
            is_plain_alias = not self._program.unit(symbol.path).language.structural
            return (is_plain_alias and symbol_of(self._values().stated(symbol))) or symbol
        return symbol


def _merged(lines: list[list[SymbolId]]) -> list[SymbolId]:
    """The merge step of C3 linearization. Where the orders conflict, the first list wins."""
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
