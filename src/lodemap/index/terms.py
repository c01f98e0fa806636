"""From text to search terms: identifiers split, words stemmed, each term a 32-bit number."""

import re
from collections import Counter
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from itertools import chain
from unicodedata import normalize
from zlib import crc32

import Stemmer


class Field(IntEnum):
    """Where a term stands. The same word is a different term in each field."""

    TEXT = 0
    NAME = 1
    OWNER = 2
    FOLDER = 3
    FILE_NAME = 4
    MENTION = 5
    SYMBOL = 6
    """A defined name, exactly as it is spelt, and also as `Owner.name`."""
    MODULE = 7
    """The last one, two and three parts of a module's path, such as `models/query`."""


MAX_TOKEN_BYTES = 120
_WORD_BITS = 0xFFFFFFF8
_MEMO_ENTRIES = 400_000
_SEPARATORS = bytes(c if c > 127 or chr(c).isalnum() or c in b"_\n" else 32 for c in range(256))
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_ASCII_WORD = re.compile(r"[A-Z]+s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_ANY_WORD = rf"[{_UNSPACED}]+|[A-Z]+(?![^\W\dA-Z_])|[^\W\d_{_UNSPACED}][^\W\dA-Z_{_UNSPACED}]*|\d+"
_STOP_WORDS = frozenset(
    "an and are as at be but by for if in is it of on or self that the this to was we with".split()  # noqa: SIM905
)
_FOLDER_MODULES = frozenset({"__init__", "index", "mod"})
stem = Stemmer.Stemmer("english", 0).stemWord


def words_of(identifier: str) -> list[str]:
    """`getHTTPUser_2` gives get, http, user and 2."""
    if identifier.isascii():
        return [word.lower() for word in _ASCII_WORD.findall(identifier)]
    # Normalising takes quadratic time on a heap of accents; what is this long is no word anyway.
    joined = normalize("NFC", identifier) if len(identifier) <= MAX_TOKEN_BYTES else identifier
    return [word.lower() for word in re.findall(_ANY_WORD, joined)]


def term_id(field: Field, term: str) -> int:
    """A word's terms differ only in their last bits, so one read of the postings finds it in every field."""
    return crc32(term.encode(errors="replace")) & _WORD_BITS | field


@lru_cache(1 << 16)
def mention_id(name: str) -> int:
    return term_id(Field.MENTION, name.lower())


def terms_of_token(token: str) -> list[str]:
    """The stems of a token's words and, for an identifier of several words, the whole."""
    if token[:2] == "0x" or (token.isascii() and len(token) > MAX_TOKEN_BYTES):
        return []
    words = words_of(token)
    if token.isascii():
        terms = [stem(word) for word in words if _is_telling(word)]
        return [*terms, stem("".join(words))] if len(words) > 1 else terms
    terms = []
    for word in words:
        if word[0] >= "\u3040":  # Scripts without spaces are matched by pairs of characters.
            terms += [word[at : at + 2] for at in range(max(1, len(word) - 1))]
        elif _is_telling(word):
            terms.append(stem(word) if word.isascii() else word)
    return terms


def _is_telling(word: str) -> bool:
    return len(word) > 1 and word not in _STOP_WORDS


def spaced(text: str) -> bytes:
    """`text` with a space for each ASCII character that is no part of a token; lines stay as they are."""
    return text.encode(errors="replace").translate(_SEPARATORS)


def terms_of(text: str) -> list[str]:
    return [term for token in spaced(text).split() for term in terms_of_token(token.decode())]


class TermIds(dict[bytes, tuple[int, ...]]):
    """Each token's term ids in one field, memoised: code repeats its identifiers."""

    def __init__(self, field: Field) -> None:
        self._field = int(field)

    def __missing__(self, token: bytes) -> tuple[int, ...]:
        if len(self) > _MEMO_ENTRIES:
            self.clear()
        field = self._field
        terms = terms_of_token(token.decode())
        ids = self[token] = tuple([crc32(term.encode()) & _WORD_BITS | field for term in terms])
        return ids

    def of(self, spaced_text: bytes) -> Iterable[int]:
        return chain.from_iterable(map(self.__getitem__, spaced_text.split()))

    def count(self, spaced_text: bytes) -> Counter[int]:
        return Counter(self.of(spaced_text))


TEXT_IDS = TermIds(Field.TEXT)
_FOLDER, _FILE_NAME = TermIds(Field.FOLDER), TermIds(Field.FILE_NAME)


def module_parts(path: str) -> list[str]:
    """A file's folders, then its name without extensions. A package's own file goes by its folder's name."""
    *folders, name = path.split("/")
    name = name.lstrip(".").partition(".")[0]
    return folders if folders and name in _FOLDER_MODULES else [*folders, name]


def module_id(parts: list[str]) -> int:
    return term_id(Field.MODULE, "/".join([part.strip("_") for part in parts]).lower())


def path_terms(path: str) -> set[int]:
    parts = module_parts(path)
    return {
        *_FOLDER.of(spaced(" ".join(parts[:-1]))),
        *_FILE_NAME.of(spaced(parts[-1])),
        *[module_id(parts[-length:]) for length in (1, 2, 3)],
    }
