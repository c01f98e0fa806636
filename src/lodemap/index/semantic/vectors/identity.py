"""Identify a model by its vectors for fixed probe texts, since the model behind a name can change."""

import functools
import hashlib
from types import CellType, CodeType, FunctionType, MethodType
from typing import Any, NamedTuple

import numpy as np

from lodemap.index.semantic.vectors.model import Model, Vectors

# Part of the stored format: with other probes, no model would find its vectors again.
PROBES = (
    "def parse(path):\n    return json.loads(open(path).read())",
    "Where does the server check a user's password?",
    "SELECT count(*) FROM orders WHERE total > 100; -- größe 数量",
)
_SAME = 0.995
"""The cosine above which two vectors count as one: services and processors differ in the last digits."""
_DEPTH = 6


class Identity(NamedTuple):
    name: str
    probes: Vectors

    def matches(self, other: Identity) -> bool:
        return (
            self.name == other.name
            and self.probes.shape == other.probes.shape
            and bool(_alike(self.probes, other.probes).all())
        )


def identify(model: Model) -> Identity:
    """Identify a model by its name and its probe vectors.

    If it has no name and the vectors are zero or alike, a hash of its code and data serves as the name.
    """
    before = None if model.name else _parts(model.embedder, _DEPTH)
    probes = _probe(model)
    is_revealed = probes.any(axis=1).all() and not _alike(probes, np.roll(probes, 1, axis=0)).any()
    if model.name or is_revealed:
        return Identity(model.name, probes)
    make_up = _unchanged(before, _parts(model.embedder, _DEPTH))
    return Identity(hashlib.sha256(ascii(make_up).encode()).hexdigest()[:16], probes)


def is_still(model: Model, known: Identity) -> bool:
    return known.matches(known._replace(probes=_probe(model)))


def _probe(model: Model) -> Vectors:
    starts = range(0, len(PROBES), model.batch_size)
    return np.concatenate([model.passages(list(PROBES[at : at + model.batch_size])) for at in starts])


def _alike(these: Vectors, those: Vectors) -> Any:
    return ((these - those) ** 2).sum(axis=1) < 2 * (1 - _SAME)


def _unchanged(before: Any, after: Any) -> Any:
    """Keep only the parts that a call left unchanged, which drops counters and logs."""
    if isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        return list(map(_unchanged, before, after, strict=False))
    return before if before == after else None


def _parts(value: Any, depth: int) -> Any:
    """Code, and the plain data that it holds, as nested lists."""
    if isinstance(value, str | bytes | int | float | None):
        return value
    if isinstance(value, set | frozenset):
        return sorted(ascii(_parts(item, depth - 1)) for item in value)
    return [_parts(member, depth - 1) for member in _members(value)] if depth > 0 else None


def _members(value: Any) -> list[Any]:
    match value:
        case list() | tuple():
            return list(value)
        case dict():
            return [*value, *value.values()]
        case CodeType():
            return [value.co_code, *value.co_names, *value.co_consts]
        case FunctionType():
            used = [value.__globals__.get(name) for name in _names_in(value.__code__)]
            return [
                value.__code__,
                value.__defaults__,
                value.__kwdefaults__,
                *(value.__closure__ or ()),
                *used,
            ]
        case CellType():
            return [] if value == CellType() else [value.cell_contents]
        case MethodType():
            return [value.__func__, value.__self__]
        case functools.partial():
            return [value.func, value.args, value.keywords]
    method = getattr(type(value), "embed", None) or vars(type(value)).get("__call__")
    return [type(value).__qualname__, *([method, *getattr(value, "__dict__", {}).values()] if method else [])]


def _names_in(code: CodeType) -> list[str]:
    inner = [name for const in code.co_consts if isinstance(const, CodeType) for name in _names_in(const)]
    return [*code.co_names, *inner]
