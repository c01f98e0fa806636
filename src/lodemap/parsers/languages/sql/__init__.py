from collections.abc import Iterable
from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.parsers.facts import Definition
from lodemap.parsers.language import Language, Schema, SchemaLookup
from lodemap.parsers.languages.schemas.naming import spelt
from lodemap.parsers.literals import BLOCK_COMMENT, DASH_COMMENT

if TYPE_CHECKING:
    from lodemap.parsers.languages.sql import queries as _queries
    from lodemap.parsers.languages.sql import statements as _statements
else:
    _queries = lazy.module("lodemap.parsers.languages.sql.queries")
    _statements = lazy.module("lodemap.parsers.languages.sql.statements")


def _created(text: str) -> list[Definition]:
    return _statements.created(text)


def _queried(text: bytes, definition: Definition, _: SchemaLookup) -> Iterable[tuple[int, bool]]:
    return _queries.uses(text, definition)


def _model_names(definition: Definition) -> Iterable[str]:
    """The class for a table, in the singular too, or the field for a column."""
    if definition.kind == "field":
        return spelt("{snake} {camel} {Pascal} {Go}", definition)
    names = spelt("{Pascal}" if definition.kind in ("table", "view") else "", definition)
    endings = (("", ""), ("s", ""), ("es", ""), ("ies", "y"))
    return [name.removesuffix(old) + new for name in names for old, new in endings if name.endswith(old)]


LANGUAGES = (
    Language(
        "sql",
        extensions=(".sql", ".ddl", ".psql", ".pgsql", ".mysql"),
        literals=(DASH_COMMENT, BLOCK_COMMENT),
        outline=_created,
        schema=Schema(_model_names, quoted_uses=_queried),
    ),
)
