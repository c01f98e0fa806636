"""What a name can stand for, and what an expression can hold."""

from dataclasses import dataclass, field
from typing import NamedTuple

from lodemap.parsers.modules import Module


class SymbolId(NamedTuple):
    """A definition. As a value, a type also stands for its instances: both have the same members."""

    path: str
    ordinal: int


@dataclass(frozen=True, slots=True)
class Variable:
    """A binding that is not a definition: a local, a parameter, or a field that is only assigned."""

    path: str
    row: int


@dataclass(frozen=True, slots=True)
class Namespace:
    """A dotted prefix of full names. A relative name gives several readings, the innermost first."""

    family: str
    readings: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Outside:
    """Known not to be in the tree. A container keeps the types of what it holds."""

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
class Above:
    """What `super` means inside a type."""

    symbol: SymbolId


@dataclass(frozen=True, slots=True)
class Either:
    """A union or an intersection: a member may come from any of the choices."""

    choices: tuple[Value, ...]


type Value = SymbolId | Module | Namespace | Outside | Applied | Signature | Above | Either
type Meaning = SymbolId | Variable | Module | Namespace | Outside
type Meanings = tuple[Meaning, ...]
"""All that a name is bound to in the scope that wins, best first. Empty when nothing is known."""

OUTSIDE = Outside()
