"""The tables of matches say what the tree and its history hold, and the fit sees them as the ranker does."""

import numpy as np
import pytest

from bench.ranking.examples import _example
from bench.ranking.tasks import Task
from lodemap.context_builder.evidence.sources import Sources
from lodemap.context_builder.model.scorer import Model, shipped_model
from lodemap.context_builder.query.parse import read_task
from lodemap.context_builder.ranking.rank import rank
from lodemap.context_builder.signals.term_matches import Terms
from lodemap.workspace.path_filter import Scope
from tests.trees import git, write

TASK, HINTS = "avatar recovery fails for a voucher", ("redeem",)


@pytest.fixture
def ranking(root, repo):
    git(root, "init", "-q")
    for message, files in {
        "Begin": {"avatar/route.py": "def get(x):\n    return x.voucher\n", "recoverer.py": "x = 1\n"},
        "Accept a voucher": {"pay.py": "def redeem(x):\n    return x.voucher + x.voucher + x.voucher\n"},
    }.items():
        write(root, files)
        git(root, "add", "-A")
        git(root, "commit", "-qm", message)
    repo.build()
    model, history = shipped_model(), repo._history()

    def read(snapshot):
        sources = Sources(snapshot, read_task(TASK), HINTS, (), Scope(root), history, model.vocabulary)
        task = Task("t", "", "", "", TASK, " ".join(HINTS), frozenset({"pay.py"}), (("pay.py", (2,)),))
        return rank(sources, model), _example(task, history, model, snapshot)

    return repo._read(read)


def test_each_kind_of_match_is_where_the_term_stands(ranking):
    ranked, _ = ranking
    keys, paths = Terms(ranked.sources, ranked.sources.stats).keys, list(ranked.tables.files.files.position)

    def values(kind, term):
        column = ranked.first.matches[0].tables[kind][:, keys.index(term)]
        return {path: round(float(value), 2) for path, value in zip(paths, column, strict=True) if value}

    assert values("own_folder", "avatar") == {"avatar/route.py": 1}
    assert values("inside_file_name", "recoveri") == {"recoverer.py": 1}
    assert values("share_of_tree", "voucher") == {"avatar/route.py": 0.5, "pay.py": 0.87}
    assert values("messages", "voucher").keys() == {"pay.py"}


def test_a_kept_example_gives_the_sums_that_the_ranker_used(ranking):
    ranked, example = ranking
    sums = shipped_model().file_terms.signals([example.files.term_matches()])
    assert np.ptp(list(sums.values()), axis=1).max() > 0.1
    for name, column in sums.items():
        assert column == pytest.approx(ranked.first.values[name], abs=0.02)


def test_a_saved_model_loads_as_it_was(tmp_path):
    shipped_model().save(file := str(tmp_path / "model.npz"))
    np.testing.assert_equal(*(vars(each.chunk_terms.network) for each in (Model.load(file), shipped_model())))
