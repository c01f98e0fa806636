from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.parsers.facts import Definition
from lodemap.parsers.language import Language
from lodemap.parsers.literals import BLOCK_COMMENT, DASH_COMMENT

if TYPE_CHECKING:
    from lodemap.parsers.languages.sql import statements as _statements
else:
    _statements = lazy.module("lodemap.parsers.languages.sql.statements")


def _created(text: str) -> list[Definition]:
    return _statements.created(text)


LANGUAGES = (
    Language(
        "sql",
        extensions=(".sql", ".ddl", ".psql", ".pgsql", ".mysql"),
        literals=(DASH_COMMENT, BLOCK_COMMENT),
        outline=_created,
    ),
)
