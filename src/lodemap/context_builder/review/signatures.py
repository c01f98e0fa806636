"""Tell whether the calls of a signature still fit after an edit."""

import re
from itertools import groupby, pairwise
from typing import NamedTuple

from lodemap.index.resolve.file.types import SymbolId
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.facts import Definition
from lodemap.parsers.registry import declaration_of
from lodemap.parsers.uses import TYPE_KINDS, VALUE_KINDS
from lodemap.workspace.masking.literals import Source

_TOKEN = re.compile(r"""\w+|"[^"]*"|'[^']*'|[-=]>|\S""")
_HEAD_BYTES = 8000


class Signature(NamedTuple):
    name: str
    text: str
    """As the index holds it."""
    source: str = ""
    """Its lines in full, without their comments."""
    is_exact: bool = True
    """Whether `text` is whole and has no comment, and so can be compared."""


def overloads_of(snapshot: Snapshot, symbol: SymbolId) -> dict[SymbolId, Signature]:
    """The signature of each definition of a symbol's name."""
    path, definitions = symbol.path, snapshot.definitions(symbol.path)
    name = definitions[symbol.ordinal].qualified_name
    return {
        SymbolId(path, n): _signature(snapshot, path, each)
        for n, each in enumerate(definitions)
        if each.qualified_name == name
    }


def implied_constructors(snapshot: Snapshot, path: str) -> dict[str, tuple[int, Signature]]:
    """By qualified name, each type's ordinal, and what a call of it takes if it declares no constructor.

    That is the parameters after its name, as for a record; or else its fields that have no default.
    """
    definitions = snapshot.definitions(path)
    required: dict[int, list[str]] = {}
    for each in definitions:
        if each.kind in VALUE_KINDS and "=" not in each.signature:
            required.setdefault(each.parent, []).append(each.signature)
    return {
        each.qualified_name: (
            n,
            _signature(snapshot, path, each)
            if has_parameters(each)
            else Signature(each.name, f"{each.name}({', '.join(required.get(n, ()))})"),
        )
        for n, each in enumerate(definitions)
        if each.kind in TYPE_KINDS
    }


def has_parameters(definition: Definition) -> bool:
    """Whether a type's brackets hold a name with its type. Bases, which Python puts there, have none."""
    return any(
        after == ":" or (after.isidentifier() and (token.isidentifier() or token in (">", "]")))
        for parameter in _parts(definition.signature, definition.name)[1]
        for token, after in pairwise(parameter)
    )


def still_fits(old: Signature, new: Signature, *, only_parameters: bool = False) -> bool:
    """Whether a signature has only changed its layout, or has gained optional parameters at its end."""
    texts = (each.text if old.is_exact and new.is_exact else each.source or each.text for each in (old, new))
    (head, parameters, tail), (new_head, new_parameters, new_tail) = (
        _parts(each, old.name) for each in texts
    )
    kept, added = new_parameters[: len(parameters)], new_parameters[len(parameters) :]
    is_framed_alike = only_parameters or (head, tail) == (new_head, new_tail)
    return is_framed_alike and kept == parameters and all(map(_is_optional, added))


def _is_optional(tokens: list[str]) -> bool:
    return "=" in tokens or tokens[0] in "*." or tokens[1:3] == ["?", ":"] or tokens[1:4] == ["."] * 3


def _signature(snapshot: Snapshot, path: str, definition: Definition) -> Signature:
    lines, file = (
        snapshot.lines(path)[definition.name_line - 1 : definition.head_end_line],
        snapshot.file(path),
    )
    head = "\n".join(lines).encode()[:_HEAD_BYTES]
    source = Source(head, declaration_of(file.language).literals if file else ())
    runs = [(is_comment, list(run)) for is_comment, run in groupby(range(len(head)), source.is_comment)]
    code = b" ".join(head[run[0] : run[-1] + 1] for is_comment, run in runs if not is_comment)
    # A comment at the very end follows the signature, and the index leaves it out.
    is_exact = not definition.signature.endswith("…") and not any(each for each, _ in runs[:-1])
    return Signature(definition.name, definition.signature, code.decode(errors="ignore"), is_exact)


def _parts(signature: str, name: str) -> tuple[list[str], list[list[str]], list[str]]:
    """The tokens before the parameters, those of each parameter, and those after."""
    tokens = _TOKEN.findall(signature)
    start = tokens.index(name) if name in tokens else 0
    if "(" not in tokens[start:]:
        return tokens, [], []
    opening = tokens.index("(", start)
    parameters: list[list[str]] = [[]]
    depth = 0
    for position, token in enumerate(tokens[opening + 1 :], opening + 1):
        depth += (token in "([{<") - (token in ")]}>")
        if depth < 0:
            return tokens[:opening], list(filter(None, parameters)), tokens[position + 1 :]
        if token == "," and not depth:
            parameters.append([])
        else:
            parameters[-1].append(token)
    return tokens, [], []
