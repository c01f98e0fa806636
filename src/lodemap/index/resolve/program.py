"""The indexed files as the resolver reads them. Nothing here resolves a name."""

from functools import cache
from importlib import import_module

from lodemap.index.resolve.file.types import Meaning, Meanings, SymbolId, Variable
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.recursion import Memo
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.facts import Definition
from lodemap.parsers.modules import ModuleRules
from lodemap.parsers.registry import declarations, has_parser
from lodemap.parsers.uses import FUNCTION_KINDS, NAMESPACE_KINDS, TYPE_KINDS, Binding

_UNCALLABLE = NAMESPACE_KINDS | {"field", "constant"}


def rules_of(snapshot: Snapshot, language: str) -> ModuleRules:
    """The module rules of a language. Languages with the same rules folder share one instance."""
    folder = declarations()[language].rules
    if (ModuleRules, folder) not in snapshot.memo:
        rules = import_module(f"lodemap.parsers.languages.{folder}.rules").Rules if folder else ModuleRules
        snapshot.memo[ModuleRules, folder] = rules(snapshot)
    found: ModuleRules = snapshot.memo[ModuleRules, folder]
    return found


class Program:
    """Cached access to files, definitions and module rules, shared by every layer of the resolver."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.memo = Memo()
        self.unit = cache(self._unit)
        self.defined = cache(self._defined)
        self.defining = cache(lambda name: frozenset(symbol.path for symbol in self.defined(name)))
        self.mentioning = cache(lambda name: frozenset(snapshot.mentioning(name)))

    def _unit(self, path: str) -> Unit:
        return self.snapshot.kept(
            path, "unit", lambda file: (Unit(self.snapshot, path, file.language), file.size)
        )

    def _defined(self, name: str) -> list[SymbolId]:
        return [SymbolId(*symbol) for symbol in self.snapshot.defined(name)]

    def parsed(self, path: str) -> Unit | None:
        """The tables of a file, or None if its language has no parser."""
        file = self.snapshot.file(path)
        return self.unit(path) if file and has_parser(file.language) else None

    def definition(self, symbol: SymbolId) -> Definition:
        return self.snapshot.definitions(symbol.path)[symbol.ordinal]

    def rules(self, unit: Unit) -> ModuleRules:
        return rules_of(self.snapshot, unit.language.name)

    def rules_for(self, language: str) -> ModuleRules:
        return rules_of(self.snapshot, language)

    def visible(self, unit: Unit, meanings: Meanings) -> Meanings:
        """Leave out the definitions that are private, or hidden by a nearer one, for the code in a file."""
        found = {each: (each.path, self.definition(each)) for each in meanings if isinstance(each, SymbolId)}
        kept = self.rules(unit).visible(unit.path, list(found.values()))
        return tuple(each for each in meanings if not isinstance(each, SymbolId) or found[each] in kept)

    def arity(self, function: SymbolId) -> int:
        """The number of a function's parameters, without its receiver."""
        return len(self.unit(function.path).value_parameters(function.ordinal))

    def binding(self, meaning: Meaning) -> tuple[Unit, Binding] | None:
        """The declaration that gives a symbol or a variable its type and value, and the file that has it."""
        if not isinstance(meaning, SymbolId | Variable):
            return None
        unit = self.unit(meaning.path)
        row = meaning.row if isinstance(meaning, Variable) else unit.binding_of(meaning.ordinal)
        return None if row is None else (unit, unit.binding(row))

    def for_use(self, unit: Unit, meanings: Meanings, is_call: bool) -> Meanings:
        """Narrow the meanings of a name by whether it is called.

        In some languages a function may share its name with a field or a module. A call then means the
        function, and any other use means the field or the module.
        """
        if not unit.language.functions_apart:
            return meanings
        definition = self.definition
        kinds = [definition(each).kind if isinstance(each, SymbolId) else "" for each in meanings]
        pairs = list(zip(meanings, kinds, strict=True))
        if not is_call:
            return tuple(each for each, kind in pairs if kind not in FUNCTION_KINDS) or meanings
        callables = tuple(each for each, kind in pairs if kind in FUNCTION_KINDS or kind in TYPE_KINDS)
        return callables or tuple(each for each, kind in pairs if kind not in _UNCALLABLE)
