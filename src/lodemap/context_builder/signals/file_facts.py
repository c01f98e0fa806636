"""What a file is, whether the request names it, and what its commits say. Also the request's own traits."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lodemap.context_builder.evidence.candidates import FileSet
from lodemap.context_builder.evidence.file_tables import FileTables
from lodemap.context_builder.evidence.history_matches import HistoryMatches
from lodemap.context_builder.evidence.path_priors import are_superseded
from lodemap.context_builder.evidence.sources import Sources
from lodemap.context_builder.evidence.term_stats import Flags, Floats
from lodemap.context_builder.model.vocabulary import path_tokens
from lodemap.context_builder.signals.stage import Stage
from lodemap.index.analysis.chunks import Kind
from lodemap.index.analysis.terms import Field
from lodemap.index.storage.segments import Ints, runs
from lodemap.workspace.file_roles import Role
from lodemap.workspace.paths import parent_of

_MOSTLY = 0.5
_SMALL_COMMIT = 4
_SPEC_IN_NAME = re.compile(r"(?:(?<![A-Za-z])s|S)pecs?(?![a-z])(?=[^/]*$)")
"""Most files of such a name are tests. One whose role is source is a specification, and is not held back."""


@dataclass
class FileFacts:
    sources: Sources
    tables: FileTables
    hinted: FileTables
    """As `tables`, for the hints' words."""

    @property
    def files(self) -> FileSet:
        return self.tables.files

    @property
    def history(self) -> HistoryMatches:
        return self.sources.history

    @cached_property
    def paths(self) -> list[str]:
        return list(self.files.position)

    @cached_property
    def in_history(self) -> Ints:
        return self.history.files_of(self.paths)

    @cached_property
    def is_asked_for(self) -> Flags:
        """Tests, docs and copies that the request wants: by their kind, by name, or by words only they hold.

        No fitted task is answered by such a file, so the model is shown it as if it were source.
        """
        tables, task, roles = self.tables, self.sources.task, self.files.roles
        held = tables.text + tables.file_name > 0
        is_usual = np.isin(roles, (Role.SOURCE, Role.DATA))
        own_share = (held & ~held[is_usual].any(axis=0)) @ tables.title_shares
        named = [place.path for place in self.sources.places if task.brevity and place.certainty == 1]
        is_named = self.files.by_file(dict.fromkeys([*self.sources.focus, *named], 1)) > 0
        return ~is_usual & (
            np.isin(roles, task.preferred_roles) | is_named | (task.brevity * own_share > _MOSTLY)
        )

    @cached_property
    def roles(self) -> Ints:
        """As the model is shown them."""
        roles = self.files.roles
        return np.where(self.is_asked_for, np.where(roles == Role.DOC, Role.DATA, Role.SOURCE), roles)

    @cached_property
    def path_lifts(self) -> dict[str, float]:
        lifts = defaultdict[str, float](float)
        for key, term in self.sources.task.terms.items():
            for token, lift in self.sources.vocabulary.path_lifts.get(key, {}).items():
                lifts[token] += lift * (1 if term.title else 0.2 * bool(term.prose))
        return lifts

    def by_commit(self, values: Floats) -> Floats:
        return self.history.total(values)[self.in_history]


signal = Stage[FileFacts]()


@signal
def is_data(f: FileFacts) -> Floats:
    """A template, a style sheet, config, or any other file with no parser."""
    return f.roles == Role.DATA


@signal
def is_test_or_doc(f: FileFacts) -> Floats:
    return np.isin(f.roles, (Role.TEST, Role.DOC))


@signal
def is_copy(f: FileFacts) -> Floats:
    """Generated or vendored."""
    return f.roles >= Role.GENERATED


@signal
def file_length(f: FileFacts) -> Floats:
    return np.log1p(f.tables.lengths)


@signal
def file_chunks(f: FileFacts) -> Floats:
    return np.log(f.tables.chunk_counts)


@signal
def file_functions(f: FileFacts) -> Floats:
    """The share of the file's code that is in functions, and not in declarations or tables."""
    corpus, counts = f.files.corpus, f.tables.chunk_counts
    chunks = runs(corpus.first_chunk[f.files.file_numbers], counts)
    files, lines = np.repeat(np.arange(len(counts)), counts), corpus.column("code_lines")[chunks]
    return np.bincount(files, lines * (corpus.column("kind")[chunks] == Kind.FUNCTION)) / (
        np.bincount(files, lines) + 1
    )


