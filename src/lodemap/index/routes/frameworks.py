"""Load the web frameworks of a language, and parse its files for them."""

from types import ModuleType
from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.parsers.language import Language
from lodemap.parsers.languages.companions import companion
from lodemap.parsers.registry import declaration_of
from lodemap.parsers.routing.framework import Framework
from lodemap.parsers.routing.syntax import Code, Unroll

if TYPE_CHECKING:
    from lodemap.parsers import grammar
else:
    grammar = lazy.module("lodemap.parsers.grammar")


def _module_of(language: str) -> ModuleType | None:
    declared = declaration_of(language)
    return None if declared.embed else companion(declared, "routes")


def frameworks_of(language: str) -> tuple[Framework, ...]:
    module = _module_of(language)
    return module.FRAMEWORKS if module else ()


def parse(language: Language, path: str, source: bytes, unroll: Unroll) -> Code | None:
    """None for a language with no frameworks, or for a text that its grammar cannot finish."""
    module = _module_of(language.name)
    readable = language.prepare(source) if module and language.prepare else source
    root = grammar.try_parse(language.name, readable) if module else None
    return Code(path, source, root, module.SYNTAX, unroll) if module and root else None
