"""Translate between the name of a member and the names of the methods that are generated from it."""

import re

from lodemap.index.resolve.file.unit import Unit
from lodemap.parsers.language import Accessor


def source_names(accessor: Accessor, name: str) -> list[str]:
    """The members that a method called `name` could come from."""
    return _translated(name, accessor.name, accessor.source)


def accessor_names(unit: Unit, ordinal: int) -> dict[str, Accessor]:
    """The methods that are generated from a member."""
    return {
        name: accessor
        for accessor in unit.language.accessors
        if accessor.source and applies(accessor, unit, ordinal)
        for name in _translated(unit.definitions[ordinal].name, accessor.source, accessor.name)
    }


def applies(accessor: Accessor, unit: Unit, ordinal: int) -> bool:
    definition = unit.definitions[ordinal]
    if definition.kind not in accessor.kinds:
        return False
    marked = (ordinal, definition.parent) if accessor.source and definition.parent >= 0 else (ordinal,)
    return not accessor.marker or any(re.search(accessor.marker, unit.before_name(each)) for each in marked)


def _translated(name: str, given: str, wanted: str) -> list[str]:
    """Rewrite a name from one template to another. `getURL` may come from `URL` or from `uRL`."""
    prefix, star, suffix = given.partition("*")
    if not star:
        return [wanted] if name == given else []
    stem = name[len(prefix) : len(name) - len(suffix)]
    is_capitalised = prefix[-1:].isalpha()
    if not stem or f"{prefix}{stem}{suffix}" != name or (is_capitalised and stem[0].islower()):
        return []
    if wanted.partition("*")[0][-1:].isalpha():
        return [wanted.replace("*", stem[0].upper() + stem[1:])]
    stems = (stem[0].lower() + stem[1:], stem) if is_capitalised else (stem,)
    return [wanted.replace("*", each) for each in dict.fromkeys(stems)]
