"""The stored form of imports and uses. Uses are byte offsets: the resolver reads names from the text."""

from array import array
from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import chain
from typing import NamedTuple

TYPE_KINDS = frozenset(
    {"class", "struct", "interface", "enum", "trait", "union", "object", "companion", "record", "protocol"}
)
DECLARATION = "declaration"
"""The kind of a prototype or an `extern`: it stands for the definition of the same full name."""
FUNCTION_KINDS = frozenset({"function", "method", "constructor", DECLARATION})
NAMESPACE_KINDS = frozenset({"module", "namespace"})
VALUE_KINDS = frozenset({"variable", "constant", "field", "property"})

WORD_BYTES = bytes(byte for byte in range(256) if byte > 127 or chr(byte).isalnum() or chr(byte) in "_$")

_WORD_SIZE = array("I").itemsize


class Role(IntEnum):
    """What a binding declares."""

    LOCAL = 0
    PARAMETER = 1
    FIELD = 2
    EXPORT = 3
    DEFINITION = 4
    OUTER = 5
    """The scope declares that the name is not its own, as with `global`."""
    NARROWED = 6
    """The name has a narrower type in the scope where that type is written."""
    ENTRY = 7
    """A key of an object literal whose value is a name, as in `return { save }`."""


class Source(IntEnum):
    """How a binding's value comes from its expression."""

    VALUE = 0
    ITERABLE = 1
    """The name is each element of the expression in turn."""
    WHOLE = 2
    """The name is the expression's member of the same name."""
    TUPLE = 3
    """The name is one of several that the expression is unpacked into, as in `a, b = expression`."""
    UNWRAPPED = 4
    """The name is what the expression holds, as in `Some(name)`."""
    ENTERED = 5
    """The name is what entering the expression gives, as in `with expression as name`."""


class KeyForm(IntEnum):
    """How a member is named where no dot comes before it."""

    PLAIN = 0
    """As in `Point{X: 1}`."""
    SHORTHAND = 1
    """As in `{x}`, which also names a variable."""
    MEMBER = 2
    """An ordinary use of a member whose receiver stands elsewhere, as in `getattr(point, "x")`."""


class Binding(NamedTuple):
    """A name, with the type and the expression that the source gives it. An absent range is (0, 0)."""

    start: int
    end: int
    role: int
    type_start: int
    type_end: int
    source: int
    value_start: int
    value_end: int


class Extent(NamedTuple):
    """Where a definition lies, where its name starts, and where the type that it is attached to is named."""

    start: int
    end: int
    name_start: int
    owner_start: int
    owner_end: int


class ImportFact(NamedTuple):
    """An `ImportClause` at its place in a file. Stored as a plain tuple."""

    module: str
    member: str
    alias: str
    line: int
    start: int
    end: int
    """`start` and `end` enclose the statement."""
    exported: bool
    """Whether it only passes the name on, without binding it here."""
    is_dependency: bool = True
    """False for one that only shortens names which other imports have loaded, as C++'s `using` does."""


def pack(rows: Iterable[Sequence[int]]) -> bytes:
    """Serialise rows of offsets. Grouping the bytes by significance halves their compressed size."""
    data = array("I", list(chain.from_iterable(rows))).tobytes()
    return b"".join([data[plane::_WORD_SIZE] for plane in range(_WORD_SIZE)])


def unpack(packed: bytes, width: int) -> list[Sequence[int]]:
    """The columns of the rows that `pack` was given."""
    data = bytearray(len(packed))
    count = len(packed) // _WORD_SIZE
    for plane in range(_WORD_SIZE):
        data[plane::_WORD_SIZE] = packed[plane * count : (plane + 1) * count]
    numbers = array("I", data)
    return [numbers[column::width] for column in range(width)]


def import_key(word: str) -> str:
    """The index key for the files that have `word` in an import."""
    return f"/{word}"
