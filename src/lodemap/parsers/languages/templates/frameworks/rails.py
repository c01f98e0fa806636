"""Rails: the view of each action, what `render` and `layout` name, and the helpers that a view can call."""

import re
from collections.abc import Iterator

from lodemap.parsers.facts import Definition
from lodemap.parsers.languages.templates.frameworks.convention import (
    Convention,
    Search,
    Surroundings,
    matches,
)
from lodemap.parsers.modules import join
from lodemap.workspace.paths import name_of, parent_of

_PLACE = r"(|.*/)app/(controllers|mailers|views|helpers)/(.+)"
_FORMATS = ("html", "turbo_stream", "js", "json", "text", "xml", "atom", "rss", "csv")
_SUFFIXES = (
    *(f".{each}.erb" for each in _FORMATS),
    *(".html.haml", ".html.slim", ".json.jbuilder", ".xml.builder", ".atom.builder", ".rss.builder"),
    *(".erb", ".haml", ".slim", ".jbuilder"),
)
_RENDER = (
    r"""(?:render(?:_to_string)?|partial!)[ (]++(?:(?::?(?:action|template)(?::| =>) *+)?"""
    r"""(?:["'](?P<path>[\w/]++)["']|:(?P<action>\w++)(?! *+=>))|@(?P<records>[a-z_]++)(?![.\w]))"""
)
_HAS_ACTIONS = r"class [\w:]+(?:Controller|Mailer) <"

_methods = matches(r"(?m)^[ \t]++def (\w++)(?![.?!=])")
_partials = matches(r"""partial(?::| =>) *+["']([\w/]++)["']""")
_base_controller = matches(r"class (Application)Controller <")
_layouts = matches(r"""layout(?::| =>)? ++["']([\w/]++)["']""")


def _actions(text: str) -> Iterator[tuple[int, str]]:
    if ("Controller" in text or "Mailer" in text) and re.search(_HAS_ACTIONS, text):
        yield from _methods(re.split(r"\n *+(?:private|protected)\n", text, maxsplit=1)[0])


def _rendered(text: str) -> Iterator[tuple[int, str]]:
    for match in re.finditer(_RENDER, text):
        if records := match["records"]:
            # A record is shown by the partial of its model, whether the variable is one or many.
            one = re.sub(r"ies$", "y", records).removesuffix("s")
            yield match.start(), f"{records if one != records else re.sub('y$', 'ie', one) + 's'}/_{one}"
        else:
            yield match.start(), match["path"] or match["action"]


def _files(search: Search, name: str, prefix: str = "") -> list[str]:
    """The file of each format. A name with no folder is in that of the controller, or in `application`."""
    if not (place := re.fullmatch(_PLACE, search.path)):
        return []
    application, layer, inner = place.groups()
    own = parent_of(inner) if layer == "views" else inner.removesuffix(".rb").removesuffix("_controller")
    for folder in [parent_of(name).lstrip("/")] if "/" in name else [own, "application"]:
        stem = join(application, "app/views", folder, prefix + name_of(name))
        beside = search.tree.files_in(parent_of(stem))
        if found := [path for path in beside if path.startswith(stem) and path[len(stem) :] in _SUFFIXES]:
            return found
    return []


def _locate_rendered(search: Search, name: str) -> list[str]:
    """`render "form"` means a partial in a view, and an action's view in a controller."""
    prefixes = ("", "_") if "app/controllers/" in search.path else ("_", "")
    return _files(search, name, prefixes[0]) or _files(search, name, prefixes[1])


def _locate_layout(search: Search, name: str) -> list[str]:
    return _files(search, f"layouts/{name}") or _files(search, name, "_")


def _locate_default_layout(search: Search, name: str) -> list[str]:
    return _files(search, f"layouts/{name.lower()}")


class Helpers(Surroundings):
    """A view can call the methods of every helper module, and those that a controller lists."""

    def owner(self, name: str, line: int) -> tuple[str, int] | None:
        """The template of a ViewComponent lies beside its class."""
        component = re.sub(r"_component\.[\w+.]++$", "_component.rb", self.path)
        return (component, 1) if component != self.path and self.tree.has(component) else None

    def sees(self, path: str, definition: Definition, container: str) -> bool:
        own, other = re.fullmatch(_PLACE, self.path), re.fullmatch(_PLACE, path)
        if not own or not other or own[1] != other[1] or definition.kind not in ("method", "property"):
            return False
        if other[2] == "helpers":
            return container.endswith("Helper")
        listed = rf"helper_method[ (][\s\w:,?!]*?:{re.escape(definition.name)}(?![\w?!])"
        is_shared = other[3].startswith(("application_", "concerns/"))
        is_own = own[3].startswith(other[3].removesuffix("_controller.rb") + "/")
        return (is_shared or is_own) and bool(re.search(listed, self.tree.text(path)))


# Haml and Slim have no language of their own, and so are text.
_RENDERING = ("ruby", "erb", "text")

CONVENTIONS = (
    Convention("rails action", ("ruby",), _actions, _files),
    Convention("rails render", _RENDERING, _rendered, _locate_rendered),
    Convention("rails partial", _RENDERING, _partials, lambda search, name: _files(search, name, "_")),
    Convention("rails default layout", ("ruby",), _base_controller, _locate_default_layout),
    Convention("rails layout", _RENDERING, _layouts, _locate_layout),
)
