"""Angular: the selectors of components and directives, pipes, and the class that owns a template."""

import re
from collections.abc import Iterator
from functools import cached_property

from lodemap.parsers.languages.components import angular
from lodemap.parsers.languages.templates.frameworks.convention import (
    Reader,
    Registry,
    Surroundings,
    matches,
    plain,
)
from lodemap.workspace.paths import name_of, parent_of

_COMMENT = r"<!--(?s:.*?)(?:-->|\Z)"

_elements = matches(rf"{_COMMENT}|<(?!ng-)([a-z]\w*+(?:-\w++)++)(?=[\s/>])")
_attributes = matches(rf"""{_COMMENT}|="[^"]*+"|\{{\{{[^{{}}]*+|\s[*\[]?([a-z]++[A-Z]\w*+)(?=[\]=\s/>])""")
_selectors = matches(r"""selector:\s*+["'`]\[?([\w-]++)\]?["'`]""", sign="@angular/core")
_pipe_names = matches(r"""@Pipe\(\s*+\{[^{}]{0,200}?\bname:\s*+["']([\w$]++)["']""", sign="@Pipe")


def _selected(template: str) -> list[tuple[int, str]]:
    return [*_elements(template), *_attributes(template)]


def _inline(read: Reader) -> Reader:
    def read_inline(text: str) -> Iterator[tuple[int, str]]:
        for start, template in angular.inline_templates(text):
            yield from ((start + offset, name) for offset, name in read(template))

    return read_inline


class TemplateFile(Surroundings):
    """The owner of a template file is the component beside it whose `templateUrl` names it."""

    def owner(self, name: str, line: int) -> tuple[str, int] | None:
        return None if name in self._variables else self._component

    @cached_property
    def _variables(self) -> set[str]:
        return angular.variables(self.tree.text(self.path))

    @cached_property
    def _component(self) -> tuple[str, int] | None:
        url = re.compile(rf"""templateUrl\s*:\s*["'`](?:\./)?{re.escape(name_of(self.path))}["'`]""")
        beside = (path for path in self.tree.files_in(parent_of(self.path)) if path.endswith(".ts"))
        for path in sorted(beside, key=lambda path: path != self.path.removesuffix("html") + "ts"):
            if found := url.search(text := self.tree.text(path)):
                return path, text.count("\n", 0, found.start()) + 1
        return None


class InlineTemplates(Surroundings):
    """The owner of an inline template is the class that it decorates."""

    def owner(self, name: str, line: int) -> tuple[str, int] | None:
        for lines, variables in self._templates:
            if line in lines and name not in variables:
                return self.path, line
        return None

    @cached_property
    def _templates(self) -> list[tuple[range, set[str]]]:
        text = self.tree.text(self.path)
        return [
            (range(first, first + template.count("\n") + 1), angular.variables(template))
            for start, template in angular.inline_templates(text)
            for first in [text.count("\n", 0, start) + 1]
        ]


# A template with no binding in it cannot be told from other HTML.
REGISTRIES = (
    Registry(
        "selector",
        {"angular": _selected, "html": _elements, "typescript": _inline(_selected)},
        {"typescript": plain(_selectors)},
    ),
    Registry(
        "pipe",
        {"angular": angular.pipes, "typescript": _inline(angular.pipes)},
        {"typescript": plain(_pipe_names)},
    ),
)
