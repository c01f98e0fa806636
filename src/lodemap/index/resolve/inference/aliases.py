"""Find the definitions behind a name that only hands another on: an entry, a wrapper or part of a pattern."""

from lodemap.index.resolve.file.objects import passed_on
from lodemap.index.resolve.file.types import Meanings, SymbolId, Variable
from lodemap.index.resolve.inference.expressions import Expressions
from lodemap.index.resolve.program import Program
from lodemap.index.resolve.recursion import recursive
from lodemap.index.resolve.types.members import Members
from lodemap.index.resolve.upcalls import Later, UseTargets
from lodemap.parsers.uses import VALUE_KINDS, Role, Source


class Aliases:
    def __init__(
        self, program: Program, members: Members, expressions: Expressions, uses: Later[UseTargets]
    ) -> None:
        self.memo = program.memo
        self._program = program
        self._members = members
        self._expressions = expressions
        self._uses = uses

    def symbols(self, meanings: Meanings, *, values: bool = True) -> list[SymbolId]:
        """The definitions among some meanings, then those behind them.

        Without `values`, no field or variable counts as being behind a name, since the name holds a copy.
        """
        found = [each for each in meanings if isinstance(each, SymbolId)]
        for each in meanings:
            if isinstance(each, SymbolId | Variable) and self._program.unit(each.path).language.wrappers:
                found += [one for one in self._behind(each) if values or not self._is_value(one)]
        return list(dict.fromkeys(found))

    def _is_value(self, symbol: SymbolId) -> bool:
        return self._program.definition(symbol).kind in VALUE_KINDS

    @recursive(())
    def _behind(self, meaning: SymbolId | Variable) -> tuple[SymbolId, ...]:
        found = (
            self._program.binding(meaning)
            if isinstance(meaning, Variable) or self._is_value(meaning)
            else None
        )
        if not found:
            return ()
        unit, binding = found
        if binding.source == Source.WHOLE:
            text = unit.text(binding.value_start, binding.value_end)
            whole = self._expressions.evaluate(unit, text, binding.value_start)
            return tuple(self.symbols(self._members.member(whole, unit.member_taken(binding), unit)))
        site = passed_on(unit, binding)
        targets = self._uses().targets(unit, site) if site else None
        # A call that is given a constant, as in `export default create(OPTIONS)`, wraps no function.
        return tuple(
            each for each in targets or () if binding.role == Role.ENTRY or self._may_be_called(each)
        )

    def _may_be_called(self, symbol: SymbolId) -> bool:
        found = self._program.binding(symbol) if self._is_value(symbol) else None
        return not found or passed_on(*found) is not None
