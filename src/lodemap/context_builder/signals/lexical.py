"""The signals of the first round. Each gives every candidate a value, mostly from 0 to 1."""

import numpy as np

from lodemap.context_builder.evidence.chunk_tables import Evidence
from lodemap.context_builder.evidence.path_priors import are_superseded, is_aside, is_unasked_record
from lodemap.context_builder.evidence.term_stats import Floats, saturated
from lodemap.context_builder.ranking.shortlist import mean_length
from lodemap.context_builder.signals.stage import Round
from lodemap.index.analysis.chunks import Kind, name_key
from lodemap.index.analysis.terms import Field
from lodemap.index.search.qualified_names import split_qualified
from lodemap.index.search.targets import named
from lodemap.index.storage.segments import runs
from lodemap.workspace.file_roles import Role

signal = Round[Evidence]()
_CHUNK_DOUBT, _FILE_DOUBT = 150, 1000
"""How many terms of its file's kind a chunk is given, and how many of the tree's kind a file."""
_OTHER_PARTS, _LABEL_COUNT = 0.6, 3
"""What a term counts for in another part of the definition, and in a name or the path."""
_FRAME_DRIFT = 5
"""How many lines a trace from another version of the file may be off."""
_DISTANCE = {
    Role.SOURCE: 0,
    Role.TEST: 1,
    Role.DOC: 0.8,
    Role.DATA: 0.8,
    Role.GENERATED: 1.1,
    Role.VENDORED: 1,
}
"""How far each role is from what a task is about, unless it says otherwise."""


@signal
def words(e: Evidence) -> Floats:
    """BM25 of the chunk, in which a term counts for more if the rest of the file lacks it."""
    in_file = np.log1p((e.file_chunks[:, None] + 0.5) / (e.by_file(Field.TEXT, count_chunks=True) + 0.5))
    shares = saturated(e.text, e.lengths[:, None] / mean_length(e.rows.snapshot))
    return e.scaled((shares * in_file[e.rows.file]) @ e.matches.weight)


@signal
def density(e: Evidence) -> Floats:
    """How much denser the task's words are than usual. A short chunk is taken to be like its file."""
    usual, weight = e.matches.usual_density, e.matches.weight
    in_file = (e.file_text + _FILE_DOUBT * usual) / (e.file_lengths[:, None] + _FILE_DOUBT)
    counts = e.text + _OTHER_PARTS * (e.symbol_text - e.text) + _LABEL_COUNT * e.label_counts
    lengths = e.lengths + _OTHER_PARTS * (e.symbol_lengths - e.lengths)
    own = (counts + _CHUNK_DOUBT * in_file[e.rows.file]) / (lengths[:, None] + _CHUNK_DOUBT)
    return np.log1p(own / usual) @ weight / (3 * np.linalg.norm(weight) or 1)


@signal
def repeats(e: Evidence) -> Floats:
    """A definition that repeats the title's words is less likely than their density says."""
    shares = np.sqrt(e.symbol_text[:, e.matches.in_title] / (e.symbol_lengths[:, None] + 100))
    return e.scaled(shares @ e.matches.idf[e.matches.in_title])


@signal
def title(e: Evidence) -> Floats:
    """The share of the title that the definition, its names and its path hold."""
    return (e.labels | e.in_symbol) @ e.title_shares


@signal
def overlap(e: Evidence) -> Floats:
    """A word that is in both the text and a name has counted twice."""
    return np.minimum(e.values["words"], 1) * np.minimum(e.scaled(e.labels @ e.label_worth), 1)


@signal
def name(e: Evidence) -> Floats:
    """The share of the name's words that the task holds, whole or as fragments."""
    return e.name.sum(axis=1) / np.maximum(e.rows.column("name_terms"), 1)


@signal
def name_length(e: Evidence) -> Floats:
    """A long name is that of a special case, and matches by chance."""
    return np.log1p(e.rows.column("name_terms"))


