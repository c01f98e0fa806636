"""Who uses a symbol, and what it calls, as records with the text of each line."""

from collections.abc import Iterable

from lodemap.index.caveats import encoding_note
from lodemap.index.graph.imports import importers, imports
from lodemap.index.graph.links import Link, derived, incoming, outgoing
from lodemap.index.graph.resolver import resolver_of
from lodemap.index.targets import Target
from lodemap.index.view import View
from lodemap.records import Reference, Results
from lodemap.workspace.kinds import Role

MAX_TEXT = 200


def references(view: View, target: Target) -> Results[Reference]:
    """Every use, subtype and override. For a file: its imports, and other files' uses of what it defines."""
    if target.ordinal is not None:
        links = _into_symbol(view, target, target.ordinal)
        return _records(view, [*links, *derived(view, target.path, target.ordinal)])
    imported = [
        Reference(path, each.line, "", "resolved", _text(view, path, each.line), "import", target.path)
        for path in importers(view, target.path)
        for each in imports(view, path)
        if target.path in each.paths
    ]
    uses = _records(view, (link for link in _into_lines(view, target) if link.kind != "import"))
    return _noted(view, imported + uses)


def callers(view: View, target: Target) -> Results[Reference]:
    """The calls of a symbol; for a file, other files' calls into it."""
    if target.ordinal is None:
        links = _into_lines(view, target)
    else:
        links = _into_symbol(view, target, target.ordinal)
    return _records(view, (link for link in links if link.kind == "call"))


def callees(view: View, target: Target) -> Results[Reference]:
    """The calls in a symbol or in some lines, of what the tree defines."""
    links = outgoing(view, target.path, target.start_line, target.end_line, guesses=True)
    return _records(view, (link for link in links if link.kind == "call"), name_targets=True)


def _into_symbol(view: View, target: Target, ordinal: int) -> list[Link]:
    """A name spans all of its overloads; a line picks out one."""
    definition = view.definitions(target.path)[ordinal]
    alone = (target.start_line, target.end_line) == (definition.start_line, definition.end_line)
    return incoming(view, target.path, ordinal, guesses=True, alone=alone)


def _into_lines(view: View, target: Target) -> list[Link]:
    if not resolver_of(view).parsed(target.path):
        return []
    definitions = enumerate(view.definitions(target.path))
    ordinals = {
        each.qualified_name: n
        for n, each in definitions
        if target.start_line <= each.name_line <= target.end_line
    }
    # The calls of a class are those of its constructor too: one link for each line and kind is enough.
    found = (link for ordinal in reversed(ordinals.values()) for link in incoming(view, target.path, ordinal))
    links = {(link.path, link.line, link.kind): link for link in found}.values()
    return [
        link
        for link in links
        if link.path != target.path or not target.start_line <= link.line <= target.end_line
    ]


def _records(view: View, links: Iterable[Link], *, name_targets: bool = False) -> Results[Reference]:
    """Resolved before guessed, source before tests, and one record for each line and target."""

    def order(link: Link) -> tuple[object, ...]:
        file = view.file(link.path)
        return not link.resolved, file.role if file else Role.SOURCE, link.path, link.line, link.kind == "use"

    found: dict[tuple[object, ...], Reference] = {}
    for link in sorted(links, key=order):
        called = view.definitions(link.target.path)[link.target.ordinal].qualified_name
        holder = view.definitions(link.path)[link.holder].qualified_name if link.holder >= 0 else ""
        record = Reference(
            link.path,
            link.line,
            called if name_targets else holder,
            "resolved" if link.resolved else "guess",
            _text(view, link.path, link.line),
            link.kind,
            f"{link.target.path}:{called}",
        )
        found.setdefault((link.path, link.line, record.target), record)
    return _noted(view, list(found.values()))


def _noted(view: View, found: list[Reference]) -> Results[Reference]:
    return Results(found, note=encoding_note(view, (each.path for each in found)))


def _text(view: View, path: str, line: int) -> str:
    text = view.lines(path)[line - 1][: 10 * MAX_TEXT].strip()
    return text if len(text) <= MAX_TEXT else f"{text[: MAX_TEXT - 1]}…"
