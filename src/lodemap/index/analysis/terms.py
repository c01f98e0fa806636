"""From text to search terms: identifiers split, words stemmed, each term a 32-bit number."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from enum import IntEnum
from functools import lru_cache
from itertools import chain
from unicodedata import category, normalize
from zlib import crc32

import Stemmer

from lodemap.parsers.registry import package_file_names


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
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Myanmar and Khmer.
    "\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff]"
)
# Marks that people often leave out: accents, Hebrew and Arabic vowel points, and invisible joiners.
_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u05b0-\u05bd\u064b-\u0652\u00ad\u200c\u200d\ufe00-\ufe0f]")
_PLAIN_LETTERS = dict(zip("ßæÆœŒøØłŁđĐı", "ss ae Ae oe Oe o O l L d D i".split(), strict=True))  # noqa: SIM905
_WORD = re.compile(r"[A-Z]+s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_WORD_SHAPE = re.compile(_WORD.pattern + "|#+")
_TOKEN_SHAPE = re.compile(r"[A-Za-z0-9_]+|#+")
_STOP_WORDS = frozenset(
    "an and are as at be but by for if in is it of on or self that the this to was we with".split()  # noqa: SIM905
)
stem = Stemmer.Stemmer("english", 0).stemWord


class _Translation(dict[int, str]):
    """A table for `str.translate` that works out each character when it is first met."""

    def __init__(self, translate: Callable[[str], str]) -> None:
        self._translate = translate

    def __missing__(self, code: int) -> str:
        result = self[code] = self._translate(chr(code))
        return result


def _shape(character: str) -> str:
    """An ASCII character of the same kind, so that one pattern splits words in every script.

    `#` stands for a letter of a script that is written without spaces.
    """
    kind = category(character)
    if character.isascii():
        return " " if character == "#" else character
    if kind == "Nd":
        return "0"
    if kind[0] not in "LM":
        return " "
    return "#" if _UNSPACED.match(character) else "A" if kind == "Lu" else "a"


def _fold(character: str) -> str:
    """The character without its accents, and in its ordinary width."""
    if character in _PLAIN_LETTERS or category(character)[0] in "SP":
        return _PLAIN_LETTERS.get(character, character)
    return normalize("NFC", _OPTIONAL_MARKS.sub("", normalize("NFKD", character)))


_SHAPES, _FOLDED = _Translation(_shape), _Translation(_fold)


def _parts(pattern: re.Pattern[str], text: str) -> list[str]:
    return [text[part.start() : part.end()] for part in pattern.finditer(text.translate(_SHAPES))]


def _folded(text: str) -> str:
    # Normalising takes quadratic time on a heap of marks; what is this long is no word anyway.
    plain = text.translate(_FOLDED)
    return normalize("NFC", plain) if len(plain) <= MAX_TOKEN_BYTES else plain


def tokens_of(text: str) -> list[str]:
    """The identifiers and words of a text as it spells them. A run of unspaced script is one token."""
    return re.findall(r"\w+", text) if text.isascii() else _parts(_TOKEN_SHAPE, text)


def words_of(identifier: str) -> list[str]:
    """`getHTTPUser_2` gives get, http, user and 2. Accents are dropped."""
    if identifier.isascii():
        return [word.lower() for word in _WORD.findall(identifier)]
    return [word.casefold() for word in _parts(_WORD_SHAPE, _folded(identifier))]


def term_id(field: Field, term: str) -> int:
    """Hash a term. The field is in the low bits, so one range of postings covers a word in all fields."""
    return crc32(term.encode(errors="replace")) & _WORD_BITS | field


@lru_cache(1 << 16)
def mention_id(name: str) -> int:
    return term_id(Field.MENTION, name.lower())


def terms_of_token(token: str) -> list[str]:
    """The stems of a token's words and, for an identifier of several words, the whole."""
    if token.isascii():
        return _terms_of_identifier(token)
    terms = []
    for part in tokens_of(_folded(token)):
        if _UNSPACED.match(part):  # Scripts without spaces are matched by pairs of characters.
            terms += [part[at : at + 2] for at in range(max(1, len(part) - 1))]
        else:
            terms += _terms_of_identifier(part)
    return terms


def _terms_of_identifier(identifier: str) -> list[str]:
    if identifier[:2] == "0x" or len(identifier) > MAX_TOKEN_BYTES:
        return []
    words = words_of(identifier)
    terms = [stem(word) for word in words if len(word) > 1 and word not in _STOP_WORDS]
    return [*terms, stem("".join(words))] if len(words) > 1 else terms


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
    return folders if folders and name in package_file_names() else [*folders, name]


def module_id(parts: list[str]) -> int:
    return term_id(Field.MODULE, "/".join([part.strip("_") for part in parts]).lower())


def path_terms(path: str) -> set[int]:
    parts = module_parts(path)
    return {
        *_FOLDER.of(spaced(" ".join(parts[:-1]))),
        *_FILE_NAME.of(spaced(parts[-1])),
        *[module_id(parts[-length:]) for length in (1, 2, 3)],
    }
