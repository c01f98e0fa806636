from lodemap.parsers.facts import Definition
from lodemap.parsers.language import Language


def _created(text: str) -> list[Definition]:
    from lodemap.parsers.languages.sql.statements import created

    return created(text)


LANGUAGES = (Language("sql", extensions=(".sql", ".ddl", ".psql", ".pgsql", ".mysql"), outline=_created),)