@signal
def file_code(f: FileFacts) -> Floats:
    """The share of the file's lines that are code. Long comments match well, and are seldom the answer."""
    corpus, counts = f.files.corpus, f.tables.chunk_counts
    firsts = corpus.first_chunk[f.files.file_numbers]
    lines = np.add.reduceat(
        corpus.column("code_lines")[runs(firsts, counts)].astype(int), np.cumsum(counts) - counts
    )
    return np.minimum(lines / (corpus.column("end_line")[firsts + counts - 1] + 1), 1)


@signal
def depth(f: FileFacts) -> Floats:
    return np.log1p([path.count("/") for path in f.paths])


@signal
def path_prior(f: FileFacts) -> Floats:
    """How often files with such a path are the answer, in any repository."""
    paths = [
        _SPEC_IN_NAME.sub("", path) if role == Role.SOURCE else path
        for path, role in zip(f.paths, f.files.roles.tolist(), strict=True)
    ]
    return np.array(list(map(f.sources.vocabulary.prior_of, paths))) * ~f.is_asked_for


@signal
def extension_lift(f: FileFacts) -> Floats:
    """Requests with these words tend to be answered by this type of file."""
    return np.log1p([f.path_lifts.get(path_tokens(path)[0], 0) for path in f.paths])


@signal
def path_lift(f: FileFacts) -> Floats:
    """Requests with these words tend to be answered by files with these words in their paths."""
    lifts = f.path_lifts
    return np.log1p([sum(lifts.get(token, 0) for token in path_tokens(path)[1:]) for path in f.paths])


@signal
def superseded(f: FileFacts) -> Floats:
    """The file is in a folder such as `v1` beside a `v2`, and the task does not ask for that."""
    return np.array(are_superseded(f.files.snapshot, f.paths, f.sources.task.terms), float)


@signal
def path(f: FileFacts) -> Floats:
    """The task names the file. Of the frames of a stack trace, the inner ones count for more."""
    values = defaultdict[str, float](float)
    for position, place in enumerate(f.sources.places, 1):
        values[place.path] = max(
            values[place.path], place.certainty / (2 * position**0.5 if place.line else 1)
        )
    return f.files.by_file(values)


@signal
def module(f: FileFacts) -> Floats:
    """The task names the file as a dotted module."""
    shares = f.tables.by_file(Field.MODULE) / np.maximum(f.tables.stats.document_frequency[Field.MODULE], 1)
    return shares.max(axis=1, initial=0)


@signal
def file_fragments(f: FileFacts) -> Floats:
    """Starts and ends of the title's words, in the file's name and its definitions'."""
    t = f.tables
    return t.scaled((2 * t.file_name + (t.names > 0)) @ (t.stats.is_fragment * t.stats.idf))


@signal
def hint_names_file(f: FileFacts) -> Floats:
    return sum(
        (
            f.files.by_file(dict.fromkeys(each.files, 1 / len(each.files)))
            for each in f.sources.occurrences
            if each.files
        ),
        0.0,
    )


@signal
def hint_in_path(f: FileFacts) -> Floats:
    found = (each.in_paths for each in f.sources.occurrences if each.in_paths)
    return sum((f.files.by_file(dict.fromkeys(paths, len(paths) ** -0.5)) for paths in found), 0.0)


@signal
def hints_in_file(f: FileFacts) -> Floats:
    """How many hints stand in the file exactly."""
    return np.log1p(
        sum((f.files.by_file(dict.fromkeys(each.lines, 1)) for each in f.sources.occurrences), 0.0)
    )


@signal
def hint_lines_in_file(f: FileFacts) -> Floats:
    """The file's share of the lines that hold each hint."""
    shares = (
        {path: len(lines) / count for path, lines in each.lines.items()}
        for each in f.sources.occurrences
        if (count := each.count)
    )
    return np.sqrt(sum(map(f.files.by_file, shares), 0.0))


@signal
def messages(f: FileFacts) -> Floats:
    """BM25 of the messages of the file's commits."""
    return f.history.message_bm25(f.in_history)


@signal
def best_message(f: FileFacts) -> Floats:
    """The file's commit that is most like the task."""
    return f.history.highest(f.history.likeness)[f.in_history]


@signal
def like_commits(f: FileFacts) -> Floats:
    """The commits that are most like the task changed the file."""
    likeness = f.history.sharp_likeness
    return np.sqrt(f.by_commit(likeness) / (likeness.sum() or 1))


