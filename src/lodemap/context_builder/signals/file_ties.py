"""How a file is tied to the likeliest files. A change often has a second place that no word points at."""

from typing import NamedTuple

import numpy as np

from lodemap.context_builder.evidence.candidates import FileSet
from lodemap.context_builder.evidence.file_links import FileLinks
from lodemap.context_builder.evidence.term_stats import Floats
from lodemap.context_builder.signals.stage import Stage
from lodemap.workspace.paths import parent_of


class Ties(NamedTuple):
    links: FileLinks
    files: FileSet


signal = Stage[Ties]()


@signal
def changes_with(t: Ties) -> Floats:
    return np.sqrt(t.links.changed_with[t.links.sources.history.files_of(t.files.position)])


@signal
def imported(t: Ties) -> Floats:
    return np.sqrt(t.files.by_file(t.links.imported))


@signal
def names_leader(t: Ties) -> Floats:
    return np.sqrt(t.links.naming[t.files.file_numbers])


@signal
def named_by_leader(t: Ties) -> Floats:
    return np.sqrt(t.links.named(t.files))


@signal
def named_alike(t: Ties) -> Floats:
    return np.sqrt(t.links.namesakes[t.files.file_numbers])


@signal
def same_folder(t: Ties) -> Floats:
    shares = dict.fromkeys(map(parent_of, t.links.seeds), 0.0)
    for seed, probability in t.links.seeds.items():
        shares[parent_of(seed)] += probability
    around = np.array([shares.get(parent_of(path), 0) for path in t.files.position])
    return np.sqrt(np.maximum(around - t.files.by_file(t.links.seeds), 0))
