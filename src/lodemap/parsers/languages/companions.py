"""Load the optional modules of a language's folder, which only some queries need."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Literal

from lodemap.parsers.language import Language


def companion(language: Language, name: Literal["keys", "routes", "testing"]) -> ModuleType | None:
    """The module of this name beside a language's queries, if there is one."""
    return _load(f"{language.queries[0].partition('/')[0]}.{name}") if language.queries else None


@cache
def _load(name: str) -> ModuleType | None:
    module = f"{__package__}.{name}"
    return import_module(module) if find_spec(module) else None
