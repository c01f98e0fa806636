"""Vue, Svelte and Astro: the component that a tag names, and what a Vue template sees of its own script."""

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
from lodemap.parsers.languages.templates.names import words
from lodemap.parsers.modules import join
from lodemap.parsers.uses import ImportFact
from lodemap.workspace.paths import ancestors, name_of, parent_of

_COMPONENT_SUFFIXES = (".vue", ".svelte", ".astro")
_VUE_SUFFIXES = (".vue", ".client.vue", ".server.vue", ".global.vue")
_MAX_WORDS = 12
_SECTION = r"\b(methods|computed|watch|directives|filters|props)\s*+:\s*+\{"
_ALL_COMPONENTS = "#components"
"""The module in which Nuxt exports every component."""

_tags = matches(
    r"(?s)<(?:!--.*?(?:-->|\Z)|script\b(?![^<>]*/>).*?(?:</script|\Z)"
    r"|([A-Z]\w*+(?:-\w++)*+|[a-z]\w*+(?:-\w++)++)(?=[\s/>]))"
)
_resolved = matches(r"""resolveComponent\(\s*+["']([\w-]++)["']""")
_layouts = matches(r"""\blayout:\s*+["']([\w-]++)["']""", sign="definePageMeta")


def _in_script(text: str) -> Iterator[tuple[int, str]]:
    """The registered components that a script asks for by name."""
    yield from _resolved(text)
    for names in (
        re.finditer(rf"\{{([^{{}}]*+)\}} from .{_ALL_COMPONENTS}", text) if _ALL_COMPONENTS in text else ()
    ):
        for name in re.compile(r"(?<!as )\b[A-Z]\w*+").finditer(text, *names.span(1)):
            yield name.start(), name[0]


def _locate_tag(search: Search, tag: str) -> list[str]:
    """The component that the file imports under the tag's name or, in Vue, that needs no import."""
    name, facts = words(tag), list(map(ImportFact._make, search.tree.imports(search.path)))
    for fact in facts:
        if words(fact.alias or fact.member) == name and fact.module != _ALL_COMPONENTS:
            files = search.imported_files(fact)
            if not files or fact.member == "default" or files[0].endswith(_COMPONENT_SUFFIXES):
                return [path for path in files if path.endswith(_COMPONENT_SUFFIXES)]
            # A barrel file passes on the components below it.
            named = _files_named(search, words(fact.member), _COMPONENT_SUFFIXES)
            return search.nearest([path for path in named if path.startswith(parent_of(files[0]))])
    # The facts record no name for a component that is loaded on demand.
    loaded = (fact for fact in facts if words(name_of(fact.module).partition(".")[0]) == name)
    found = next((path for fact in loaded for path in search.imported_files(fact)), "")
    if found.endswith(_COMPONENT_SUFFIXES):
        return [found]
    return _locate_registered(search, tag) if search.path.endswith(".vue") else []


def _locate_registered(search: Search, tag: str) -> list[str]:
    if len(name := words(tag)) > _MAX_WORDS:
        return []
    return _registered(search, name) or (_registered(search, name[1:]) if name[0] == "lazy" else [])


def _registered(search: Search, name: list[str]) -> list[str]:
    """The file of this name in a `components` folder of the same package, as Nuxt and others register it."""
    packages = (each for each in ancestors(search.path) if search.tree.has(join(each, "package.json")))
    package = join(next(packages, ""), "_").removesuffix("_")
    endings = [name[start:] for start in range(len(name))] + [["index"]]
    files = [
        path
        for ending in endings
        for path in _files_named(search, ending, _VUE_SUFFIXES)
        if path.startswith(package) and "/components/" in f"/{path}"
    ]
    found = [path for path in files if _nuxt_name(path) == name] or [
        path for path in files if words(name_of(path).partition(".")[0]) == name
    ]
    # The client's and the server's halves of one component go together.
    return found if len({path.partition(".")[0] for path in found}) == 1 else search.nearest(found)


def _files_named(search: Search, name: list[str], suffixes: tuple[str, ...]) -> list[str]:
    stems = dict.fromkeys(("".join(map(str.capitalize, name)), "-".join(name)))
    return [path for stem in stems for suffix in suffixes for path in search.tree.files_named(stem + suffix)]


def _nuxt_name(path: str) -> list[str]:
    """Nuxt puts the folders before a component's name, unless the name already starts with them."""
    *folders, file = f"/{path}".rpartition("/components/")[2].split("/")
    stem = words(file.partition(".")[0].removeprefix("index"))
    prefix = words("/".join(folders).removeprefix("global"))
    repeated = next(
        start for start in range(len(prefix) + 1) if prefix[start:] == stem[: len(prefix) - start]
    )
    return prefix[:repeated] + stem


def _locate_layout(search: Search, name: str) -> list[str]:
    return search.below("layouts", [f"{name}.vue"])


class VueComponent(Surroundings):
    """Without `<script setup>`, a template sees its component's options, or the members of its class."""

    def covers(self, line: int) -> bool:
        return line not in self._script_lines

    def owner(self, name: str, line: int) -> tuple[str, int] | None:
        return (self.path, self._class_line) if self._class_line else None

    def exposes(self, definition: Definition) -> bool:
        if definition.qualified_name == f"setup.{definition.name}":
            return True
        above = [section for line, section in self._sections if line <= definition.name_line]
        is_option = definition.kind == "method" and definition.parent < 0
        return is_option and above[-1:] in (["methods"], ["computed"])

    @cached_property
    def _class_line(self) -> int:
        before, found, _ = self.tree.text(self.path).partition("export default class ")
        return before.count("\n") + 1 if found else 0

    @cached_property
    def _sections(self) -> list[tuple[int, str]]:
        """The line on which each group of options starts, and its key."""
        lines = enumerate(self.tree.text(self.path).split("\n"), 1)
        return [(number, key) for number, line in lines for key in re.findall(_SECTION, line)]

    @cached_property
    def _script_lines(self) -> range:
        text = self.tree.text(self.path)
        first, last = (text.count("\n", 0, at) + 1 for at in (text.find("<script"), text.rfind("</script")))
        return range(first, last + 1)


CONVENTIONS = (
    Convention("tag", ("vue", "svelte", "astro"), _tags, _locate_tag),
    Convention("registered component", ("vue", "javascript", "typescript"), _in_script, _locate_registered),
    Convention("nuxt layout", ("vue",), _layouts, _locate_layout),
)
