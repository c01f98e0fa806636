"""Records as compact text, for the command line and for agents alike.

A list becomes one string for each record, so that it can be cut between any two.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from lodemap.records import (
    BadTarget,
    BuildReport,
    FileOutline,
    GrepHit,
    History,
    Impact,
    Import,
    Pack,
    Progress,
    Reference,
    SearchHit,
    Snippet,
    Status,
    Symbol,
)
from lodemap.workspace.paths import printable

_ROW_WIDTH = 240
_NAMES_PER_FILE = 12
_ROWS_BEFORE_GROUPING = 16
_LEAST_MENTIONS = 8
_FILES_PER_GROUP = 4
_LINES_PER_FILE = 5
_PLACES = {
    "code": "code",
    "text": "template or data",
    "string": "string",
    "comment": "comment",
    "docs": "docs",
}


class Style:
    """Plain text. A terminal's style adds colour."""

    def place(self, text: str) -> str:
        return text

    def name(self, text: str) -> str:
        return text

    def faint(self, text: str) -> str:
        return text

    def code(self, text: str, path: str) -> str:
        return text

    def pack(self, pack: Pack) -> str:
        return pack.text


PLAIN = Style()


def symbols(found: Iterable[Symbol], style: Style = PLAIN) -> list[str]:
    return [
        _row(
            _place(symbol.path, symbol.start_line, style),
            f"{style.faint(symbol.kind)} {style.name(_brief(symbol.qualified_name))}",
            style.code(_brief(symbol.signature), symbol.path),
        )
        for symbol in found
    ]


def search_hits(hits: Iterable[SearchHit], style: Style = PLAIN) -> list[str]:
    return [
        _row(
            lines_of(hit.path, hit.start_line, hit.end_line, style),
            style.name(_brief(hit.qualified_name)),
        )
        for hit in hits
    ]


def grep_hits(hits: Sequence[GrepHit], style: Style = PLAIN) -> list[str]:
    """Hits as grep prints them, but with each line once, and the enclosing symbol beside each match."""
    blocks, shown = [], ("", 0)
    for hit, following in zip(hits, [*hits[1:], None], strict=False):
        first = shown[1] + 1 if shown[0] == hit.path else 1
        stop = following.line if following and following.path == hit.path else hit.line + len(hit.after) + 1
        rows = []
        for line, text in enumerate((*hit.before, hit.text, *hit.after), hit.line - len(hit.before)):
            if line == hit.line:
                owner = f"  {style.faint(f'[{_brief(hit.qualified_name)}]')}" if hit.qualified_name else ""
                rows.append(f"{_place(hit.path, line, style)}: {style.code(text, hit.path)}{owner}")
            elif first <= line < stop:
                rows.append(style.faint(f"{line:>6}- {text}".rstrip()))
        shown = (hit.path, min(hit.line + len(hit.after), stop - 1))
        blocks.append("\n".join(rows))
    return blocks


def outline(found: Iterable[Symbol], style: Style = PLAIN) -> list[str]:
    """One file's symbols, each indented below the one that holds it."""
    rows: list[str] = []
    owners: list[Symbol] = []
    for symbol in found:
        while owners and not (
            symbol.end_line <= owners[-1].end_line and symbol.qualified_name != symbol.name
        ):
            owners.pop()
        is_long = symbol.end_line > symbol.start_line
        lines = f"{symbol.start_line}-{symbol.end_line}" if is_long else str(symbol.start_line)
        text = _brief(symbol.signature)
        text = text if symbol.name in text else _brief(f"{symbol.kind} {symbol.name}")
        rows.append(f"{'  ' * len(owners)}{style.place(lines)} {style.code(text, symbol.path)}")
        if is_long:
            owners.append(symbol)
    return rows


