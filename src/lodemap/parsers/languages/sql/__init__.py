from lodemap.parsers.facts import Definition
from lodemap.parsers.language import Language
from lodemap.parsers.literals import BLOCK_COMMENT, DASH_COMMENT


def _created(text: str) -> list[Definition]:
    from lodemap.parsers.languages.sql.statements import created

    return created(text)


LANGUAGES = (
    Language(
        "sql",
        extensions=(".sql", ".ddl", ".psql", ".pgsql", ".mysql"),
        literals=(DASH_COMMENT, BLOCK_COMMENT),
        outline=_created,
    ),
)