@signal
def fragments(e: Evidence) -> Floats:
    """Starts and ends of the title's words, in the name above all."""
    held = np.minimum(e.text, 1) + 2 * e.name + 2 * e.file_name[e.rows.file]
    return e.scaled(held @ (e.matches.is_fragment * e.matches.idf))


@signal
def file_topic(e: Evidence) -> Floats:
    """How densely the title's words fill the file."""
    density = e.file_text / (e.file_lengths[:, None] + 300)
    return e.scaled_by_file(np.sqrt(density) @ (e.matches.in_title * e.matches.idf))


@signal
def file_defines(e: Evidence) -> Floats:
    """The share of the title that is in the names of the file's definitions, best if it is all of a name."""
    in_title = e.matches.in_title
    held = e.name[:, in_title] * e.values["name"][:, None] ** 2
    return e.rows.file_max(held) @ e.title_shares[in_title]


@signal
def file_name(e: Evidence) -> Floats:
    """The task's words in the file's name."""
    return e.scaled_by_file(e.file_name @ e.label_worth / np.sqrt(e.file_name_lengths))


@signal
def folder(e: Evidence) -> Floats:
    """The title's words in the folders' names."""
    idf = np.log((e.rows.corpus.files + 1) / (e.matches.document_frequency[Field.FOLDER] + 1))
    return e.scaled_by_file(e.file_folders @ ((e.matches.in_title | e.matches.is_joined) * idf))


@signal
def named(e: Evidence) -> Floats:
    """The task names the definition."""
    return (e.is_named * e.name_certainty).max(axis=1, initial=0)


@signal
def named_member(e: Evidence) -> Floats:
    """The task names both the member and its owner."""
    weights = e.matches.name_weight
    values = (e.is_named * weights).max(axis=1, initial=0) * (e.is_member * weights).max(axis=1, initial=0)
    return np.sqrt(values)


@signal
def qualified(e: Evidence) -> Floats:
    """The task writes `Owner.name`."""
    values, (owners, names) = np.zeros(len(e.rows)), map(e.rows.column, ("owner", "name"))
    for written, weight in e.task.names.items():
        owner, _, name = written.rpartition(".")
        if owner:
            values[(owners == name_key(owner)) & (names == name_key(name))] = weight
    return values


@signal
def exact(e: Evidence) -> Floats:
    """The whole task is the definition's name."""
    key = name_key(split_qualified(e.task.symbol)[-1]) if e.task.symbol else -1
    return (e.rows.column("name") == key) * np.where(e.kind == Kind.TYPE, 1.0, 0.6)


@signal
def path(e: Evidence) -> Floats:
    """The task names the file, by its path or as a module."""
    modules = e.by_file(Field.MODULE) / np.maximum(e.matches.document_frequency[Field.MODULE], 1)
    values = modules.max(axis=1, initial=0)[e.rows.file] / 4
    emphasis = 1 + 3 * e.task.brevity
    for depth, place in enumerate(e.places, 1):
        rows = e.rows.rows_of(place.path)
        values[rows] = np.maximum(
            values[rows], place.certainty * emphasis / (2 * depth**0.5 if place.line else 1)
        )
    return values


@signal
def frame(e: Evidence) -> Floats:
    """A stack trace or a link points here; inner frames count for more."""
    values = np.zeros(len(e.rows))
    depth = 0
    for place in e.places:
        rows = e.rows.rows_of(place.path)
        depth += bool((place.line or place.ordinal >= 0) and e.preferred[rows].any())
        near = (e.rows.start[rows] - _FRAME_DRIFT <= place.line) & (
            place.line <= e.rows.end[rows] + _FRAME_DRIFT
        )
        is_meant = (e.rows.ordinal[rows] == place.ordinal) & (place.ordinal >= 0)
        strength = 0.6 * near * bool(place.line) + 0.4 * is_meant
        values[rows] = np.maximum(values[rows], strength * place.certainty / max(depth, 1) ** 0.5)
    return values


