from collections.abc import Iterable
from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.parsers.language import Accessor, ImportClause
from lodemap.parsers.languages.java import JVM
from lodemap.parsers.literals import C_COMMENTS

if TYPE_CHECKING:
    from lodemap.parsers.languages.kotlin import repairs as _repairs
else:
    _repairs = lazy.module("lodemap.parsers.languages.kotlin.repairs")


def _repair(source: bytes) -> bytes:
    return _repairs.repair(source)


def _split_import(statement: str) -> Iterable[ImportClause]:
    path, _, alias = " ".join(statement.replace("`", "").split()[1:]).rstrip(";").partition(" as ")
    path = path.replace(".Companion.", ".")
    yield ImportClause(path.removesuffix(".*"), "*" if path.endswith("*") else "", alias)


LANGUAGES = (
    JVM._replace(
        name="kotlin",
        extensions=(".kt", ".kts"),
        literals=C_COMMENTS,
        grammar=("tree_sitter_kotlin", "language"),
        queries=("kotlin/kotlin.scm",),
        prepare=_repair,
        split_import=_split_import,
        trailing_blocks=True,
        implicit_parameter="it",
        call_operator="invoke",
        # What Java calls a property by.
        accessors=(
            Accessor("get*", "*", ("property",), returns="value"),
            Accessor("set*", "*", ("property",)),
        ),
        extension_methods=True,
        constructors=("constructor",),
        element_calls=("get", "first", "last", "firstOrNull", "lastOrNull", "single", "find"),
        element_callbacks=("forEach", "map", "flatMap", "filter", "any", "all"),
        result_callbacks=("let", "also", "takeIf"),
        transparent_calls=("Companion", "apply", "also", "copy", "takeIf", "filter", "values", "toList"),
    ),
)