def tree(files: Iterable[FileOutline], style: Style = PLAIN) -> list[str]:
    rows = []
    for file in files:
        # Public classes and functions say most about a file, and the row may be cut.
        ranked = sorted(
            file.symbols, key=lambda one: (one.kind in ("variable", "constant"), one.name[:1] == "_")
        )
        names = list(dict.fromkeys(symbol.name for symbol in ranked))
        rest = len(names) - _NAMES_PER_FILE
        listed = _brief(", ".join(names[:_NAMES_PER_FILE])) + (f" (+{rest})" if rest > 0 else "")
        rows.append(_row(style.place(printable(file.path)), listed))
    return rows


def lines_of(path: str, first: int, last: int, style: Style = PLAIN) -> str:
    return _place(path, f"{first}-{last}", style)


def numbered(snippet: Snippet, style: Style = PLAIN) -> list[str]:
    lines = style.code(snippet.content, snippet.path).split("\n")
    return [f"{style.faint(str(line))}\t{text}" for line, text in enumerate(lines, snippet.start_line)]


def sources(entries: Iterable[Snippet | BadTarget], style: Style = PLAIN) -> Iterator[str]:
    """Each snippet below its place, with its note; or why there is none."""
    for entry in entries:
        if isinstance(entry, BadTarget):
            yield style.faint(f"[{printable(entry.error)}]")
        else:
            yield lines_of(entry.path, entry.start_line, entry.end_line, style)
            yield from numbered(entry, style)
            yield from [style.faint(f"[{entry.note}]")] if entry.note else ()


def commits(found: History, style: Style = PLAIN) -> list[str]:
    return [
        _row(style.place(each.hash[:10]), style.faint(each.date), each.author, style.name(each.subject))
        + (style.faint(f"  ({each.note})") if each.note else "")
        + (f"\n    {each.body}" if each.body else "")
        for each in found.commits
    ]


def history_heading(found: History, style: Style = PLAIN) -> list[str]:
    count = f"{found.total:,} commit{'' if found.total == 1 else 's'}"
    usual = [f"changes with: {', '.join(paths(found.files, style))}"] if found.files else []
    return [f"{style.place(printable(found.target))}: {count}", *usual]


def imports(found: Iterable[Import], style: Style = PLAIN) -> list[str]:
    return [
        f"{style.faint(str(one.line))} {style.name(_brief(one.module))} -> "
        + (", ".join(paths(one.paths, style)) or style.faint(f"({one.note})"))
        for one in found
    ]


def paths(found: Iterable[str], style: Style = PLAIN) -> list[str]:
    return [style.place(printable(path)) for path in found]


def references(found: Iterable[Reference], style: Style = PLAIN) -> list[str]:
    rows = []
    for use in found:
        marks = [mark for mark in (use.kind, use.confidence) if mark not in ("call", "resolved")]
        marks = [use.kind] if use.where else marks
        # A callee's target also says where it is defined.
        is_callee = use.kind == "call" and use.target.endswith(f":{use.qualified_name}")
        name = use.target if is_callee else "" if use.where == "docs" else use.qualified_name
        rows.append(
            _row(
                _place(use.path, use.line, style),
                style.name(printable(_brief(name))),
                style.code(_brief(use.text), use.path),
                style.faint(f"({', '.join(marks)})" if marks else ""),
            )
        )
    return rows


def rows_before_grouping(found: Sequence[Reference]) -> int:
    """How many references get a row of their own by default: every use, and the likeliest mentions."""
    uses = sum(not each.where for each in found)
    rows = max(_ROWS_BEFORE_GROUPING, uses + _LEAST_MENTIONS)
    # A few more rows are no longer than their summary.
    return len(found) if len(found) <= rows + len(_PLACES) else rows


