from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.parsers.facts import Definition
from lodemap.parsers.language import Language

if TYPE_CHECKING:
    from lodemap.parsers.languages.markdown import headings as _headings
else:
    _headings = lazy.module("lodemap.parsers.languages.markdown.headings")


def _sections(text: str) -> list[Definition]:
    return _headings.sections(text)


LANGUAGES = (
    Language(
        "markdown", extensions=(".md", ".markdown", ".mdx", ".mdown", ".mkd", ".mdc"), outline=_sections
    ),
)
