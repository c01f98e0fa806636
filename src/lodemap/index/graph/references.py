"""The answers of `refs`, `callers` and `callees`, with a note on whatever they leave out."""

from collections.abc import Iterable

from lodemap.index.graph.accounting.accounts import account_of
from lodemap.index.graph.accounting.mentions import IN_CODE
from lodemap.index.graph.accounting.routes import requested_handlers
from lodemap.index.graph.accounting.rows import counted, line_records, link_records
from lodemap.index.graph.links import outgoing
from lodemap.index.search.targets import find_target
from lodemap.index.storage.caveats import encoding_note
from lodemap.index.storage.snapshot import Snapshot
from lodemap.records import Reference, Results
from lodemap.workspace.paths import printable

_CALLING = ("call", "read")


def references(snapshot: Snapshot, typed: str) -> Results[Reference]:
    """Every use, subtype and override, then every mention. For a file: its imports, and uses of its symbols.

    Each other line that holds the name is counted in `unlisted`.
    """
    account = account_of(snapshot, typed)
    found = account.uses + line_records(snapshot, account.rest.mentions, account.name, account.target)
    notes = [account.note]
    if others := len(account.rest.explained - account.definitions):
        lines = f"{counted(others, 'line')} that {'define or use' if others > 1 else 'defines or uses'}"
        notes += ["" if found else "no use found", f"not listed: {lines} another {printable(account.name)}"]
    return _noted(snapshot, found, notes, len(account.rest.explained))


def callers(snapshot: Snapshot, typed: str) -> Results[Reference]:
    """The calls of a symbol or, if none is known, its mentions in code. For a file: calls into it."""
    account = account_of(snapshot, typed, calls_only=True)
    calls = [each for each in account.uses if each.kind in _CALLING]
    mentions = [each for each in account.rest.mentions if each.where in IN_CODE]
    notes = [account.note]
    if calls:
        notes += [f"refs also lists {counted(len(mentions), 'mention')} in code"] if mentions else []
        return _noted(snapshot, calls, notes)
    if mentions:
        notes.append("no call is resolved, but these mentions may be calls")
    if others := sum(each.kind != "import" for each in account.uses):
        notes += ["" if mentions else "no direct call", f"refs lists {counted(others, 'other use')}"]
    return _noted(snapshot, line_records(snapshot, mentions, account.name, account.target), notes)


def callees(snapshot: Snapshot, typed: str) -> Results[Reference]:
    """The calls that a symbol or some lines make to definitions in the tree."""
    target = find_target(snapshot, typed)
    links = outgoing(snapshot, target.path, target.start_line, target.end_line, guesses=True)
    calls = [*(link for link in links if link.kind == "call"), *requested_handlers(snapshot, target)]
    return _noted(snapshot, link_records(snapshot, calls, name_targets=True))


def _noted(
    snapshot: Snapshot, found: list[Reference], notes: Iterable[str] = (), unlisted: int = 0
) -> Results[Reference]:
    note = "; ".join(filter(None, [*notes, encoding_note(snapshot, (each.path for each in found))]))
    return Results(found, note=note, unlisted=unlisted)
