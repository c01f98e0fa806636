"""Leave out of a pack what the caller knows, and end it with an id that stands for both."""

import re
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from pathlib import Path

from lodemap.context_builder.known.receipts import SAMPLE_ID, Receipts, is_id
from lodemap.context_builder.packing.tokens import estimate_tokens
from lodemap.context_builder.query.request import Request
from lodemap.errors import AmbiguousError, NotFoundError, UsageError
from lodemap.index.search.targets import find_target
from lodemap.index.storage.snapshot import Snapshot
from lodemap.records import Pack

type Known = dict[str, set[int]]
"""The numbers of the lines that the caller has, by path."""

_ID_LINE = "id: {}\n"
_ATTEMPTS = 4


@dataclass(frozen=True, slots=True)
class _Remainder(Request):
    def __post_init__(self) -> None:
        """What is left of a valid budget may be less than a caller is allowed to ask for."""


def less_room(request: Request, text: str, tokens: int = 0) -> Request:
    """The request, with what `text` and some more tokens leave of its budget."""
    values = {field.name: getattr(request, field.name) for field in fields(request)}
    if request.max_bytes:
        values["max_bytes"] = max(1, request.max_bytes - len(text.encode(errors="replace")))
    if request.max_tokens:
        tokens += (request.count_tokens or estimate_tokens)(text)
        values["max_tokens"] = max(1, request.max_tokens - tokens)
    return _Remainder(**values)


def numbered_pack(
    snapshot: Snapshot,
    index_folder: Path,
    request: Request,
    build: Callable[[Request, Known, list[str]], Pack],
) -> Pack:
    """`build` is given the request less the room for the id, the known lines, and notes on them."""
    receipts = Receipts(snapshot, index_folder)
    known, notes = _known_lines(snapshot, receipts, request.known)
    excess = 0
    # A tokenizer may count the whole higher than its parts.
    for _ in range(_ATTEMPTS):
        rest = less_room(request, _ID_LINE.format(SAMPLE_ID), excess)
        pack = build(rest, known, notes)
        shown = {
            file.path: {n for span in file.spans for n in range(span.start_line, span.end_line + 1)}
            for file in pack.files
        }
        name = receipts.issue(_merged(shown, known))
        text = pack.text + (_ID_LINE.format(name) if shown or known else "")
        tokens = (request.count_tokens or estimate_tokens)(text)
        if tokens <= (request.max_tokens or tokens):
            return replace(pack, text=text, tokens=tokens, id=name)
        unused = (rest.max_tokens or 0) - pack.tokens
        excess += unused + tokens - (request.max_tokens or 0)
    raise UsageError("the budget is too small to hold anything: raise max_tokens")


def _known_lines(snapshot: Snapshot, receipts: Receipts, given: tuple[str, ...]) -> tuple[Known, list[str]]:
    """An expired id, or a target that an edit has outdated, gets a note: it is no reason to refuse a task."""
    parts: list[Known] = []
    missing, failures, has_own_id = [], [], False
    for typed in dict.fromkeys(given):
        names = re.split(r"[\s,]+", typed.strip())
        if all(map(is_id, names)):
            found = {name: receipts.lines_of(name) for name in names}
            parts += filter(None, found.values())
            missing += [name for name, lines in found.items() if lines is None]
            has_own_id |= any(lines is not None for lines in found.values())
            continue
        try:
            path, _, first, last = find_target(snapshot, typed)
            parts.append({path: set(range(first, last + 1))})
        except (NotFoundError, AmbiguousError) as error:
            failures.append(str(error).partition(";")[0])
    # A server with several roots gives each of them the ids of all.
    expired = [name for name in missing if not receipts.is_of_another_root(name)]
    notes = [f"id {_first(expired)} is unknown or expired: pass the latest id"] * bool(expired)
    if missing and not (expired or has_own_id):
        notes.append(f"id {_first(missing)} is unknown in this root: pass the latest id of each root")
    return _merged(*parts), notes + [f"a known target is ignored: {_first(failures)}"] * bool(failures)


def _first(texts: list[str]) -> str:
    return "".join(texts[:1]) + (f" (and {len(texts) - 1} more)" if texts[1:] else "")


def _merged(*parts: Known) -> Known:
    merged: Known = {}
    for part in parts:
        for path, numbers in part.items():
            merged.setdefault(path, set()).update(numbers)
    return merged
