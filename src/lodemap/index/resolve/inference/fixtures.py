"""Find the fixture that a test asks for by the name of a parameter, as in pytest."""

import re
from collections.abc import Iterator

from lodemap.index.resolve.file.occurrences import Site
from lodemap.index.resolve.file.types import Meaning, SymbolId
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.names.exports import Exports
from lodemap.index.resolve.program import Program
from lodemap.index.resolve.recursion import recursive
from lodemap.index.resolve.types.hierarchy import Hierarchy
from lodemap.index.resolve.types.members import Members
from lodemap.parsers.language import FixtureSyntax
from lodemap.parsers.modules import Module, join
from lodemap.parsers.uses import FUNCTION_KINDS, Role
from lodemap.workspace.paths import ancestors

_REACH = 200


def fixture_name(unit: Unit, ordinal: int) -> str:
    """The name by which tests ask for a definition; empty if it is no fixture."""
    syntax, definition = unit.language.fixtures, unit.definitions[ordinal]
    if not syntax or definition.kind not in FUNCTION_KINDS or definition.start_line == definition.name_line:
        return ""
    decorator = re.search(syntax.decorator, unit.before_name(ordinal))
    return (decorator["name"] or definition.name) if decorator else ""


class Fixtures:
    def __init__(self, program: Program, exports: Exports, hierarchy: Hierarchy, members: Members) -> None:
        self.memo = program.memo
        self._program = program
        self._exports = exports
        self._hierarchy = hierarchy
        self._members = members

    def named_at(self, unit: Unit, site: Site) -> SymbolId | None:
        """The fixture that a use asks for, if the use is a parameter or a string that requests one."""
        if not (syntax := unit.language.fixtures):
            return None
        if (row := unit.declared_at(site.start)) is not None:
            return self.of_parameter(unit, row)
        is_quoted = unit.source.endswith((b'"', b"'"), 0, site.start)
        if is_quoted and re.search(syntax.request, unit.text(max(site.start - _REACH, 0), site.start)):
            return next(self._visible(unit, syntax, site.name, site.start), None)
        return None

    def of_parameter(self, unit: Unit, row: int) -> SymbolId | None:
        syntax, binding = unit.language.fixtures, unit.binding(row)
        if not syntax or binding.role != Role.PARAMETER or binding.value_end:
            return None
        function, name = unit.scopes.at(binding.start).ordinal, unit.text(binding.start, binding.end)
        if function < 0 or name in unit.language.self_names:
            return None
        definition = unit.definitions[function]
        if not (re.fullmatch(syntax.tests, definition.name) or fixture_name(unit, function)):
            return None
        decorators = "".join(unit.before_name(each) for each in (function, definition.parent) if each >= 0)
        if any(name in re.findall(r"\w+", names) for names in re.findall(syntax.given, decorators)):
            return None
        # A fixture that asks for its own name gets the one that it overrides.
        asker = SymbolId(unit.path, function)
        return next(
            (each for each in self._visible(unit, syntax, name, binding.start) if each != asker), None
        )

    def _visible(self, unit: Unit, syntax: FixtureSyntax, name: str, offset: int) -> Iterator[SymbolId]:
        """The fixtures called `name`, nearest first: of the class, the file, its folders and plugins."""
        owner = self._hierarchy.enclosing(unit, offset)
        yield from self._among(self._members.member(owner, name, unit), name)
        for path in self._suppliers(unit, syntax):
            yield from self._in_file(self._program.unit(path), name)

    def _among(self, meanings: tuple[Meaning, ...], name: str) -> tuple[SymbolId, ...]:
        symbols = (each for each in reversed(meanings) if isinstance(each, SymbolId))
        return tuple(
            each for each in symbols if fixture_name(self._program.unit(each.path), each.ordinal) == name
        )

    @recursive(())
    def _in_file(self, unit: Unit, name: str) -> tuple[SymbolId, ...]:
        """The fixtures called `name` that a file defines or imports."""
        own = self._defined(unit).get(name)
        return (
            (own,) if own else self._among(self._exports.declared_in(Module((unit.path,)), name, False), name)
        )

    @recursive({})
    def _defined(self, unit: Unit) -> dict[str, SymbolId]:
        top = (ordinal for ordinal, each in enumerate(unit.definitions) if each.parent < 0)
        return {name: SymbolId(unit.path, each) for each in top if (name := fixture_name(unit, each))}

    @recursive(())
    def _suppliers(self, unit: Unit, syntax: FixtureSyntax) -> tuple[str, ...]:
        """The files whose fixtures the tests of a file can ask for."""
        paths = (
            join(folder, name) for folder in ancestors(unit.path) for name in unit.language.fixture_files
        )
        units = [unit, *filter(None, map(self._program.parsed, paths))]
        plugins = (path for each in units for path in self._plugins(each, syntax))
        return tuple(dict.fromkeys((*(each.path for each in units), *filter(self._program.parsed, plugins))))

    def _plugins(self, unit: Unit, syntax: FixtureSyntax) -> Iterator[str]:
        for binding in map(unit.binding, unit.rows(syntax.plugins, Role.DEFINITION)):
            for name in re.findall(
                r"""["']([\w.]+)["']""", unit.text(binding.value_start, binding.value_end)
            ):
                module = self._program.rules(unit).locate(unit.path, name)
                yield from module.files if module else ()
