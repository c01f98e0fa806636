"""What is added to the model's scores, for the requests that fitted tasks seldom or never make.

Each is a log of odds, set by hand. No fitted task has a focus or an embedder, or is answered by a test or
a doc. Few name a file, or have an older design beside the current one.
"""

from typing import TYPE_CHECKING

import numpy as np

from lodemap.context_builder.evidence.chunk_tables import ChunkTables
from lodemap.context_builder.evidence.path_priors import is_unasked_record
from lodemap.context_builder.evidence.term_stats import Floats, TermStats, scaled
from lodemap.context_builder.signals.file_facts import FileFacts
from lodemap.context_builder.signals.stage import Values
from lodemap.index.analysis.chunks import Kind, name_key
from lodemap.index.analysis.terms import Field
from lodemap.index.graph.imports import imported_files
from lodemap.index.search.qualified_names import split_qualified
from lodemap.workspace.file_roles import Role

if TYPE_CHECKING:
    from lodemap.index.semantic import Similarity

_FOCUS, _IMPORTED_BY_FOCUS = 3.0, 0.9
_ASKED_ROLE, _ASKED_PATH, _ASKED_SYMBOL = 6.0, 4.0, 2.0
_NAMED_FILE, _SUPERSEDED = 3.0, -1.5
_MEANING = 1.0


def of_files(facts: FileFacts, signals: Values, similarity: Similarity | None) -> Values:
    sources, files, task = facts.sources, facts.files, facts.sources.task
    near_focus = {
        other: _IMPORTED_BY_FOCUS for path in sources.focus for other in imported_files(files.snapshot, path)
    }
    clarity = np.array([task.roles.get(role, 0) for role in Role])[files.roles]
    only_paths = [place.path for place in sources.places if place.path.endswith(task.text.strip("./ \n"))]
    meaning = np.zeros(len(files.files) + 1)
    if similarity:
        np.maximum.at(
            meaning, files.file_position_of[similarity.chunks], _nearness(similarity, facts.tables.stats)
        )
    return {
        "focus": files.by_file(near_focus | dict.fromkeys(sources.focus, _FOCUS)),
        "asked_role": _ASKED_ROLE * np.maximum(clarity - 0.5, 0) - _remoteness(facts),
        "asked_path": files.by_file(dict.fromkeys(only_paths, _ASKED_PATH)),
        "named_file": _NAMED_FILE * task.brevity * signals["path"],
        "older_design": _SUPERSEDED * signals["superseded"],
        "file_meaning": meaning[:-1],
    }


def of_chunks(tables: ChunkTables, similarity: Similarity | None) -> Values:
    rows, symbol = tables.rows, tables.task.symbol
    is_asked = rows.column("name") == (name_key(split_qualified(symbol)[-1]) if symbol else -1)
    meaning = np.zeros(len(rows) + 1)
    if similarity:
        meaning[rows.row_of[similarity.chunks]] = _nearness(similarity, tables.stats)
    return {
        "asked_symbol": _ASKED_SYMBOL * is_asked * np.where(tables.kind == Kind.TYPE, 1, 0.6),
        "meaning": meaning[:-1],
    }


def _remoteness(facts: FileFacts) -> Floats:
    """A penalty on docs and config that are asked for: by their depth, and for a changelog or the like."""
    values = np.zeros(len(facts.paths))
    roles, task = facts.files.roles, facts.sources.task
    is_asked = (facts.is_asked_for & (roles == Role.DOC)) | (
        (roles == Role.DATA) & (task.roles.get(Role.DATA, 0) >= 0.5)
    )
    for position in np.flatnonzero(is_asked).tolist():
        path = facts.paths[position]
        values[position] = 0.5 * np.log1p(path.count("/")) + 3 * is_unasked_record(path, task.terms)
    return values


def _nearness(similarity: Similarity, stats: TermStats) -> Floats:
    """The embedder's cosines, rescaled over the nearest chunks, since models differ in scale."""
    if not len(cosines := similarity.scores):
        return cosines
    values = np.maximum(cosines - np.clip(cosines.min(), 0, 0.8 * abs(cosines.max())), 0)
    # The more of the task's words the tree lacks, the more the answer rests on meaning.
    lacking = np.count_nonzero(stats.document_frequency[Field.TEXT][stats.is_word] == 0) / max(
        1, stats.is_word.sum()
    )
    return _MEANING * scaled(values, True) * (1 + 3 * lacking**2)
