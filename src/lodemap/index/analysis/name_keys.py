"""The forms in which a symbol's name is stored and looked up."""

from zlib import crc32

from lodemap.index.analysis.terms import words_of
from lodemap.index.base.rows import NameRow
from lodemap.parsers.facts import Definition


def key_of(name: str) -> str:
    """`get_user`, `getUser` and `get user` share a key. A name with no letter, like `$`, is its own."""
    return "".join(words_of(name)) or name


def spelling_of(name: str) -> int:
    """A 32-bit hash of the exact spelling, which distinguishes names that share a key."""
    return crc32(name.encode(errors="replace")) - (1 << 31)


def name_rows(definitions: list[Definition]) -> list[NameRow]:
    """For each definition: its key, its spelling, its owner's spelling in lower case, its kind, its words."""
    rows = []
    for definition in definitions:
        name, words = definition.name, words_of(definition.name)
        owner = definition.qualified_name.removesuffix(name)[:-1].rpartition(".")[2]
        owner_code = spelling_of(owner.lower()) if owner else 0
        rows.append(("".join(words) or name, spelling_of(name), owner_code, definition.kind, " ".join(words)))
    return rows
