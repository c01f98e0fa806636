"""Tell random text from human text, by comparing its code length under a model of each."""

import math
import re
from functools import lru_cache
from itertools import pairwise

# The bits that a letter costs after another, as hexadecimal digits. Rows and columns are the edge of a word,
# then a to z. `bench/secrets/letter_pairs.py` prints the table.
_LETTER_PAIRS = """
    d45344455487545547434565788 5954597595a6343b5b343667769 33656387745837746a4464ab957
    4396738945b4468289563589c7b 24775279b39a68748a55658987b 2584366697b855376733486757a
    34966437a2bc487379455498a6c 1587829654db56457d447579c98 3398728993c866738c5655bab79
    65645555d9a8442469543a5b7d5 239583998495798359756298979 2586627674b9575679646685b7a
    3387527893c848737c855579b4a 4358628a93a865733d856599b7d 3484435385a668647a843669b7a
    4754486696a644254b355465899 3387637964d8387349354598b5d 368868898999685978557189899
    33865276a3b775647c544677a6b 2695838754a7678559743598a6b 3486727943b967747b445587958
    65456456d5b934264d3439ab9a9 4288917783b996757a788998999 3376537b43a967448b3479867aa
    2464635b74b956963b652888667 1776756885cb65564a644876a97 3476817873aa76748a6577a8a67
"""
_PAIR_BITS = [[int(digit, 16) for digit in row] for row in _LETTER_PAIRS.split()]
_PIECE = re.compile(rb"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+|(.)\1*", re.DOTALL)
_SEPARATORS = b"_-./:"
_ALPHABETS = [
    (re.compile(pattern), math.log2(size))
    for pattern, size in (
        (rb"[0-9]+", 10),
        (rb"(?:0x)?(?:[0-9a-f-]+|[0-9A-F-]+)", 16),
        (rb"[a-z]+|[A-Z]+", 26),
        (rb"[a-z0-9]+|[A-Z0-9]+=*", 36),
        (rb"[A-Za-z]+", 52),
        (rb"[\w+/=.-]+", 64),
        (rb"[^A-Z]+", 60),
        (rb".+", 80),
    )
]
_SAMPLE_BYTES = 128
_REPEAT_BITS = 5
"""The cost in bits of a repeated mark or word. It is low, since human text repeats itself."""
_STRETCH_BITS = 22
"""The penalty in bits for treating only part of a value as random, as in a key behind a readable prefix."""


def randomness(value: bytes) -> float:
    """The log-likelihood ratio, in bits, of `value` being drawn at random rather than made of words."""
    sample = value[:_SAMPLE_BYTES]
    if not sample.isascii() or len(set(sample)) < min(len(sample), 5) or not sample:
        return -math.inf
    per_character = next(bits for alphabet, bits in _ALPHABETS if alphabet.fullmatch(sample.strip() or b"0"))
    total = stretch = best_stretch = 0.0
    seen = set()
    for piece in _PIECE.finditer(sample):
        bits = _bits_as_written(piece[0])
        if piece[0] in seen and not (len(piece[0]) == 1 and piece[0].isalnum()):
            bits = min(bits, _REPEAT_BITS)
        seen.add(piece[0])
        gain = bits - per_character * len(piece[0])
        total += gain
        stretch = max(0.0, stretch + gain)
        best_stretch = max(best_stretch, stretch)
    return max(total, best_stretch - _STRETCH_BITS)


@lru_cache(maxsize=4096)
def _bits_as_written(piece: bytes) -> float:
    """The cost of one word, one number, or one repeated mark in a name, a path or a sentence."""
    if piece.isalpha():
        letters = [0, *(letter & 31 for letter in piece), 0]
        as_word = 2 + sum(_PAIR_BITS[first][second] for first, second in pairwise(letters))
        return as_word + (3 if len(piece) < 3 else 0)
    if piece.isdigit():
        return 4 + 4 * len(piece)
    return (3 if piece[0] in _SEPARATORS else 7) + 3 * (len(piece) - 1)
