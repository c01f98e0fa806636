"""The first pass: a rough score for every chunk, and the several hundred that deserve a closer look."""

from collections.abc import Collection

import numpy as np

from lodemap.context_builder.evidence.term_stats import Flags, Floats, Matches, saturated, scaled
from lodemap.index.analysis.terms import Field
from lodemap.index.storage.segments import Ints, runs
from lodemap.index.storage.snapshot import Snapshot

_PREFERRED_CHUNKS, _OTHER_CHUNKS = 450, 40
_WHOLE_FILES, _CHUNKS_OF_A_FILE = 18, 150
_NEARBY_PARTS = 4
_SAMPLING = 16


def rough_scores(snapshot: Snapshot, matches: Matches, preferred: Flags) -> Floats:
    """`preferred` marks the chunks of the kinds of file that the task is about."""
    corpus = snapshot.corpus()
    worth = matches.weight * matches.idf

    def totals(field: Field, worth: Floats) -> tuple[Ints, Floats]:
        """The chunk of each posting, and that chunk's sum."""
        term, chunk, _ = matches.postings[field]
        return chunk, np.bincount(chunk, worth[term])[chunk]

    def by_file(field: Field, worth: Floats) -> Floats:
        term, chunk, _ = matches.postings[field]
        return np.bincount(corpus.file_of[chunk], worth[term], corpus.files)

    term, chunk, frequency = matches.postings[Field.TEXT]
    shares = saturated(frequency, corpus.column("text_terms")[chunk] / mean_length(snapshot))
    text = np.bincount(chunk, shares * (worth + matches.in_title * matches.idf)[term], corpus.chunks)
    fragments = 0.3 * matches.is_fragment * matches.idf
    path = by_file(Field.FILE_NAME, worth + fragments) + by_file(Field.FOLDER, worth / 2)
    scores = np.repeat(0.25 * scaled(path, preferred[corpus.first_chunk]), corpus.column("file_chunks"))
    scores += scaled(text, preferred)
    chunk, name = totals(Field.NAME, worth)
    scores[chunk] += 0.25 * scaled(name / np.sqrt(corpus.column("name_terms")[chunk]), preferred[chunk])
    chunk, owner = totals(Field.OWNER, worth)
    scores[chunk] += 0.15 * scaled(owner, preferred[chunk])
    chunk, symbol = totals(
        Field.SYMBOL, matches.name_weight / np.sqrt(np.maximum(matches.document_frequency[Field.SYMBOL], 1))
    )
    scores[chunk] += 0.25 * np.minimum(symbol, 1)
    return scores


def mean_length(snapshot: Snapshot) -> float:
    lengths = snapshot.corpus().column("text_terms")
    return snapshot.memoised(mean_length, lambda: max(1.0, int(lengths.sum()) / max(1, len(lengths))))


def shortlist(snapshot: Snapshot, rough: Floats, preferred: Flags, named_files: Collection[int]) -> Ints:
    """The best chunks, the rest of the best files and of `named_files`, and the other parts of all those."""
    corpus = snapshot.corpus()
    leaders = best_chunks(snapshot, rough * preferred, _PREFERRED_CHUNKS)
    others = best_chunks(snapshot, rough * ~preferred, _OTHER_CHUNKS)
    files = list(dict.fromkeys(corpus.file_of[leaders].tolist()))[:_WHOLE_FILES]
    chosen = [leaders, others]
    for file in {*files, *named_files}:
        first = corpus.first_chunk[file]
        own = rough[first : first + corpus.column("file_chunks")[file]]
        chosen.append(first + np.argsort(-own, kind="stable")[:_CHUNKS_OF_A_FILE])
    chunks, part = np.concatenate(chosen), corpus.column("part")
    before = np.minimum(part[chunks], _NEARBY_PARTS)
    chosen.append(runs(chunks - before, before))
    for _ in range(_NEARBY_PARTS):
        chunks = chunks[chunks + 1 < corpus.chunks] + 1
        chunks = chunks[part[chunks] > 0]
        chosen.append(chunks)
    return np.concatenate(chosen)


def best_chunks(snapshot: Snapshot, scores: Floats, count: int) -> Ints:
    """Those with the highest scores above 0, best first. Ties go by path and line, never by number."""
    # Any sample's `count` best scores are a floor for the best of all, and spare a sort of millions.
    sample = scores[::_SAMPLING]
    floor = np.partition(sample, -count)[-count] if len(sample) > count else 0
    chunks: Ints = np.flatnonzero(scores >= floor if floor else scores > 0)
    if len(chunks) > count:
        chunks = chunks[scores[chunks] >= np.partition(scores[chunks], -count)[-count]]
    chunks = in_path_order(snapshot, chunks)
    order: Ints = np.argsort(-scores[chunks], kind="stable")
    return chunks[order[:count]]


def in_path_order(snapshot: Snapshot, chunks: Ints) -> Ints:
    corpus = snapshot.corpus()
    ids = corpus.column("file_ids")[corpus.file_of[chunks]].tolist()
    position = {file.id: n for n, file in enumerate(snapshot.files_by_id(set(ids)))}
    return chunks[np.lexsort((chunks, np.array([position[file] for file in ids], np.intp)))]
