"""Infer the types of parameters: from the call that a function is passed to, or from a test's fixtures."""

from lodemap.index.resolve.file.calls import call_around, call_before
from lodemap.index.resolve.file.scopes import Scope, ScopeKind
from lodemap.index.resolve.file.types import External, Signature, SymbolId, Value, symbol_of
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.inference.fixtures import Fixtures
from lodemap.index.resolve.inference.uses import Uses
from lodemap.index.resolve.inference.values import Values
from lodemap.index.resolve.program import Program
from lodemap.index.resolve.types.annotations import Annotations


class Callbacks:
    def __init__(
        self, program: Program, annotations: Annotations, values: Values, fixtures: Fixtures, uses: Uses
    ) -> None:
        self._program = program
        self._annotations = annotations
        self._values = values
        self._fixtures = fixtures
        self._uses = uses

    def parameter(self, unit: Unit, row: int) -> Value | None:
        """The type of the parameter that a row binds, if its function is a test or an argument of a call."""
        if fixture := self._fixtures.of_parameter(unit, row):
            return self._values.yielded(fixture)
        function = unit.scopes.at(unit.binding(row).start)
        rows = unit.parameters(function)
        return self._passed(unit, function, rows.index(row)) if row in rows else None

    def implicit(self, unit: Unit, offset: int) -> Value | None:
        """The type of `it` or `$0` at an offset: the first parameter of the block that declares none."""
        blocks = (each for each in unit.scopes.at(offset).outwards() if each.kind is ScopeKind.FUNCTION)
        block = next((each for each in blocks if not unit.parameters(each)), None)
        return self._passed(unit, block, 0) if block else None

    def _passed(self, unit: Unit, function: Scope, place: int) -> Value | None:
        """What a call passes to the parameter at a place, of a function that is one of its arguments."""
        if function.ordinal >= 0:
            return None
        if site := call_before(unit, function.start):
            argument = -1
        elif call := call_around(unit, function.start):
            site, argument = call
        else:
            return None
        if site.receiver and site.name in unit.language.element_callbacks and place == 0:
            receiver = self._uses.receiver(unit, site)
            if isinstance(receiver, External):
                return self._values.element(receiver)
        callees = self._uses.targets(unit, site) or ()
        if (
            site.receiver
            and site.name in unit.language.result_callbacks
            and not (callees or place or argument > 0)
        ):
            return self._uses.receiver(unit, site)
        for callee in callees:
            expected = self._expected(self._uses.constructor(callee) or callee, argument)
            if expected and place < len(expected.parameters):
                return expected.parameters[place]
        return None

    def _expected(self, callee: SymbolId, argument: int) -> Signature | None:
        unit = self._program.unit(callee.path)
        for row in unit.value_parameters(callee.ordinal)[argument:][:1]:
            binding = unit.binding(row)
            text = unit.text(binding.type_start, binding.type_end)
            expected = self._annotations.type_named(unit, text, binding.type_start)
            if alias := symbol_of(expected):
                expected = self._values.stated(alias)
            return expected if isinstance(expected, Signature) else None
        return None
