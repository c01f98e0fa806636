"""A task in, a pack out."""

from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.context_builder.packing.budget import Draft
from lodemap.context_builder.packing.render import Layout
from lodemap.context_builder.packing.select import pack_ranking
from lodemap.context_builder.query.parse import read_task
from lodemap.context_builder.query.request import Request
from lodemap.context_builder.ranking.rank import rank
from lodemap.context_builder.ranking.weights import WEIGHTS, Weights
from lodemap.errors import AmbiguousError, NotFoundError
from lodemap.index.search.targets import find_file, find_target
from lodemap.index.storage.caveats import caveats_of
from lodemap.index.storage.snapshot import Snapshot
from lodemap.records import Pack

if TYPE_CHECKING:
    from lodemap.context_builder.packing import symbol_pack
    from lodemap.index.semantic import Similarity
else:
    symbol_pack = lazy.module("lodemap.context_builder.packing.symbol_pack")

_SOUGHT_WORDS = 10


def build_context(
    snapshot: Snapshot, request: Request, similarity: Similarity | None, weights: Weights = WEIGHTS
) -> Pack:
    task = read_task(request.task)
    focus = [find_file(snapshot, path) for path in request.focus]
    known, notes = _known_lines(snapshot, request.known)
    notes += caveats_of(snapshot)
    if similarity and similarity.note:
        notes.append(similarity.note)
    layout = Layout(snapshot, [term.word for term in task.terms.values()][:_SOUGHT_WORDS])
    draft = Draft(layout, request, known, notes)

    ranking = rank(snapshot, task, request.scope, focus, similarity, weights)
    if not ranking:
        return draft.finish("Nothing matches the task.")
    if task.symbol and (definitions := symbol_pack.definitions_asked_for(ranking)):
        symbol_pack.pack_symbol(draft, ranking, definitions, request)
    if not draft:
        pack_ranking(draft, ranking, request)
    return draft.finish("Nothing matches beyond what is known." if known else "")


def _known_lines(snapshot: Snapshot, targets: tuple[str, ...]) -> tuple[dict[str, set[int]], list[str]]:
    """A target that an edit has outdated gets a note: it is no reason to refuse the task."""
    known: dict[str, set[int]] = {}
    failures = []
    for typed in targets:
        try:
            path, _, first, last = find_target(snapshot, typed)
            known.setdefault(path, set()).update(range(first, last + 1))
        except (NotFoundError, AmbiguousError) as error:
            failures.append(str(error).partition(";")[0])
    more = f" (and {len(failures) - 1} more)" if len(failures) > 1 else ""
    return known, [f"a known target is ignored: {failure}{more}" for failure in failures[:1]]
