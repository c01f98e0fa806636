"""Read a file's explicit exports, such as `export default x` and `module.exports = x`."""

from lodemap.index.resolve.file.types import Meanings, SymbolId, Variable
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.program import Program
from lodemap.index.resolve.upcalls import ExpressionTypes, Later
from lodemap.parsers.modules import Module
from lodemap.parsers.uses import Role


class ExportStatements:
    def __init__(self, program: Program, expressions: Later[ExpressionTypes]) -> None:
        self._program = program
        self._expressions = expressions

    def replacement(self, module: Module) -> Meanings:
        """The value that a module exports in place of itself, as with `module.exports = ...`."""
        if len(module.files) != 1 or not (unit := self._program.parsed(module.files[0])):
            return ()
        exports = (self.exported(unit, name) for name in unit.language.module_values)
        anonymous = (
            each for name in unit.language.module_values for each in unit.children.get((-1, name), ())
        )
        functions = (
            SymbolId(unit.path, each) for each in anonymous if unit.definitions[each].kind == "function"
        )
        return next(filter(None, exports), ()) or tuple(functions)

    def exported(self, unit: Unit, name: str) -> Meanings:
        """What the file's last explicit export of `name` refers to."""
        for row in unit.rows(name, Role.EXPORT)[-1:]:
            binding = unit.binding(row)
            found = self._expressions().denoted(unit, binding.value_start, binding.value_end)
            if found or (-1, name) not in unit.children:
                return found or (Variable(unit.path, row),)
        return ()
