"""Resolve the key of a literal, or a named argument of a constructor, to the field that it sets."""

import re

from lodemap.index.resolve.file.calls import call_around, parameter_type
from lodemap.index.resolve.file.occurrences import Site
from lodemap.index.resolve.file.types import Either, SymbolId, Value, Variable, symbol_of
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.inference.aliases import Aliases
from lodemap.index.resolve.inference.expressions import Expressions
from lodemap.index.resolve.inference.values import Values
from lodemap.index.resolve.program import Program
from lodemap.index.resolve.recursion import recursive
from lodemap.index.resolve.types.annotations import Annotations
from lodemap.index.resolve.types.hierarchy import Hierarchy
from lodemap.index.resolve.types.members import Members
from lodemap.index.resolve.upcalls import Later, UseTargets
from lodemap.parsers.uses import FUNCTION_KINDS

_KEY_BEFORE = re.compile(rb"(?<![\w$])([\w$]++)(?:\s*:\s*|=\{)\Z")
_ASSERTION = re.compile(rb"\s+(?:as|satisfies)\s+(?!const\b)([\w$.]+(?:<[^;(\n]*>)?(?:\[\])?)")


class Keys:
    def __init__(
        self,
        program: Program,
        hierarchy: Hierarchy,
        members: Members,
        annotations: Annotations,
        values: Values,
        expressions: Expressions,
        aliases: Aliases,
        uses: Later[UseTargets],
    ) -> None:
        self.memo = program.memo
        self._program = program
        self._hierarchy = hierarchy
        self._members = members
        self._annotations = annotations
        self._values = values
        self._expressions = expressions
        self._aliases = aliases
        self._uses = uses

    def fields(self, unit: Unit, site: Site) -> list[SymbolId]:
        """The members that a key names. There are none if the type that it belongs to is not known."""
        if not site.key_of:
            return []
        # Most keys of literals name no field at all, and their context is slow to read.
        if unit.source.startswith(b"{", site.key_of[0]) and not self._program.defined(site.name):
            return []
        found = self._members.member(self._owner(unit, *site.key_of), site.name, unit)
        symbols = self._aliases.symbols(self._program.for_use(unit, found, False))
        return [each for each in symbols if unit.language.functions_construct or self._can_be_set(each)]

    @recursive(None)
    def implied(self, unit: Unit, dot: int) -> Value | None:
        """The type that is left out before a dot, as in Swift's `return .open` and `show(mode: .dark)`."""
        if unit.spans("result", dot, dot + 1):
            return self._result(unit, dot)
        label = _KEY_BEFORE.search(unit.source, max(dot - 100, 0), dot)
        call = call_around(unit, label.start() if label else dot)
        callees = self._uses().targets(unit, call[0]) if call else None
        if not call or not callees or len(callees) > 1:
            return None
        callee = self._uses().constructor(callees[0]) or callees[0]
        name = label[1].decode() if label else ""
        if self._program.definition(callee).kind not in FUNCTION_KINDS:
            return self._values.of(self._members.member(callee, name, unit)) if name else None
        own = self._program.unit(callee.path)
        labelled = re.compile(rf"[(,]\s*{re.escape(name or '_')}(?:\s+\w+)?\Z")
        for place, row in enumerate(own.value_parameters(callee.ordinal)):
            end = own.binding(row).end
            if labelled.search(own.text(max(end - 100, 0), end)) and (name or place == call[1]):
                return self._values.of((Variable(own.path, row),))
        return None

    def _can_be_set(self, member: SymbolId) -> bool:
        """Of methods, only the elements of an annotation type are set by name."""
        if self._program.definition(member).kind not in FUNCTION_KINDS:
            return True
        owner = self._hierarchy.declaring_type(member)
        return owner is not None and self._program.definition(owner).kind == "interface"

    @recursive(None)
    def _owner(self, unit: Unit, start: int, end: int) -> Value | None:
        if unit.source.startswith(b"{", start):
            return self._expected(unit, start, end)
        value = self._expressions.evaluate(unit, unit.text(start, end), start)
        symbol = symbol_of(value)
        if not symbol or self._program.definition(symbol).kind not in FUNCTION_KINDS:
            return value
        # The attributes of an element are the keys of its component's first argument.
        return self._parameter(symbol, 0) if unit.language.functions_construct else None

    @recursive(None)
    def _expected(self, unit: Unit, start: int, end: int) -> Value | None:
        """The type that the code around a literal asks for."""
        if asserted := _ASSERTION.match(unit.source, end):
            return self._annotations.type_named(unit, unit.text(*asserted.span(1)), end)
        holder = next(unit.bindings_around(start), None)
        if holder and holder.value_start == start and holder.type_end:
            return self._annotations.type_named(unit, unit.text(holder.type_start, holder.type_end), start)
        if unit.spans("result", start, start + 1):
            return self._result(unit, start)
        if key := _KEY_BEFORE.search(unit.source, max(start - 100, 0), start):
            outer = (each for site in unit.sites.between(*key.span(1)) for each in self.fields(unit, site))
            return self._values.of(tuple(outer))
        if array := unit.array_around(start):
            return self._values.element(self._expected(unit, *array))
        return self._argument(unit, start)

    def _result(self, unit: Unit, offset: int) -> Value | None:
        function = unit.function_of(unit.scopes.at(offset))
        symbol = SymbolId(unit.path, function.ordinal)
        found = self._program.binding(symbol) if function.ordinal >= 0 else None
        return self._values.stated(symbol) if found and found[1].type_end else None

    def _argument(self, unit: Unit, offset: int) -> Value | None:
        if not (call := call_around(unit, offset)):
            return None
        site, place = call
        callees = (self._uses().constructor(each) or each for each in self._uses().targets(unit, site) or ())
        types = tuple(dict.fromkeys(filter(None, (self._parameter(each, place) for each in callees))))
        return Either(types) if len(types) > 1 else next(iter(types), None)

    @recursive(None)
    def _parameter(self, function: SymbolId, place: int) -> Value | None:
        unit = self._program.unit(function.path)
        is_function = unit.definitions[function.ordinal].kind in FUNCTION_KINDS
        stated = parameter_type(unit, function.ordinal, place) if is_function else None
        return self._annotations.type_named(unit, *stated) if stated else None
