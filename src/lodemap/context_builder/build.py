"""A task in, a pack out."""

from typing import TYPE_CHECKING

from lodemap.context_builder.draft import Draft
from lodemap.context_builder.layout import Layout
from lodemap.context_builder.packing import pack_ranking
from lodemap.context_builder.ranking import rank
from lodemap.context_builder.request import Request
from lodemap.context_builder.task import read_task
from lodemap.context_builder.weights import WEIGHTS, Weights
from lodemap.errors import AmbiguousError, NotFoundError
from lodemap.index.caveats import caveats_of
from lodemap.index.targets import find_file, find_target
from lodemap.index.view import View
from lodemap.records import Pack

if TYPE_CHECKING:
    from lodemap.index.semantic import Similarity

_SOUGHT_WORDS = 10


def build_context(
    view: View, request: Request, similarity: Similarity | None, weights: Weights = WEIGHTS
) -> Pack:
    task = read_task(request.task)
    focus = [find_file(view, path) for path in request.focus]
    known, notes = _known_lines(view, request.known)
    notes += caveats_of(view)
    if similarity and similarity.note:
        notes.append(similarity.note)
    layout = Layout(view, [term.word for term in task.terms.values()][:_SOUGHT_WORDS])
    draft = Draft(layout, request, known, notes)

    ranking = rank(view, task, request.scope, focus, similarity, weights)
    if not ranking:
        return draft.finish("Nothing matches the task.")
    if task.symbol:
        from lodemap.context_builder.lookup import definitions_asked_for, pack_symbol

        if definitions := definitions_asked_for(ranking):
            pack_symbol(draft, ranking, definitions, request)
    if not draft:
        pack_ranking(draft, ranking, request)
    return draft.finish("Nothing matches beyond what is known." if known else "")


def _known_lines(view: View, targets: tuple[str, ...]) -> tuple[dict[str, set[int]], list[str]]:
    """A target that an edit has outdated gets a note: it is no reason to refuse the task."""
    known: dict[str, set[int]] = {}
    failures = []
    for typed in targets:
        try:
            path, _, first, last = find_target(view, typed)
            known.setdefault(path, set()).update(range(first, last + 1))
        except (NotFoundError, AmbiguousError) as error:
            failures.append(str(error).partition(";")[0])
    more = f" (and {len(failures) - 1} more)" if len(failures) > 1 else ""
    return known, [f"a known target is ignored: {failure}{more}" for failure in failures[:1]]
