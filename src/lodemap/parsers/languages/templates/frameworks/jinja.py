"""The filters, tags and functions of Django, Jinja and Twig, whose templates share one syntax."""

import re
from collections.abc import Iterator

from lodemap.parsers.languages.embedded import STRING, after_brackets
from lodemap.parsers.languages.templates.frameworks.convention import Registry, Search
from lodemap.parsers.languages.templates.frameworks.golang import is_go_template
from lodemap.workspace.paths import name_of, parent_of

_TAG = (
    r"\{(?:#[^#]*+#\}|%-?\s*+(?:comment|raw|verbatim)\b(?s:.*?)(?:%-?\s*+end(?:comment|raw|verbatim)|\Z)"
    r"|([{%](?:[^{}%]++|\{(?![{%])|\}(?!\})|%(?!\}))*+))"
)
_USE = rf"{STRING}|macro \w++|(?:\||(?<=\{{)%-?|\bis(?: not)? )\s*+(\w++)|(?<![\w.])(\w++)(?=\()"
_KEYWORD = r"end\w*+|if|el(?:se|if|seif)|for|block|extends|include|load|set|with|from|import"

_PYTHON_SIGNS = ("register.", "template_", ".filters", ".globals", "@library.")
_DECORATOR = (
    r"@(?:(?:register|library)\.(filter|tag|simple_tag|simple_block_tag|inclusion_tag|global_function)"
    r"|\w++\.(?:app_)?template_(?:filter|global|test))\b((?s:.){0,500}?)\bdef (\w++)"
)
_FIRST_STRING = r"""\(\s*+["'](\w++)["']"""
_NAME_ARGUMENT = r"""(?s)\([^@]*?\bname\s*+=\s*+["'](\w++)["']"""
_FUNCTION = r"(?:\w++\.)*+(?P<function>\w++)(?![ \t]*+[\w(\[])"
_NAME = r"""["'](?P<name>\w++)["']"""
_STATEMENTS = (
    rf"register\.(?:filter|tag)\(\s*+{_NAME},\s*+{_FUNCTION}",
    rf"\.(?:filters|globals)\[{_NAME}\]\s*+=\s*+{_FUNCTION}",
    rf"\.add_(?:app_)?template_(?:filter|global|test)\(\s*+{_FUNCTION}(?:,\s*+(?:name=)?{_NAME})?",
)
_UPDATE = r"\.(?:filters|globals)\.update(?=\()"
_ENTRY = rf"""[({{,]\s*+["']?(?P<name>\w++)(?:["']:|=)\s*+{_FUNCTION}"""
_TWIG = (
    rf"(?:new [\w\\]*Twig_?(?:Simple)?|#\[AsTwig)(?:Filter|Function|Test)\(\s*+(?:name: )?{_NAME}"
    r"""(?:,\s*+(?:(?:\[|array\()(?:\$this|(?P<type>\w++)::class),\s*+["']|\$this->)(?P<function>\w++))?"""
)


def _used(text: str) -> Iterator[tuple[int, str]]:
    for tag in re.finditer(_TAG, text) if "{%" in text or ("{{" in text and not is_go_template(text)) else ():
        for use in re.compile(_USE).finditer(text, *tag.span(1)) if tag[1] else ():
            if (group := use.lastindex) and not re.fullmatch(_KEYWORD, use[group]):
                yield use.start(group), use[group]


def _in_python(text: str) -> Iterator[tuple[int, str, str]]:
    if not any(sign in text for sign in _PYTHON_SIGNS):
        return
    for decorator in re.finditer(_DECORATOR, text):
        kind, arguments, function = decorator.groups()
        # The first argument of an inclusion tag is its template.
        first = kind != "inclusion_tag" and re.match(_FIRST_STRING, arguments)
        stated = first or re.match(_NAME_ARGUMENT, arguments)
        yield decorator.start(), stated[1] if stated else function, ""
    entries = [match for pattern in _STATEMENTS for match in re.finditer(pattern, text)]
    end = 0
    while update := re.compile(_UPDATE).search(text, end):
        end = after_brackets(text, update.end()) or len(text)
        entries += re.compile(_ENTRY).finditer(text, update.end(), end)
    for entry in entries:
        yield entry.start("function"), entry["name"] or entry["function"], entry["function"]


def _in_php(text: str) -> Iterator[tuple[int, str, str]]:
    for match in re.finditer(_TWIG, text) if "Twig" in text else ():
        yield match.start(), match["name"], ".".join(filter(None, match.group("type", "function")))


def _is_loaded(search: Search, path: str) -> bool:
    """A Django template has to load a library of tags."""
    if name_of(parent_of(path)) != "templatetags":
        return True
    loads = re.findall(r"\{%\s*+load\s([^%]*+)", search.tree.text(search.path))
    return any(name_of(path).removesuffix(".py") in each.split() for each in loads)


REGISTRIES = (
    Registry(
        "jinja",
        dict.fromkeys(("html", "text", "xml"), _used),
        {"python": _in_python, "php": _in_php},
        _is_loaded,
    ),
)
