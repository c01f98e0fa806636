"""The answer of `trace`, within its budget."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from lodemap.context_builder.snippets import find_place
from lodemap.context_builder.trace.calls import REFERENCE, Break, CallGraph, Edge, Node, is_test
from lodemap.context_builder.trace.search import MAX_CHAINS, Chain, Search
from lodemap.context_builder.trace.tree import Branch, branches
from lodemap.errors import NotFoundError, UsageError
from lodemap.index.graph.accounting.accounts import account_of
from lodemap.index.resolve.file.types import SymbolId
from lodemap.index.routes.declared import Lines
from lodemap.index.search.targets import find_target
from lodemap.index.storage.snapshot import Snapshot
from lodemap.records import Step, Trace
from lodemap.workspace.paths import printable

_QUOTE, _MAX_BRANCHES, _BREAKS, _CALLERS = 100, 300, 5, 3
_BREAKS_OF_A_FUNCTION = 3


def trace(snapshot: Snapshot, source: str, to: str | None, max_bytes: int) -> Trace:
    start = _node(snapshot, source)
    goal, outside = _goal(snapshot, to) if to else (None, [])
    if start == goal:
        raise UsageError("both targets name the same code: leave out the second, to see what it calls")
    with_tests = is_test(snapshot, start.path) or bool(goal and not outside and is_test(snapshot, goal.path))
    graph = CallGraph(snapshot, with_tests=with_tests)
    graph.outside = dict.fromkeys(outside, to or "")
    chains, rows = _between(graph, start, goal, max_bytes) if goal else _tree(graph, start, max_bytes)
    text = "".join(f"{row}\n" for row in rows)
    if _size(rows) > max_bytes:
        ending = "…\n[cut: raise the budget]\n"
        text = text.encode()[: max_bytes - len(ending.encode())].decode(errors="ignore") + ending
    return Trace(tuple(_steps(graph, start, chain) for chain in chains if chain), text)


def _node(snapshot: Snapshot, typed: str) -> Node:
    path, ordinal, first, last = find_place(snapshot, typed)
    return Lines(path, first, last) if ordinal is None else SymbolId(path, ordinal)


def _goal(snapshot: Snapshot, typed: str) -> tuple[Node, list[Node]]:
    """A library's name or a key is reached at any line that uses it. Those lines are the second value."""
    try:
        find_target(snapshot, typed)
    except NotFoundError:
        with contextlib.suppress(NotFoundError):
            uses = [use for use in account_of(snapshot, typed).uses if use.kind in ("call", "use", "read")]
            if lines := list[Node](Lines(use.path, use.line, use.line) for use in uses):
                return lines[0], lines
    return _node(snapshot, typed), []


def _steps(graph: CallGraph, start: Node, chain: Chain) -> tuple[Step, ...]:
    arrivals = (Edge(0, start, True), *chain)
    lines = (*(edge.line for edge in chain), graph.line(arrivals[-1].to))
    return tuple(
        Step(node.path, line, graph.name(node), "resolved" if is_resolved else "guess", via)
        for (_, node, is_resolved, via), line in zip(arrivals, lines, strict=True)
    )


def _between(graph: CallGraph, start: Node, goal: Node, room: int) -> tuple[list[Chain], list[str]]:
    search = Search(graph, start, goal)
    if not (found := list(islice(search.chains(), MAX_CHAINS + 1))):
        return [], list(_no_chain(graph, search, start, goal))
    more = "[more chains exist: trace from a function on the way]"
    chains: list[Chain] = []
    rows: list[str] = []
    for chain in found[:MAX_CHAINS]:
        own = _chain_rows(graph, start, chain, chains)
        if chains and _size([*rows, *own, more]) > room:
            break
        chains.append(chain)
        rows += own
    return chains, rows + [more] * (len(chains) < len(found))


def _chain_rows(graph: CallGraph, start: Node, chain: Chain, earlier: Sequence[Chain]) -> list[str]:
    """As in a stack trace, each function at its call of the next. What others share is not repeated."""
    shared = [
        next((n for n, edge in enumerate(chain) if other[n : n + 1] != (edge,)), 0) for other in earlier
    ]
    skipped = max(shared, default=0)
    origin = f", as chain {shared.index(skipped) + 1} down to here" if skipped else ""
    rows = [f"chain {len(earlier) + 1}{origin}:"]
    arrivals = (Edge(0, start, True), *chain)
    for position, step in islice(enumerate(_steps(graph, start, chain)), skipped, None):
        ending = chain[position - 1 :]
        alike = [
            n
            for n, other in enumerate(earlier, 1)
            if [e.to for e in other[-len(ending) :]] == [e.to for e in ending]
        ]
        if alike and position > skipped and len(ending) > 1:
            return [
                *rows,
                f"  then {printable(step.qualified_name or step.path)}, and on as chain {alike[0]}",
            ]
        is_call = position < len(chain) and step.line != graph.line(arrivals[position].to)
        quote = f": {_quote(graph.snapshot, step.path, step.line)}" if is_call else ""
        rows.append(
            f"  {_label(step.path, step.line, step.qualified_name)}{_marks(arrivals[position])}{quote}"
        )
    return rows


