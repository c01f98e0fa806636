"""Decide which parts of a candidate value are random enough to be a secret."""

import re
from collections.abc import Iterator
from functools import lru_cache

from lodemap.workspace.masking.literals import Source, Span
from lodemap.workspace.masking.randomness import randomness

GENERATED_LENGTH = 16
"""From this length on, chance seldom makes a generated value read as words, or words look generated."""
_JUDGED_BYTES = 256
_MIN_BITS = 4
_MIN_BITS_IF_SHORT = 16

_INTERPOLATION = re.compile(
    rb"[$#]?\{\{?[$@]?(?P<name>[A-Za-z_][\w.]*+)(?P<rest>[-:(\[?!|][\w.,:()\[\]'\"?|-]{0,80}+)?\}\}?"
    rb"|[$%\\]\((?P<round>[A-Za-z_][\w.]*+)\)s?"
)
_WORDS = re.compile(rb"(?:[A-Z]?[a-z]{2,}+|[A-Z]{2,}+(?![a-z])|[_. ]|\d(?![A-Za-z]))++")
_PLACEHOLDER = re.compile(rb"[$%{<\[(*]|.*(?:[$#]\{|\{\w*\}|%s|%\(|\\\()|(?i:pass(?:w(?:or)?d)?|pwd)\Z")
_NOT_SECRET = re.compile(
    rb"""
      [a-z][a-z0-9+]{1,15}:// | data:\w+/ | urn: | arn:aws         # An address.
    | [\w.+-]+@[a-z0-9.-]+\.[a-z]{2,6}\Z                           # An e-mail address.
    | (?:\.{0,2}|~)/[\w./-]+\.[a-z]{2,5}\Z                         # A path.
    | (?:sha\d+|md5)[-:] | pk_(?:live|test)_                       # A digest, or a public key.
    | \d{4}-\d\d-\d\d                                              # A date.
    | (?:[\w@/-]+@)?[<>=^~v]*\d+[.,][\d.,|<>=^~*:x]*(?:-?[a-z]+\.?\d*)?\Z  # A version.
    | [A-Z]+\d{0,3}(?:_[A-Z]+\d{0,3}|_\d{1,4})+\Z                  # The name of a constant or a variable.
    | (?:FK|IDX|UNIQ)_                                             # The name of an index or a constraint.
    | [a-z]+(?:[_./][a-z]+){2,}\Z                                  # A qualified name.
    | [?&][a-z]+=[a-z]+(?:&|\Z) | .*[?&][a-z]{2,}=%[sdf]           # A query string.
    | .*(?:":["{\[] | </[a-z:]+> | &[lg]t;)                        # JSON or markup.
    | .*\\u[0-9a-fA-F]{4}.?\\u                                     # Text in another script.
    | .*(?:abcdefgh|ABCDEFGH|[xX]{8})                              # An alphabet or a placeholder.
    | [yMdHhms_:./-]+\Z | .*%[sd][,/:]%[sd]                        # A format.
    | .*\[\^?(?:[aA]-[zZfF]|0-9) | .*\\[dws][+*{]                  # A regular expression.
    """,
    re.VERBOSE,
)


def is_placeholder(value: bytes) -> bool:
    return bool(_PLACEHOLDER.match(value))


def is_word(name: bytes) -> bool:
    """Whether a name inside a value was written by a person. A short word gets some leeway."""
    return bool(_WORDS.fullmatch(name)) and (
        name.lower() == b"id" or (len(name) > 2 and randomness(name) < 5)
    )


def generated_parts(source: Source, start: int, end: int, min_length: int = 8) -> Iterator[Span]:
    """The span, if it is a generated value. Code that is interpolated into it is left out."""
    if end - start < min_length or not _looks_secret(source.data[start : min(end, start + _JUDGED_BYTES)]):
        return
    for part in _outside_interpolations(source.data, start, end):
        is_secret = part == (start, end) or _is_generated_part(source.data[part[0] : part[1]])
        if is_secret and source.is_value(*part):
            yield part


@lru_cache(maxsize=1024)
def _looks_secret(value: bytes) -> bool:
    return not _NOT_SECRET.match(value) and _is_generated(value)


def _is_generated(value: bytes) -> bool:
    return randomness(value) > (_MIN_BITS if len(value) >= GENERATED_LENGTH else _MIN_BITS_IF_SHORT)


def _is_generated_part(part: bytes) -> bool:
    return len(part) >= 8 and _is_generated(part)


def _outside_interpolations(data: bytes, start: int, end: int) -> Iterator[Span]:
    """Brackets also turn up by chance in a generated value, but then they hold no word."""
    holes = list(_INTERPOLATION.finditer(data, start, end))
    if holes and randomness(_INTERPOLATION.sub(b"", data[start:end])) > _MIN_BITS:
        holes = [hole for hole in holes if is_word(hole["name"] or hole["round"])]
    else:
        holes = [hole for hole in holes if not hole["rest"] or is_word(hole["name"])]
    for hole in holes:
        yield start, hole.start()
        start = hole.end()
    yield start, end
