"""Which language a file is in. Cheap to import: no grammar is loaded here."""

import os
import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from functools import cache
from importlib import import_module
from importlib.util import find_spec

from lodemap.parsers import languages, pack
from lodemap.parsers.language import Language
from lodemap.parsers.languages.plain_formats import PLAIN_FORMATS

LANGUAGES_FOLDER = os.path.dirname(languages.__file__)

_HEAD_BYTES = 16384
"""Enough to see past a licence comment."""
_SHEBANG = rb"(?:\xef\xbb\xbf)?#![ \t]*(?:\S*/)?(?:env[ \t]+(?:-\S+[ \t]+|\w+=\S*[ \t]+)*)?([A-Za-z_-]+)"


def language_of(path: str, data: bytes = b"") -> str:
    """The language of the file at `path`, which holds `data`; `text` if none is known."""
    name, head = path.rpartition("/")[2].lower(), data[:_HEAD_BYTES]
    stem, dot, extension = name.rpartition(".")
    claimants = _claimants()
    if "." in stem and (two_parts := claimants.get(name[stem.rindex(".") :])):
        return two_parts[0].name
    candidates = claimants.get(f"/{name}") or claimants.get(dot + extension if dot else "")
    if not candidates and (shebang := re.match(_SHEBANG, head)):
        candidates = claimants.get(f"!{shebang[1].decode()}")
    for language in candidates or ():
        is_only_one = candidates == [language] and dot + extension not in language.shared_extensions
        if language.claims is None or is_only_one or language.claims(_plain(head)):
            return language.name
    return "text"


def _plain(head: bytes) -> bytes:
    """The start of a file with its ASCII readable, whatever its line ends, and in UTF-16 too."""
    if head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        head = head.decode("utf-16", "ignore").encode()
    return head.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")


@cache
def has_parser(language: str) -> bool:
    """Whether `extract` can read the language here: an optional grammar may not be installed."""
    found = declarations().get(language)
    if found is None:
        return False
    if found.is_downloaded:
        return language in pack.downloaded()
    if found.grammar:
        return find_spec(found.grammar[0]) is not None
    return bool(found.embed or found.outline or found.scan)


def is_code(language: str) -> bool:
    """Whether the files of a language count as source code, and not as data."""
    return has_parser(language) and not declarations()[language].is_markup


@cache
def declarations() -> dict[str, Language]:
    """Every known language by name. A folder takes the place of the plain format of the same name."""
    found = {language.name: language for language in PLAIN_FORMATS}
    for folder in sorted(os.listdir(LANGUAGES_FOLDER)):
        if folder.isidentifier() and not folder.startswith("_"):
            module = import_module(f"{languages.__name__}.{folder}")
            # A folder that was removed may leave its bytecode behind, which imports as an empty package.
            found.update((language.name, language) for language in getattr(module, "LANGUAGES", ()))
    return found


def declaration_of(language: str) -> Language:
    """The declaration of any name that `language_of` returns. That of `text` has only the defaults."""
    return declarations().get(language) or Language(language)


@cache
def package_file_names() -> frozenset[str]:
    """The `package_files` of all languages."""
    return frozenset(name for language in declarations().values() for name in language.package_files)


def code_of(language: str, text: str) -> tuple[Language, bytes]:
    """The language and the bytes that the offsets in a file's facts refer to."""
    declared = declarations()[language]
    if declared.embed:
        language, text = declared.embed(text)
        # The file itself names the embedded language, which may be any word.
        declared = declaration_of(language if declaration_of(language).grammar else "text")
    elif declared.dialect:
        declared = declarations()[declared.dialect(text)]
    return declared, text.encode(errors="replace")


@cache
def _claimants() -> dict[str, list[Language]]:
    """Languages by `.extension`, `/file name` and `!interpreter`; those that look at the content first."""
    table: dict[str, list[Language]] = {}
    for language in sorted(declarations().values(), key=lambda language: language.claims is None):
        names = [f"/{name.lower()}" for name in language.file_names]
        for key in (
            *language.extensions,
            *language.shared_extensions,
            *names,
            *(f"!{name}" for name in language.interpreters),
        ):
            table.setdefault(key, []).append(language)
    return table
