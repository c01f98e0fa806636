"""The results of resolution: what a name can refer to, and what type an expression can have."""

from dataclasses import dataclass, field
from typing import NamedTuple

from lodemap.parsers.language import Accessor
from lodemap.parsers.modules import Module


class SymbolId(NamedTuple):
    """A definition, by its file and its index there. A type also stands for its instances."""

    path: str
    ordinal: int


@dataclass(frozen=True, slots=True)
class Variable:
    """A binding that is not a definition: a local, a parameter, or a field that is only assigned."""

    path: str
    row: int


@dataclass(frozen=True, slots=True)
class Generated:
    """A method of `owner` that has no source of its own. A call of it is a use of any `source`."""

    owner: SymbolId
    source: SymbolId | None
    accessor: Accessor


@dataclass(frozen=True, slots=True)
class Namespace:
    """A prefix of qualified names. `readings` lists what a relative prefix may mean, innermost first."""

    family: str
    readings: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class External:
    """A value or type from outside the tree. For a container, `parts` has the types of its elements."""

    parts: tuple[Value | None, ...] = ()
    is_tuple: bool = False
    name: str = field(default="", compare=False)
    """The last part of the name of its type, if that is known; `[]` for an array."""


@dataclass(frozen=True, slots=True)
class Applied:
    """A generic type of the tree with its type arguments."""

    symbol: SymbolId
    arguments: tuple[Value | None, ...]


@dataclass(frozen=True, slots=True)
class Signature:
    """A function known only by its type."""

    parameters: tuple[Value | None, ...]
    result: Value | None


@dataclass(frozen=True, slots=True)
class Super:
    """The value of `super` inside a type. Member lookup starts at the type's first base."""

    symbol: SymbolId


@dataclass(frozen=True, slots=True)
class Either:
    """A union or an intersection: a member may come from any of the choices."""

    choices: tuple[Value, ...]


@dataclass(frozen=True, slots=True)
class ObjectLiteral:
    """The object that a range of a file builds. Its members are the methods and entries in that range."""

    path: str
    start: int
    end: int
    is_open: bool
    """Whether it may also have members from elsewhere, as with `...other`."""


type Value = SymbolId | Module | Namespace | External | Applied | Signature | Super | Either | ObjectLiteral
type Meaning = SymbolId | Variable | Generated | Module | Namespace | External
type Meanings = tuple[Meaning, ...]
"""The bindings of a name in the innermost scope that has any, best first. Empty if the name is unknown."""

EXTERNAL = External()


def symbol_of(value: Value | None) -> SymbolId | None:
    """The definition behind a value, without any type arguments."""
    if isinstance(value, Applied):
        return value.symbol
    return value if isinstance(value, SymbolId) else None
