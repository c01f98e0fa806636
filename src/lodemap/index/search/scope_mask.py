"""Which files of the corpus a query may return."""

import numpy as np
from numpy.typing import NDArray

from lodemap.index.storage.snapshot import Snapshot
from lodemap.workspace.path_filter import Scope


def admitted_files(snapshot: Snapshot, scope: Scope) -> NDArray[np.bool_]:
    """For each file of the corpus, whether `scope` admits it. Index it by `Corpus.file_of` for the chunks."""
    ids = snapshot.corpus().column("file_ids")
    if not scope:
        return np.ones(len(ids), bool)
    return np.isin(
        ids, [file.id for file in snapshot.files().values() if scope.admits(file.path, file.language)]
    )
