"""The view names that Spring's controllers return, and the fragments that Thymeleaf's templates insert."""

from collections.abc import Iterator

from lodemap.parsers.languages.templates.frameworks.convention import Convention, Search, matches

_SUFFIXES = (".html", ".jsp", ".ftlh", ".ftl", ".mustache", ".vm")
_NAME = r'\s*+"/?([\w/-]++)(?:\s*+::[^"\n]*+)?"(?!\s*+\+)'

_stated = matches(rf"(?:ModelAndView|setViewName|view\(\)\.name)\({_NAME}")
_returned = matches(rf"(?:\breturn|(?:VIEW|FORM|PAGE|TEMPLATE)\w{{0,80}}+\s*+=|\)(?:: String)? =){_NAME}")
_inserted = matches(r'(?:th[:-](?:replace|insert|include)|layout:decorate)="\s*+(?:~\{\s*+)?/?([\w/-]++)')


def _views(text: str) -> Iterator[tuple[int, str]]:
    if "org.springframework" in text:
        yield from _stated(text)
        yield from _returned(text) if "@Controller" in text else ()


def _locate(search: Search, name: str) -> list[str]:
    return search.below("templates|views|jsp|WEB-INF", [name + suffix for suffix in _SUFFIXES])


CONVENTIONS = (
    Convention("spring", ("java", "kotlin"), _views, _locate),
    Convention("spring", ("html",), lambda text: _inserted(text) if "th:" in text else (), _locate),
)