@signal
def meaning(e: Evidence) -> Floats:
    """The embedder's cosine. Models differ in scale, so it runs from the last of the nearest to the first."""
    values = np.zeros(len(e.rows) + 1)
    if e.similarity and len(e.similarity.scores):
        chunks, cosines, _ = e.similarity
        values[e.rows.row_of[chunks]] = cosines - np.clip(cosines.min(), 0, 0.8 * abs(cosines.max()))
    # The more of the task's words the tree lacks, the more the answer rests on meaning.
    is_word = e.matches.is_word
    lacking = np.count_nonzero(e.matches.document_frequency[Field.TEXT][is_word] == 0) / max(1, is_word.sum())
    return e.scaled(np.maximum(values[:-1], 0)) * (1 + 3 * lacking**2)


@signal
def file_meaning(e: Evidence) -> Floats:
    """The file's best `meaning`."""
    return e.rows.file_max(e.values["meaning"])


@signal
def code_lines(e: Evidence) -> Floats:
    """More code has more room for a fault or an answer."""
    return np.log1p(e.rows.column("code_lines"))


@signal
def length(e: Evidence) -> Floats:
    """A long chunk matches any task by chance."""
    return np.log(e.rows.end - e.rows.start + 1)


@signal
def not_function(e: Evidence) -> Floats:
    """Behaviour lives in functions; less of it at a file's top level, and least in types and tables."""
    return np.where(e.kind == Kind.LOOSE, 0.5, e.kind != Kind.FUNCTION)


@signal
def file_functions(e: Evidence) -> Floats:
    """The share of the file's code that is in functions, and not in declarations or tables."""
    corpus = e.rows.corpus
    chunks = runs(corpus.first_chunk[e.rows.file_numbers], e.file_chunks)
    files, lines = np.repeat(np.arange(len(e.rows.files)), e.file_chunks), corpus.column("code_lines")[chunks]
    in_functions = np.bincount(files, lines * (corpus.column("kind")[chunks] == Kind.FUNCTION))
    return (in_functions / (np.bincount(files, lines) + 1))[e.rows.file]


@signal
def aside(e: Evidence) -> Floats:
    """Examples, benchmarks and the like."""
    is_code_aside = np.array([is_aside(file.path) for file in e.rows.files]) & (e.rows.roles == Role.SOURCE)
    return is_code_aside[e.rows.file].astype(float)


@signal
def remote(e: Evidence) -> Floats:
    """Docs and data near the root speak for the project. A translation or a changelog matches anything."""
    values = [
        np.log1p(file.path.count("/")) + 3 * is_unasked_record(file.path, e.task.terms)
        if role in (Role.DOC, Role.DATA)
        else 0
        for file, role in zip(e.rows.files, e.rows.roles.tolist(), strict=True)
    ]
    return np.array(values, float)[e.rows.file]


@signal
def superseded(e: Evidence) -> Floats:
    """The file is in a folder such as `legacy`, or `v1` beside a `v2`, and the task does not ask for that."""
    paths = [file.path for file in e.rows.files]
    return np.array(are_superseded(e.rows.snapshot, paths, e.task.terms), float)[e.rows.file]


@signal
def role(e: Evidence) -> Floats:
    """Source comes first, unless a question asks for other files, names one, or has words only they hold."""
    distance = np.array([_DISTANCE[each] * (1 - 2 * e.task.roles.get(each, 0)) for each in Role])
    values = distance[e.rows.roles]
    held = e.file_text + e.file_name > 0
    beyond_source = (held & ~held[e.rows.roles == Role.SOURCE].any(axis=0)) @ e.title_shares
    relief = np.select([e.rows.roles == Role.DATA, e.rows.roles == Role.DOC], [2, 1])
    values -= np.maximum(values, 0) * np.minimum(1, e.task.brevity * relief * beyond_source)
    named = [place.path for place in e.places if e.task.brevity and place.certainty == 1]
    for file in {e.rows.position.get(path) for path in e.focus + named} - {None}:
        values[file] = np.minimum(values[file], 0)
    return values[e.rows.file]
