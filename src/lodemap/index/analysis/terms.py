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
_MEMO_ENTRIES = 100_000
"""An entry takes about 250 bytes, in every worker."""
_SEPARATORS = bytes(c if c > 127 or chr(c).isalnum() or c in b"_\n" else 32 for c in range(256))
_UNSPACED = (
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Myanmar and Khmer.
    "\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff]"
)
"""It is compiled on first use, which takes milliseconds."""
# Marks that people often leave out: accents, Hebrew and Arabic vowel points, and invisible joiners.
_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u05b0-\u05bd\u064b-\u0652\u00ad\u200c\u200d\ufe00-\ufe0f]")
_PLAIN_LETTERS = dict(zip("ßæÆœŒøØłŁđĐı", "ss ae Ae oe Oe o O l L d D i".split(), strict=True))  # noqa: SIM905
_WORD = re.compile(r"[a-z]+|[0-9]+|[A-Z]+s?(?![a-z])|[A-Z][a-z]+")
_WORD_SHAPE = re.compile(_WORD.pattern + "|#+")
_TOKEN_SHAPE = re.compile(r"[A-Za-z0-9_]+|#+")
_STOP_WORDS = frozenset(
    "an and are as at be but by for if in is it of on or self that the this to was we with".split()  # noqa: SIM905
)
stem = Stemmer.Stemmer("english", 0).stemWord


class _Memo[K, V](dict[K, V]):
    """A function's results as a table, which `map` and `str.translate` read without a call into Python."""

    def __init__(self, compute: Callable[[K], V]) -> None:
        self._compute = compute

    def __missing__(self, key: K) -> V:
        if len(self) > _MEMO_ENTRIES:
            self.clear()
        result = self[key] = self._compute(key)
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
    return "#" if re.match(_UNSPACED, character) else "A" if kind == "Lu" else "a"


def _fold(character: str) -> str:
    """The character without its accents, and in its ordinary width."""
    if character in _PLAIN_LETTERS or category(character)[0] in "SP":
        return _PLAIN_LETTERS.get(character, character)
    return normalize("NFC", _OPTIONAL_MARKS.sub("", normalize("NFKD", character)))


_SHAPES = _Memo[int, str](lambda code: _shape(chr(code)))
_FOLDED = _Memo[int, str](lambda code: _fold(chr(code)))
_STEMS = _Memo[str, str](lambda word: stem(word) if len(word) > 1 and word not in _STOP_WORDS else "")


def _parts(pattern: re.Pattern[str], text: str) -> list[str]:
    shapes = text.translate(_SHAPES)
    if (first := pattern.match(shapes)) and first.end() == len(text):
        return [text]
    return [text[part.start() : part.end()] for part in pattern.finditer(shapes)]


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
        return " ".join(_WORD.findall(identifier)).lower().split()
    return [word.casefold() for word in _parts(_WORD_SHAPE, _folded(identifier))]


def term_id(field: Field, term: str) -> int:
    """Hash a term. The field is in the low bits, so one range of postings covers a word in all fields."""
    return crc32(term.encode(errors="replace")) & _WORD_BITS | field


@lru_cache(1 << 14)
def mention_id(name: str) -> int:
    return term_id(Field.MENTION, name.lower())


def terms_of_token(token: str) -> list[str]:
    """The stems of a token's words and, for an identifier of several words, the whole."""
    if token.isascii():
        return _terms_of_identifier(token)
    terms = []
    for part in tokens_of(_folded(token)):
        if re.match(_UNSPACED, part):  # Scripts without spaces are matched by pairs of characters.
            terms += [part[at : at + 2] for at in range(max(1, len(part) - 1))]
        else:
            terms += _terms_of_identifier(part)
    return terms


def _terms_of_identifier(identifier: str) -> list[str]:
    if identifier[:2] == "0x" or len(identifier) > MAX_TOKEN_BYTES:
        return []
    words = words_of(identifier)
    terms = [*filter(None, map(_STEMS.__getitem__, words))]
    if len(words) > 1:
        terms.append(stem("".join(words)))
    return terms


def spaced(text: str) -> bytes:
    """`text` with a space for each ASCII character that is no part of a token; lines stay as they are."""
    return text.encode(errors="replace").translate(_SEPARATORS)


def terms_of(text: str) -> list[str]:
    return [term for token in spaced(text).split() for term in terms_of_token(token.decode())]


def _ids_of_token(token: bytes) -> tuple[int, ...]:
    return tuple([crc32(term.encode()) & _WORD_BITS for term in terms_of_token(token.decode())])


class TermIds(_Memo[bytes, tuple[int, ...]]):
    """Each token's term ids in `Field.TEXT`, memoised: code repeats its identifiers."""

    def of(self, spaced_text: bytes) -> Iterable[int]:
        return chain.from_iterable(map(self.__getitem__, spaced_text.split()))

    def count(self, spaced_text: bytes) -> Counter[int]:
        return Counter(self.of(spaced_text))


TEXT_IDS = TermIds(_ids_of_token)


def ids_in(field: Field, text: str) -> set[int]:
    """The ids of a text's terms in any field."""
    return set(map(field.value.__or__, TEXT_IDS.of(spaced(text))))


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
        *ids_in(Field.FOLDER, " ".join(parts[:-1])),
        *ids_in(Field.FILE_NAME, parts[-1]),
        *[module_id(parts[-length:]) for length in (1, 2, 3)],
    }
