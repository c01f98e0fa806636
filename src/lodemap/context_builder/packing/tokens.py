"""How many tokens a text takes, estimated without a vocabulary and on the safe side of o200k.

A tokenizer starts a token at each word, number and run of spaces or marks, and needs more for what is
rare. The prices are fitted to code, prose in 20 languages, and random data; `bench/ranking/tokens.py`
checks them.
"""

import math
from collections.abc import Iterable
from string import ascii_letters, ascii_lowercase, ascii_uppercase, digits, punctuation


def _classes(**members: str | Iterable[int]) -> bytes:
    """A table that turns each byte into the one-letter name of its class, or `-`."""
    table = bytearray(b"-" * 256)
    for name, group in members.items():
        for byte in group.encode() if isinstance(group, str) else group:
            table[byte] = ord(name)
    return bytes(table)


_CONSONANTS = "".join(letter for letter in ascii_letters if letter.lower() not in "aeiouy")
_ASCII_PRICES = (
    (_classes(w=ascii_letters), {b"-w": 1.03}),
    (_classes(d=digits), {b"-d": 1.85, b"dddd": 1.1}),
    (_classes(s=" \t"), {b"ss-": 1.05}),
    (_classes(c=_CONSONANTS), {b"cccc": 1.8, b"ccccc": 3.3}),
    (_classes(r="jkqzJKQZ", x=[*range(9), *range(11, 32), 127]), {b"r": 0.4, b"x": 1.0}),
    (
        _classes(a=ascii_lowercase, A=ascii_uppercase, p=punctuation, d=digits, s=" \t"),
        {b"p": 0.68, b"A": 0.69, b"pa": -0.36, b"pA": -0.9, b"AA": -0.94, b"sd": 0.85},
    ),
)
# The first byte of a character in UTF-8 tells its script.
_SCRIPT_PRICES = (
    (
        _classes(
            l=range(0xC2, 0xCE),  # Latin with accents
            a=range(0xCE, 0xE1),  # Greek, Cyrillic, Hebrew, Arabic, Indic, Thai
            k=[0xE3, *range(0xEA, 0xEE)],  # kana, Hangul
            h=[0xE1, *range(0xE4, 0xEA)],  # Han, Ethiopic: a rare character takes two tokens
            c=range(0x80, 0xC0),  # any byte but the first
            n="\n",
            s=[0xE2, 0xEE, 0xEF, *range(0xF0, 0xF8)],  # symbols and emoji
        ),
        {b"l": 1.8, b"a": 0.55, b"k": 1.0, b"h": 2.2, b"cn": 1.0, b"s": 2.7},
    ),
)
_MARGIN = 1.05
"""For code full of rare words, which look like any others."""
_MOST_BYTES_PER_TOKEN = 7


def estimate_tokens(text: str) -> int:
    data = f"\n{text}".encode(errors="replace")
    tokens = 0.0
    for table, prices in _ASCII_PRICES if text.isascii() else _ASCII_PRICES + _SCRIPT_PRICES:
        classes = data.translate(table)
        for pattern, price in prices.items():
            tokens += price * classes.count(pattern)
    return math.ceil(max(_MARGIN * tokens, (len(data) - 1) / _MOST_BYTES_PER_TOKEN))