@signal
def like_recent_commits(f: FileFacts) -> Floats:
    """The task goes on with recent work on the file."""
    return np.sqrt(f.by_commit(f.history.likeness**2 * f.history.recency(25)))


@signal
def last_change(f: FileFacts) -> Floats:
    """1 if the latest commit changed the file, and less the longer ago one did."""
    return f.history.highest(1 - np.log1p(np.arange(len(f.history.history))) / 10)[f.in_history]


@signal
def recent_changes(f: FileFacts) -> Floats:
    return np.sqrt(f.by_commit(f.history.recency(8)))


@signal
def change_rate(f: FileFacts) -> Floats:
    """The file's share of the last few hundred commits."""
    recency = f.history.recency(150)
    return np.log1p(300 * f.by_commit(recency) / (recency.sum() + 10))


@signal
def changes(f: FileFacts) -> Floats:
    return np.log1p(f.by_commit(np.ones(len(f.history.history))))


@signal
def small_changes(f: FileFacts) -> Floats:
    """Commits about this file above all, and not those that only passed through it."""
    return np.log1p(f.by_commit(f.history.recency(400) * (f.history.history.sizes <= _SMALL_COMMIT)))


@signal
def fixes(f: FileFacts) -> Floats:
    """Code that was mended tends to be mended again."""
    return np.log1p(f.by_commit(f.history.recency(800) * f.history.is_fix))


@signal
def youth(f: FileFacts) -> Floats:
    """The file was added lately."""
    history = f.history.history
    ages = np.append(history.added, [len(history)])[f.in_history]
    return np.where(ages < len(history), 1 - np.log1p(ages) / 10, 0)


@signal
def folder_changes(f: FileFacts) -> Floats:
    """Other files in its folder were changed lately."""
    own = f.by_commit(f.history.recency(15))
    return np.log1p(np.maximum(_sums_by(list(map(parent_of, f.paths)), own) - own, 0))


@signal
def like_commits_by_type(f: FileFacts) -> Floats:
    """The commits that are most like the task changed files of this type."""
    own = f.by_commit(f.history.sharp_likeness)
    return np.sqrt(_sums_by([path_tokens(path)[0] for path in f.paths], own) / (own.sum() or 1))


@signal
def best_likeness(f: FileFacts) -> Floats:
    """How like the task the likest commit is."""
    return f.history.likeness.max(initial=0)


@signal
def specificity(f: FileFacts) -> Floats:
    """How much the title has to go by."""
    stats = f.tables.stats
    return np.log1p(stats.worth @ (stats.in_title & (stats.file_frequency > 0)))


@signal
def history_length(f: FileFacts) -> Floats:
    return np.log1p(len(f.history.history))


@signal
def tree_size(f: FileFacts) -> Floats:
    return np.log1p(f.files.corpus.files)


@signal
def task_length(f: FileFacts) -> Floats:
    return np.log1p(np.count_nonzero(f.tables.stats.is_word))


@signal
def hints_found(f: FileFacts) -> Floats:
    """0 without hints; else from 1 to 2, by the share of them that stand somewhere."""
    found = [not each.is_absent for each in f.sources.occurrences]
    return 1 + np.mean(found) if found else 0.0


@signal
def hints_agree(f: FileFacts) -> Floats:
    """The share of the title's words that the hints have too. Hints for another task have few."""
    hinted = f.sources.hint_stats.task.terms
    return np.array([key in hinted for key in f.sources.task.terms], bool) @ f.tables.title_shares


@signal
def hints_in_task(f: FileFacts) -> Floats:
    """The share of the hints' words that the task has too."""
    stats = f.sources.hint_stats
    shared = np.array([key in f.sources.task.terms for key in stats.task.terms], bool)
    return shared @ stats.worth / (stats.worth.sum() or 1)


@signal
def hints_concur(f: FileFacts) -> Floats:
    """How far the hints and the task match the same chunks, as a cosine."""
    task, hints = (scores[f.sources.preferred] ** 3 for scores in (f.tables.rough, f.hinted.rough))
    return np.round(task @ hints / (np.linalg.norm(task) * np.linalg.norm(hints) or 1), 9)


def _sums_by(keys: list[str], values: Floats) -> Floats:
    """For each value, the sum of all that share its key."""
    numbers: dict[str, int] = {}
    groups = [numbers.setdefault(key, len(numbers)) for key in keys]
    return np.bincount(groups, values)[groups]
