"""Turn links into the `Reference` records of `refs`, `callers` and `callees`, with the text of each line."""

from collections.abc import Iterable

from lodemap.index.graph.imports import importers, imports
from lodemap.index.graph.links import Link, derived, incoming, outgoing
from lodemap.index.resolve.resolver import resolver_of
from lodemap.index.search.targets import Target
from lodemap.index.storage.caveats import encoding_note
from lodemap.index.storage.snapshot import Snapshot
from lodemap.records import Reference, Results
from lodemap.workspace.file_roles import Role

MAX_TEXT = 200


def references(snapshot: Snapshot, target: Target) -> Results[Reference]:
    """Every use, subtype and override. For a file: its imports, and other files' uses of what it defines."""
    if target.ordinal is not None:
        links = _into_symbol(snapshot, target, target.ordinal)
        return _records(snapshot, [*links, *derived(snapshot, target.path, target.ordinal)])
    imported = [
        Reference(path, each.line, "", "resolved", _text(snapshot, path, each.line), "import", target.path)
        for path in importers(snapshot, target.path)
        for each in imports(snapshot, path)
        if target.path in each.paths
    ]
    uses = _records(snapshot, (link for link in _into_lines(snapshot, target) if link.kind != "import"))
    return _noted(snapshot, imported + uses)


def callers(snapshot: Snapshot, target: Target) -> Results[Reference]:
    """The calls of a symbol; for a file, other files' calls into it."""
    if target.ordinal is None:
        links = _into_lines(snapshot, target)
    else:
        links = _into_symbol(snapshot, target, target.ordinal)
    return _records(snapshot, (link for link in links if link.kind == "call"))


def callees(snapshot: Snapshot, target: Target) -> Results[Reference]:
    """The calls that a symbol or some lines make to definitions in the tree."""
    links = outgoing(snapshot, target.path, target.start_line, target.end_line, guesses=True)
    return _records(snapshot, (link for link in links if link.kind == "call"), name_targets=True)


def _into_symbol(snapshot: Snapshot, target: Target, ordinal: int) -> list[Link]:
    """The uses of a symbol. A target given by name covers all overloads, and one given by line only one."""
    definition = snapshot.definitions(target.path)[ordinal]
    alone = (target.start_line, target.end_line) == (definition.start_line, definition.end_line)
    return incoming(snapshot, target.path, ordinal, guesses=True, alone=alone)


def _into_lines(snapshot: Snapshot, target: Target) -> list[Link]:
    if not resolver_of(snapshot).program.parsed(target.path):
        return []
    definitions = enumerate(snapshot.definitions(target.path))
    ordinals = {
        each.qualified_name: n
        for n, each in definitions
        if target.start_line <= each.name_line <= target.end_line
    }
    # A call of a class also links to its constructor, so keep one link for each line and kind.
    found = (
        link for ordinal in reversed(ordinals.values()) for link in incoming(snapshot, target.path, ordinal)
    )
    links = {(link.path, link.line, link.kind): link for link in found}.values()
    return [
        link
        for link in links
        if link.path != target.path or not target.start_line <= link.line <= target.end_line
    ]


def _records(snapshot: Snapshot, links: Iterable[Link], *, name_targets: bool = False) -> Results[Reference]:
    """Make one record for each line and target, with resolved links first and source before tests."""

    def order(link: Link) -> tuple[object, ...]:
        file = snapshot.file(link.path)
        return not link.resolved, file.role if file else Role.SOURCE, link.path, link.line, link.kind == "use"

    found: dict[tuple[object, ...], Reference] = {}
    for link in sorted(links, key=order):
        called = snapshot.definitions(link.target.path)[link.target.ordinal].qualified_name
        container = snapshot.definitions(link.path)[link.holder].qualified_name if link.holder >= 0 else ""
        record = Reference(
            link.path,
            link.line,
            called if name_targets else container,
            "resolved" if link.resolved else "guess",
            _text(snapshot, link.path, link.line),
            link.kind,
            f"{link.target.path}:{called}",
        )
        found.setdefault((link.path, link.line, record.target), record)
    return _noted(snapshot, list(found.values()))


def _noted(snapshot: Snapshot, found: list[Reference]) -> Results[Reference]:
    return Results(found, note=encoding_note(snapshot, (each.path for each in found)))


def _text(snapshot: Snapshot, path: str, line: int) -> str:
    text = snapshot.lines(path)[line - 1][: 10 * MAX_TEXT].strip()
    return text if len(text) <= MAX_TEXT else f"{text[: MAX_TEXT - 1]}…"
