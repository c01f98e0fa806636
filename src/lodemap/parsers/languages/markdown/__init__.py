from lodemap.parsers.facts import Definition
from lodemap.parsers.language import Language


def _sections(text: str) -> list[Definition]:
    from lodemap.parsers.languages.markdown.headings import sections

    return sections(text)


LANGUAGES = (
    Language(
        "markdown", extensions=(".md", ".markdown", ".mdx", ".mdown", ".mkd", ".mdc"), outline=_sections
    ),
)
