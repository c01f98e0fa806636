"""A task in, a pack out."""

from pathlib import Path
from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.context_builder.evidence.sources import Sources
from lodemap.context_builder.known.numbering import Known, numbered_pack
from lodemap.context_builder.model.scorer import Model, shipped_model
from lodemap.context_builder.packing.budget import Draft
from lodemap.context_builder.packing.leads import Leads
from lodemap.context_builder.packing.render import Layout
from lodemap.context_builder.packing.select import pack_ranking
from lodemap.context_builder.packing.summary import HintSummary
from lodemap.context_builder.query.parse import read_task
from lodemap.context_builder.query.request import Request
from lodemap.context_builder.ranking.rank import Ranking, rank
from lodemap.index.history.tables import History
from lodemap.index.search.targets import find_file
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
    snapshot: Snapshot,
    request: Request,
    history: History,
    similarity: Similarity | None,
    index_folder: Path,
    model: Model | None = None,
) -> Pack:
    model = model or shipped_model()
    focus = [find_file(snapshot, path) for path in request.focus]
    sources = Sources(
        snapshot, read_task(request.task), request.hints, focus, request.scope, history, model.vocabulary
    )
    notes = [similarity.note] if similarity and similarity.note else []
    ranking = rank(sources, model, similarity)
    return numbered_pack(
        snapshot,
        index_folder,
        request,
        lambda rest, known, on_known: pack(sources, ranking, rest, [*on_known, *notes], known),
    )


def pack(
    sources: Sources, ranking: Ranking | None, request: Request, notes: list[str], known: Known | None = None
) -> Pack:
    snapshot = sources.snapshot
    words = [term.word for term in sources.task.terms.values()][:_SOUGHT_WORDS]
    draft = Draft(
        Layout(snapshot, [*sources.hints, *words]), request, known or {}, [*notes, *caveats_of(snapshot)]
    )
    if ranking or sources.hints:
        draft.summarise(HintSummary(sources, ranking.best_paths if ranking else []))
    if not ranking:
        return draft.finish("Nothing matches the task.")
    leads = Leads(draft, sources)
    if sources.task.symbol and (definitions := symbol_pack.definitions_asked_for(ranking)):
        symbol_pack.pack_symbol(draft, leads, ranking, definitions, request)
    if not draft:
        pack_ranking(draft, leads, ranking, request)
    return draft.finish("Nothing matches beyond what is known." if known else "")
