"""The few hundred files that the first stage scores, and the chunks of them that the later stages do."""

from collections.abc import Iterable

import numpy as np

from lodemap.context_builder.evidence.candidates import Candidates, FileSet
from lodemap.context_builder.evidence.file_links import FileLinks
from lodemap.context_builder.evidence.history_matches import LIKE_ENOUGH
from lodemap.context_builder.evidence.sources import Sources
from lodemap.context_builder.evidence.term_stats import Flags, Floats
from lodemap.index.storage.segments import Ints, runs
from lodemap.index.storage.snapshot import Snapshot
from lodemap.workspace.file_roles import Role

_MATCHING_FILES, _OTHER_FILES, _LIKE_FILES, _CHANGING_FILES, _LINKED_FILES = 170, 20, 60, 70, 20
_SMALL_TREE = 300
"""With no more files of the preferred kinds than this, all are candidates."""
_NAMED_FILES = 10
_UNLIKELY = -1.5
_CHUNKS, _CHUNKS_OF_A_FILE, _BEST_CHUNKS, _OTHER_CHUNKS = 1700, 250, 200, 30
_SAMPLING = 16


def shortlist_files(sources: Sources, rough: Floats, wanted: Ints) -> tuple[FileSet, FileLinks] | None:
    """The files that match best, that are named, that the history suggests, and that are tied to the best.

    `rough` scores each chunk, and `wanted` are chunks whose files must be there. None if nothing matches.
    """
    snapshot, corpus, history = sources.snapshot, sources.snapshot.corpus(), sources.history
    named = _numbers(sources, named_paths(sources))
    if not (
        rough.any() or len(named) or len(wanted) or history.highest(history.likeness).max() > LIKE_ENOUGH
    ):
        return None
    scores = np.bincount(corpus.file_of, rough**4, corpus.files) ** 0.25
    is_preferred = sources.preferred[corpus.first_chunk]
    like, changing = history.total(history.sharp_likeness), history.total(history.recency(100))
    chosen = [
        named,
        corpus.file_of[wanted],
        _numbers(
            sources,
            (path for each in sources.occurrences for path in each.lines if len(each.lines) <= _OTHER_FILES),
        ),
        _matching_files(sources, scores * is_preferred),
        _best_files(snapshot, scores * ~is_preferred, _OTHER_FILES),
        _best_in_history(sources, like, _LIKE_FILES),
        _best_in_history(sources, changing, _CHANGING_FILES),
        np.flatnonzero(is_preferred)[: None if is_preferred.sum() <= _SMALL_TREE else 0],
    ]
    if not (files := FileSet(snapshot, np.concatenate(chosen))).files:
        return None
    in_history = history.files_of(files.position)
    prior = (like / (like.max() or 1) + changing / (changing.max() or 1))[in_history] ** 0.5
    guess = np.exp(np.round(4 * scores[files.file_numbers] + 1.5 * prior, 9)) * (
        is_preferred[files.file_numbers] + 0.01
    )
    links = FileLinks(sources, files, guess / guess.sum())
    linked = [
        _best_in_history(sources, links.changed_with, 2 * _LINKED_FILES),
        _numbers(
            sources, sorted(links.imported, key=lambda path: (-links.imported[path], path))[:_LINKED_FILES]
        ),
        _best_files(snapshot, (links.naming + 2 * links.namesakes) * is_preferred, _LINKED_FILES),
    ]
    return FileSet(snapshot, np.concatenate([files.file_numbers, *linked])), links


def is_unlikely_data(sources: Sources, files: FileSet) -> Flags:
    """Such as translations, which hold the words of any request and are seldom its answer."""
    priors = np.array([sources.vocabulary.prior_of(path) for path in files.position])
    return (files.roles == Role.DATA) & (priors < _UNLIKELY)


def named_paths(sources: Sources) -> list[str]:
    """The files that the caller works in, or that the task or a hint names."""
    in_task = list(dict.fromkeys(place.path for place in sources.places))[:_NAMED_FILES]
    return [*sources.focus, *in_task, *(path for each in sources.occurrences for path in each.files)]