def mention_groups(found: Iterable[Reference], style: Style = PLAIN) -> list[str]:
    """A row for each place that the mentions among `found` are in, with their count and the first files."""
    groups: dict[str, dict[str, list[int]]] = {where: {} for where in _PLACES}
    for each in found:
        if each.where:
            groups[each.where].setdefault(each.path, []).append(each.line)
    rows = []
    for where, files in groups.items():
        named = [
            _place(path, ",".join(map(str, lines[:_LINES_PER_FILE])), style)
            + (f" (+{len(lines) - _LINES_PER_FILE:,})" if lines[_LINES_PER_FILE:] else "")
            for path, lines in list(files.items())[:_FILES_PER_GROUP]
        ]
        rest = f"(+{len(files) - len(named):,} files)" if len(files) > len(named) else ""
        if count := sum(map(len, files.values())):
            rows.append(_row(style.faint(f"{count:,} more in {_PLACES[where]}:"), *named, rest))
    return rows


def impact(reach: Impact, window: slice, style: Style = PLAIN) -> Iterator[str]:
    """Three lists, and of each the rows in `window`. The first page has the commands that run the tests."""
    affected = [
        _row(_place(symbol.path, symbol.start_line, style), style.name(_brief(symbol.qualified_name)))
        for symbol in reach.symbols
    ]
    yield from _section("tests to run", paths(reach.tests, style), window, style)
    if not window.start:
        is_cut = bool(reach.first_commands) and len(reach.tests[window]) < len(reach.tests)
        title = style.name(f"run the first {reach.FIRST_TESTS}" if is_cut else "run")
        for command in reach.first_commands if is_cut else reach.commands:
            yield f"{title}: {printable(command)}"
    yield from _section("symbols reached", affected, window, style)
    yield from _section("files reached", paths(reach.files, style), window, style)
    if reach.note:
        yield style.faint(reach.note)


def status(state: Status, window: slice, style: Style = PLAIN) -> Iterator[str]:
    by_size = sorted(state.languages.items(), key=lambda entry: (-entry[1], entry[0]))
    yield f"{style.name('root')}: {printable(state.root)}"
    yield f"{style.name('indexed')}: {state.files:,} files, {state.symbols:,} symbols"
    if state.backlog:
        yield f"{style.name('not yet indexed')}: {state.backlog:,} files, so answers are partial"
    yield f"{style.name('languages')}: {', '.join(f'{language} {files:,}' for language, files in by_size)}"
    yield f"{style.name('kept in')}: {printable(state.index)}"
    yield f"{style.name('kept fresh by')}: {state.freshness}"
    # The rare reasons come first: nobody wonders why the images were skipped.
    counts = Counter(file.reason for file in state.skipped)
    rarest_first = sorted(state.skipped, key=lambda file: counts[file.reason])
    skipped = [_row(style.place(printable(file.path)), _brief(file.reason)) for file in rarest_first]
    yield from _section("skipped", skipped, window, style)


def build_report(report: BuildReport) -> str:
    return (
        f"{report.files:,} files, {report.symbols:,} symbols: parsed {report.parsed:,}, "
        f"removed {report.removed:,}, skipped {report.skipped:,} in {report.seconds:.2f} s"
    )


def progress(step: Progress) -> str:
    state = f"{step.stage}: {step.done:,} of {step.total:,}" if step.total else step.stage
    return ", ".join(filter(None, (state, time_left(step))))


def time_left(step: Progress) -> str:
    if (seconds := step.seconds_left) is None:
        return ""
    return f"about {seconds:.0f} s left" if seconds < 90 else f"about {seconds / 60:.0f} min left"


def _section(title: str, rows: Sequence[str], window: slice, style: Style) -> Iterator[str]:
    shown = rows[window]
    part = f" ({len(shown):,} shown)" if len(shown) < len(rows) else ""
    yield f"{style.name(title)}: {len(rows):,}{part}"
    yield from (f"  {row}" for row in shown)


def _place(path: str, line: int | str, style: Style) -> str:
    return style.place(f"{printable(path)}:{line}")


def _row(*cells: str) -> str:
    return "  ".join(filter(None, cells))


def _brief(text: str) -> str:
    line = " ".join(text[: 4 * _ROW_WIDTH].split())
    return line if len(line) <= _ROW_WIDTH else f"{line[:_ROW_WIDTH]}…"
