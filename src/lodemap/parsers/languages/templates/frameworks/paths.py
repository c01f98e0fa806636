"""Templates that a string names by path: in Django, Jinja, Twig, Go, Angular, Express and many others."""

import re
from collections.abc import Iterator

from lodemap.parsers.languages.templates.frameworks.convention import Convention, Search, matches
from lodemap.parsers.modules import join
from lodemap.workspace.paths import parent_of

_ROOTS = r"[\w-]*templates?|views?|jinja2|tmpl|tpl|_?includes|_?layouts|partials|webapp"
_ENDING = (
    r"\.(?:html?|twig|jinja2?|j2|njk|liquid|tmpl|tpl|gohtml|gotmpl|hbs|mustache|ejs|pug|erb|haml|slim|ftlh?"
    r"""|vm|jspf?|cshtml|mako|tera|(?P<other>txt|xml))(?=["'`])"""
)
_START = r"""["'`]([\w./-]++)$"""
_RENDERING = r"(?i)render|templ|view|include|extends|parse|\.html\("
_INSIDE_TAG = r"(?:\{[%{]|<[%#]|<jsp:)(?:[^%}>]|\}(?!\}))*+$"
_LOOK_BACK = 200
_GENERIC_VIEW = (
    r"\nclass \w++\([^()]*?(Create|Update|Delete|Detail|List)View\b[^()]*+\):.*+((?:\n(?: .*+)?)*+)"
)
_VIEW_SUFFIXES = {
    "Create": "form",
    "Update": "form",
    "Delete": "confirm_delete",
    "Detail": "detail",
    "List": "list",
}

_CODE = (
    "python",
    "php",
    "go",
    "ruby",
    "java",
    "kotlin",
    "csharp",
    "rust",
    "javascript",
    "typescript",
    "yaml",
)
_MARKUP = ("html", "text", "ejs", "jsp")
_EXPRESS_SUFFIXES = (".ejs", ".pug", ".hbs", ".handlebars", ".njk", ".liquid", ".mustache", ".twig", ".html")


def _strings(text: str) -> Iterator[tuple[int, str, str]]:
    """Each string that ends like a template's name: its offset, its content and the text before it."""
    for ending in re.finditer(_ENDING, text):
        before = text[max(ending.start() - _LOOK_BACK, 0) : ending.start()]
        if start := re.search(_START, before):
            yield ending.start(), start[1] + ending[0], before[: start.start()]


def _in_code(text: str) -> Iterator[tuple[int, str]]:
    """A name such as `index.html` or `a/notes.txt` may be any file, so it counts only where one renders."""
    for offset, name, before in _strings(text):
        is_plain = "/" not in name or name.endswith((".txt", ".xml"))
        if not name.startswith("/") and (not is_plain or re.search(_RENDERING, before[-100:])):
            yield offset, name


def _in_markup(text: str) -> Iterator[tuple[int, str]]:
    """Only a string inside a template's tag counts. Any other is a link between pages."""
    return ((offset, name) for offset, name, before in _strings(text) if re.search(_INSIDE_TAG, before))


def _of_generic_views(text: str) -> Iterator[tuple[int, str]]:
    """Django's generic views name their template after their model, unless they state one."""
    for view in re.finditer(_GENERIC_VIEW, text) if "View" in text and "model = " in text else ():
        model = re.search(r"(?m)^\s++model = (?:\w++\.)*+(\w++)", view[2])
        if model and "template_name" not in view[2]:
            yield view.start(1), f"{model[1].lower()}_{_VIEW_SUFFIXES[view[1]]}.html"


def _locate(search: Search, name: str) -> list[str]:
    if name.startswith(("./", "../")):
        return search.first([join(parent_of(search.path), name), join("", name)])
    return search.below(_ROOTS, [name.lstrip("/")], or_above=True)


def _locate_view(search: Search, name: str) -> list[str]:
    return search.below("views|templates", [name + suffix for suffix in _EXPRESS_SUFFIXES])


def _locate_in_app(search: Search, name: str) -> list[str]:
    return search.below(r"templates/\w+", [name])


def _locate_include(search: Search, name: str) -> list[str]:
    return _locate(search, f"{name}.ejs")


CONVENTIONS = (
    Convention("path", _CODE, _in_code, _locate),
    Convention("generic view", ("python",), _of_generic_views, _locate_in_app),
    Convention("included path", _MARKUP, _in_markup, _locate),
    Convention(
        "express",
        ("javascript", "typescript"),
        matches(r"""\.(?:render|view)\(\s*+["'`]([\w/-]++)["'`]"""),
        _locate_view,
    ),
    Convention("ejs", ("ejs",), matches(r"""include\(\s*+["']([./]*+[\w/-]++)["']"""), _locate_include),
)