def shortlist_chunks(
    sources: Sources, files: FileSet, probability: Floats, rough: Floats, wanted: Ints
) -> Candidates:
    """The chunks of the likeliest files, and the best matches in the others."""
    corpus = files.corpus
    counts = corpus.column("file_chunks")[files.file_numbers]
    taken = np.minimum(counts, _CHUNKS_OF_A_FILE)
    is_named = files.by_file(dict.fromkeys(named_paths(sources), 1)) > 0
    order = np.argsort(-(probability / np.sqrt(taken + 5) + is_named), kind="stable")
    whole = order[: np.searchsorted(np.cumsum(taken[order]), _CHUNKS) + 1]
    firsts, is_small = corpus.first_chunk[files.file_numbers], counts <= _CHUNKS_OF_A_FILE
    small: Ints = whole[is_small[whole]]
    chosen = [wanted, runs(firsts[small], counts[small])]
    for file in whole[~is_small[whole]].tolist():
        own = rough[firsts[file] : firsts[file] + counts[file]]
        chosen.append(firsts[file] + np.argsort(-own, kind="stable")[:_CHUNKS_OF_A_FILE])
    chunks = runs(firsts, counts)
    scores, is_preferred = rough[chunks], sources.preferred[chunks]
    likely = scores * np.repeat(probability, counts) ** 0.1 * is_preferred
    for values, count in ((likely, _BEST_CHUNKS), (scores * ~is_preferred, _OTHER_CHUNKS)):
        best = np.argsort(-values, kind="stable")[:count]
        chosen.append(chunks[best[values[best] > 0]])
    return Candidates(files.snapshot, np.concatenate(chosen))


def best_chunks(snapshot: Snapshot, scores: Floats, count: int) -> Ints:
    """Those with the highest scores above 0, best first. Ties go by path and line, never by number."""
    corpus, chunks = snapshot.corpus(), _at_least_the_best(scores, count)
    position = FileSet(snapshot, corpus.file_of[chunks]).file_position_of[chunks]
    order: Ints = np.lexsort((chunks, position, -scores[chunks]))
    return chunks[order[:count]]


def _matching_files(sources: Sources, scores: Floats) -> Ints:
    files = FileSet(
        sources.snapshot, _best_files(sources.snapshot, scores, _MATCHING_FILES + _MATCHING_FILES // 2)
    )
    own = np.round(scores[files.file_numbers], 9) / (1 + is_unlikely_data(sources, files))
    order: Ints = np.argsort(-own, kind="stable")
    return files.file_numbers[order[:_MATCHING_FILES]]


def _best_files(snapshot: Snapshot, scores: Floats, count: int) -> Ints:
    scores = np.round(scores, 9)
    numbers = _at_least_the_best(scores, count)
    if len(numbers) > count:
        numbers = FileSet(snapshot, numbers).file_numbers
        order: Ints = np.argsort(-scores[numbers], kind="stable")
        return numbers[order[:count]]
    return numbers


def _at_least_the_best(scores: Floats, count: int) -> Ints:
    """The positions of the `count` highest scores above 0, and of any that tie with the last."""
    # Any sample's `count` best scores are a floor for the best of all, and spare a sort of millions.
    sample = scores[::_SAMPLING]
    floor = np.partition(sample, -count)[-count] if len(sample) > count else 0
    found: Ints = np.flatnonzero(scores >= floor if floor else scores > 0)
    if len(found) > count:
        found = found[scores[found] >= np.partition(scores[found], -count)[-count]]
    return found


def _best_in_history(sources: Sources, scores: Floats, count: int) -> Ints:
    """Of the files that still exist and are of a preferred kind."""
    best = np.argsort(-scores, kind="stable")[: 3 * count]
    numbers = _numbers(sources, (sources.commits.paths[file] for file in best[scores[best] > 0].tolist()))
    preferred: Ints = numbers[sources.preferred[sources.snapshot.corpus().first_chunk[numbers]]]
    return preferred[:count]


def _numbers(sources: Sources, paths: Iterable[str]) -> Ints:
    """The numbers in the corpus of those files that are indexed and in the scope, in the same order."""
    numbers = sources.snapshot.corpus().file_numbers(
        [file.id for file in map(sources.snapshot.file, paths) if file]
    )
    admitted: Ints = numbers[sources.admitted[numbers]]
    return admitted
