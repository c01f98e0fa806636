"""Turn links and occurrences into `Reference` records, in the order in which they are listed."""

from collections import Counter
from collections.abc import Iterable

from lodemap.index.graph.accounting.mentions import IN_CODE, WHERE_ORDER, Occurrence
from lodemap.index.graph.links import Link
from lodemap.index.storage.snapshot import Snapshot
from lodemap.records import Reference
from lodemap.workspace.file_roles import Role

MAX_TEXT = 200
_FIRST_MENTIONS = 2


def link_records(snapshot: Snapshot, links: Iterable[Link], *, name_targets: bool = False) -> list[Reference]:
    """Make one record for each line and target, with resolved links first and source before tests."""

    def order(link: Link) -> tuple[object, ...]:
        return not link.resolved, _role(snapshot, link.path), link.path, link.line, link.kind == "use"

    found: dict[tuple[object, ...], Reference] = {}
    for link in sorted(links, key=order):
        called = snapshot.definitions(link.target.path)[link.target.ordinal].qualified_name
        container = snapshot.definitions(link.path)[link.holder].qualified_name if link.holder >= 0 else ""
        record = Reference(
            link.path,
            link.line,
            called if name_targets else container,
            "resolved" if link.resolved else "guess",
            line_text(snapshot, link.path, link.line),
            link.kind,
            f"{link.target.path}:{called}",
        )
        found.setdefault((link.path, link.line, record.target), record)
    return list(found.values())


def line_records(snapshot: Snapshot, found: Iterable[Occurrence], name: str, target: str) -> list[Reference]:
    records = []
    for each in _ordered(snapshot, found):
        holder = snapshot.enclosing(each.path, each.line)
        records.append(
            Reference(
                each.path,
                each.line,
                "" if holder is None else snapshot.definitions(each.path)[holder].qualified_name,
                "resolved" if each.resolved else "guess",
                line_text(snapshot, each.path, each.line, name),
                each.kind,
                target,
                each.where,
            )
        )
    return records


def _ordered(snapshot: Snapshot, found: Iterable[Occurrence]) -> list[Occurrence]:
    """Sure lines first, and where a key is set before where it is read. Mentions go from likely to idle.

    A file's first mentions come before any file's further ones, so that a short list covers many files.
    """
    earlier: Counter[tuple[str, str]] = Counter()

    def order(each: Occurrence) -> tuple[object, ...]:
        role = _role(snapshot, each.path)
        if not each.where:
            return False, not each.resolved, each.kind != "set", role
        earlier[each.path, each.where] += 1
        is_aside = each.where not in IN_CODE, role >= Role.GENERATED
        is_further = earlier[each.path, each.where] > _FIRST_MENTIONS
        return (
            True,
            is_aside,
            is_further,
            not each.is_related,
            role is Role.TEST,
            WHERE_ORDER.index(each.where),
        )

    return sorted(sorted(found), key=order)


def _role(snapshot: Snapshot, path: str) -> Role:
    file = snapshot.file(path)
    return file.role if file else Role.SOURCE


def line_text(snapshot: Snapshot, path: str, line: int, name: str = "") -> str:
    """A line without its indent. A long one is cut to the part around `name`, or to its start."""
    text = snapshot.lines(path)[line - 1].strip()
    if len(text) > MAX_TEXT and (at := text.find(name)) > MAX_TEXT // 2:
        text = f"…{text[at - MAX_TEXT // 4 : at + MAX_TEXT]}"
    return text if len(text) <= MAX_TEXT else f"{text[: MAX_TEXT - 1]}…"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
