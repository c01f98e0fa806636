"""ASP.NET: the views of actions, partial views, layouts, Blazor's tags, and the names that Razor sees."""

import re
from collections.abc import Iterator
from functools import cached_property

from lodemap.parsers.facts import Definition
from lodemap.parsers.languages.templates.frameworks.convention import (
    Convention,
    Search,
    Surroundings,
    matches,
)
from lodemap.parsers.modules import join
from lodemap.parsers.uses import TYPE_KINDS, ImportFact
from lodemap.workspace.paths import ancestors, name_of, parent_of

_ACTION_OR_VIEW = (
    r"public [\w <>?]{1,100} (?P<action>\w+?)(?:Async)?\("
    r'|\b(?:Partial)?View\(\s*+(?:"(?P<name>[\w./~]++)"|nameof\((?P<other>\w++)\)|(?!"))'
)
_IMPORT_FILES = ("_Imports.razor", "_ViewImports.cshtml", "GlobalUsings.cs", "Usings.cs")

_partials = matches(
    r'(?:<partial\s[^<>]{0,200}?name=|Partial(?:Async)?\(\s*+|\bLayout\s*+=\s*+)"([\w./~]++)"'
)
_tags = matches(r"(?s)@\*.*?(?:\*@|\Z)|(?:(?<!\w)<|@layout\s++)(?:\w++\.)*+([A-Z]\w*+)")


def _views(text: str) -> Iterator[tuple[int, str]]:
    """`View()` with no name renders the view that is named after the action around it."""
    action = ""
    for match in re.finditer(_ACTION_OR_VIEW, text) if "View(" in text and "Controller" in text else ():
        if match["action"]:
            action = match["action"]
        elif name := match["name"] or match["other"] or action:
            yield match.start(), name


def _locate_view(search: Search, name: str) -> list[str]:
    file = name.lstrip("~/").removesuffix(".cshtml") + ".cshtml"
    controller = name_of(search.path).removesuffix("Controller.cs")
    folders = (f"Views/{controller}", "", "Shared", "Views/Shared", "Pages/Shared")
    return search.first(join(above, folder, file) for above in ancestors(search.path) for folder in folders)


def _locate_page(search: Search, name: str) -> list[str]:
    """The model of a Razor page lies beside it."""
    return search.first([join(parent_of(search.path), f"{name}.cshtml")])


def _locate_component(search: Search, name: str) -> list[str]:
    return search.nearest(search.tree.files_named(f"{name}.razor"))


class RazorNames(Surroundings):
    """A template sees its code-behind class, the types beside and above it, and those that it inherits a
    `using` for."""

    def owner(self, name: str, line: int) -> tuple[str, int] | None:
        behind = f"{self.path}.cs"
        return (behind, 1) if behind.endswith(".razor.cs") and self.tree.has(behind) else None

    def exposes(self, definition: Definition) -> bool:
        """The markup is outside the class that stands for its `@code` blocks."""
        return definition.parent < 0

    def sees(self, path: str, definition: Definition, container: str) -> bool:
        is_above = parent_of(path) in ancestors(self.path) and path.endswith(".cs")
        return definition.kind in TYPE_KINDS and (container in self._namespaces or is_above)

    @cached_property
    def _namespaces(self) -> set[str]:
        files = (join(folder, name) for folder in ancestors(self.path) for name in _IMPORT_FILES)
        facts = (fact for path in filter(self.tree.has, files) for fact in self.tree.imports(path))
        return {fact.module for fact in map(ImportFact._make, facts) if fact.member == "*"}


CONVENTIONS = (
    Convention("asp.net", ("csharp",), _views, _locate_view),
    Convention("asp.net", ("razor",), _partials, _locate_view),
    Convention("razor page", ("csharp",), matches(r"class (\w+)Model\b", sign="PageModel"), _locate_page),
    Convention("blazor", ("razor",), _tags, _locate_component),
)
