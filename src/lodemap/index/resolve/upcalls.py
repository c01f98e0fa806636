"""The only questions that a lower part of the resolver may ask of a higher one.

Resolution is recursive by nature: `a.b` needs the type of `a`, and that type is itself a name to look up.
Each protocol here is one such step upwards. `resolver.py` says which part answers it.
"""

from collections.abc import Callable
from typing import Protocol

from lodemap.index.resolve.file.occurrences import Site
from lodemap.index.resolve.file.scopes import Scope
from lodemap.index.resolve.file.types import Meanings, SymbolId, Value
from lodemap.index.resolve.file.unit import Unit
from lodemap.parsers.uses import ImportFact

type Later[T] = Callable[[], T]
"""A function that returns a higher part, which does not exist yet when the lower one is built."""


class ScopeLookup(Protocol):
    """An import may start from a name that is in scope, as Rust's `use Colour::*` does."""

    def lookup(self, unit: Unit, name: str, offset: int, *, skip_variables: bool = False) -> Meanings: ...


class GeneratedModules(Protocol):
    def imported(self, unit: Unit, fact: ImportFact) -> Meanings:
        """What an import binds from a module that a framework generates; nothing for any other module."""


class ScopeTypes(Protocol):
    """A bare name in a method may be a member of the type that the method belongs to."""

    def of_scope(self, unit: Unit, scope: Scope) -> SymbolId | None: ...


class MemberLookup(Protocol):
    """An imported or inherited name is a member of a module, a namespace or a type."""

    def member(self, container: Value | None, name: str, user: Unit) -> Meanings: ...


class TypeNames(Protocol):
    """The bases of a type are written as type names, which must be resolved in turn."""

    def type_named(
        self, unit: Unit, text: str, offset: int, *, keep_variable: bool = False
    ) -> Value | None: ...


class BindingTypes(Protocol):
    """A name on the way may be an alias or a variable, and the lookup continues in what it stands for."""

    def of(self, meanings: Meanings) -> Value | None: ...

    def stated(self, symbol: SymbolId) -> Value | None: ...


class ExpressionTypes(Protocol):
    """An export, a base class, an argument or an initial value may be any expression."""

    def evaluate(self, unit: Unit, text: str, offset: int) -> Value | None: ...

    def denoted(self, unit: Unit, start: int, end: int) -> Meanings: ...


class CallbackTypes(Protocol):
    """An untyped parameter of an anonymous function takes its type from the call that it is passed to."""

    def parameter(self, unit: Unit, row: int) -> Value | None: ...

    def implicit(self, unit: Unit, offset: int) -> Value | None: ...


class UseTargets(Protocol):
    """What one use means may depend on another, as a key does on the call that its literal is passed to."""

    def targets(self, unit: Unit, site: Site) -> list[SymbolId] | None: ...

    def constructor(self, symbol: SymbolId) -> SymbolId | None: ...
