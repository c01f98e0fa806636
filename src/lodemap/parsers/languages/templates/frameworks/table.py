"""Every framework's conventions, and the facts that they add to a file."""

import re
from collections.abc import Iterable, Iterator

from lodemap.parsers.facts import MAX_NAME, Facts
from lodemap.parsers.languages.templates.frameworks import (
    angular,
    aspnet,
    golang,
    jinja,
    laravel,
    paths,
    rails,
    spring,
    tags,
)
from lodemap.parsers.languages.templates.frameworks.convention import Convention, Registry, Surroundings
from lodemap.parsers.languages.templates.names import (
    DECLARED,
    NAMED,
    TemplateName,
    declaration_key,
    use_key,
    words,
)

_CONVENTIONS: list[Convention] = [
    each for module in (paths, aspnet, laravel, rails, spring, tags) for each in module.CONVENTIONS
]

_COMMENT = r"[ \t]{0,200}+(?://|/\*|\* |# |-#|\{#[\s{-]|\{\{--|<%#|@\*)"

LOCATORS = {convention.name: convention.locate for convention in _CONVENTIONS}
REGISTRIES: dict[str, Registry] = {
    each.name: each for module in (angular, golang, jinja) for each in module.REGISTRIES
}
SURROUNDINGS: dict[str, type[Surroundings]] = {
    "angular": angular.TemplateFile,
    "erb": rails.Helpers,
    "razor": aspnet.RazorNames,
    "typescript": angular.InlineTemplates,
    "vue": tags.VueComponent,
}
"""By the language of the file that holds the template."""


def with_template_names(language: str, text: str, facts: Facts) -> Facts:
    """Add the names that a file uses and declares, and the keys under which the index finds the file."""
    readers = [(each.name, each.read) for each in _CONVENTIONS if language in each.languages]
    readers += [(name, each.uses[language]) for name, each in REGISTRIES.items() if language in each.uses]
    named = list(_on_lines(text, ((at, how, name, "") for how, read in readers for at, name in read(text))))
    declarations = (
        (at, how, name, symbol)
        for how, each in REGISTRIES.items()
        if language in each.declarations
        for at, name, symbol in each.declarations[language](text)
    )
    declared = list(_on_lines(text, declarations))
    if not named and not declared:
        return facts
    keys = {
        use_key(word)
        for convention, name in {(each.convention, each.name) for each in named}
        for word in ([name] if convention in REGISTRIES else words(name))
    }
    keys.update(declaration_key(each.name) for each in declared)
    keys.update(declaration_key(each.symbol.rpartition(".")[2]) for each in declared if each.symbol)
    stored = {NAMED: list(map(tuple, dict.fromkeys(named))), DECLARED: list(map(tuple, declared))}
    return facts._replace(uses=facts.uses | stored, mentions=[*facts.mentions, *sorted(keys)])


def _on_lines(text: str, found: Iterable[tuple[int, str, str, str]]) -> Iterator[TemplateName]:
    """The names in source order, without those on a line that is a comment."""
    line, line_start, counted_to = 1, 0, 0
    for offset, convention, name, symbol in sorted(found):
        line += text.count("\n", counted_to, offset)
        line_start, counted_to = text.rfind("\n", counted_to, offset) + 1 or line_start, offset
        if len(name) <= MAX_NAME and words(name) and not re.compile(_COMMENT).match(text, line_start):
            yield TemplateName(line, convention, name, symbol)