def _no_chain(graph: CallGraph, search: Search, start: Node, goal: Node) -> Iterator[str]:
    extent = f"the nearest {len(search.read)}" if search.is_cut else f"all {len(search.read)}"
    yield (
        f"No chain of calls found from {_named(graph, start)} to {_named(graph, goal)};"
        f" functions searched: {extent}."
    )
    names = {graph.name(node).rpartition(".")[2] for node in search.near}
    # A call that is spelt like a function on the way to the goal is the likeliest gap.
    breaks = [(node, each) for node in search.read for each in graph.breaks(node)]
    breaks.sort(key=lambda each: (each[1].name not in names, each[1].cause.startswith("has a receiver")))
    for node, each in breaks[:_BREAKS]:
        place = _label(node.path, each.line, graph.name(node))
        quote = _quote(graph.snapshot, node.path, each.line)
        yield f"breaks at {place}: {printable(each.name)} {each.cause}: {quote}"
    if breaks[_BREAKS:]:
        yield f"[{len(breaks) - _BREAKS} more calls could not be followed]"
    if start in search.near:
        return
    callers = [_named(graph, node) for node, steps in search.near.items() if steps == 1]
    rest = f" (+{len(callers) - _CALLERS}; ask for its callers)" if callers[_CALLERS:] else ""
    yield (
        f"It is reached from {', '.join(callers[:_CALLERS])}{rest}."
        if callers
        else "No function is known to call it; refs lists its mentions."
    )


def _tree(graph: CallGraph, start: Node, room: int) -> tuple[list[Chain], list[str]]:
    """As many branches as fit. A row counts the calls that are left out, so its size depends on the rest."""
    kept: list[Branch] = []
    spent = 0
    for branch in islice(branches(graph, start), _MAX_BRANCHES):
        spent += _size([_row(graph, branch), *_break_rows(graph, branch)])
        if kept and spent > room:
            break
        kept.append(branch)
    while _size(rows := _tree_rows(graph, kept)) > room and kept[1:]:
        kept.pop()
    parents = {branch.parent for branch in kept}
    return [branch.chain() for branch in kept if branch not in parents], rows


def _tree_rows(graph: CallGraph, kept: list[Branch]) -> list[str]:
    children, shown = defaultdict(list), {branch.node for branch in kept}
    for branch in kept:
        children[branch.parent].append(branch)
    rows, pending, is_cut = [], [kept[0]], False
    while pending:
        branch = pending.pop()
        unshown = sum(edge.to not in shown for edge in branch.edges)
        is_cut |= bool(unshown)
        rows += [_row(graph, branch) + (f" (+{unshown})" if unshown else ""), *_break_rows(graph, branch)]
        pending += sorted(
            children[branch],
            key=lambda child: branch.edges.index(child.edge or branch.edges[0]),
            reverse=True,
        )
    if not kept[0].edges:
        rows.append("It calls nothing that is known in this project.")
    return rows + ["[+N: calls not shown; trace from that row]"] * is_cut


def _row(graph: CallGraph, branch: Branch) -> str:
    """The number in front is the line of the call, in the file of the parent's row."""
    if not branch.edge:
        return _named(graph, branch.node)
    return f"{' ' * branch.depth}L{branch.edge.line} → {_named(graph, branch.node)}{_marks(branch.edge)}"


def _break_rows(graph: CallGraph, branch: Branch) -> Iterator[str]:
    if branch.is_end:
        return
    by_cause: dict[str, list[Break]] = defaultdict(list)
    for each in graph.breaks(branch.node):
        by_cause[each.cause].append(each)
    for cause, breaks in by_cause.items():
        listed = ", ".join(f"L{each.line} {printable(each.name)}" for each in breaks[:_BREAKS_OF_A_FUNCTION])
        rest = f" (+{len(breaks) - _BREAKS_OF_A_FUNCTION})" if breaks[_BREAKS_OF_A_FUNCTION:] else ""
        yield f"{' ' * (branch.depth + 1)}breaks: {listed}{rest} {cause}"


def _named(graph: CallGraph, node: Node) -> str:
    if isinstance(node, Lines) and node not in graph.outside:
        return f"{printable(node.path)}:{node.first}-{node.last}"
    return _label(node.path, graph.line(node), graph.name(node))


def _label(path: str, line: int, name: str) -> str:
    return f"{printable(path)}:{line} {printable(name)}".rstrip()


def _marks(edge: Edge) -> str:
    via = "named, not called" if edge.via == REFERENCE else printable(edge.via)
    marks = ", ".join(filter(None, (via, "" if edge.is_resolved else "guess")))
    return f" ({marks})" if marks else ""


def _quote(snapshot: Snapshot, path: str, line: int) -> str:
    text = " ".join(snapshot.lines(path)[line - 1].split())
    return text if len(text) <= _QUOTE else f"{text[: _QUOTE - 1]}…"


def _size(rows: Sequence[str]) -> int:
    return sum(len(row.encode(errors="replace")) + 1 for row in rows)
