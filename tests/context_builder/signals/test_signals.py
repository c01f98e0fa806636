"""Of two files that match a task alike, one signal picks the right one. A tie would go to `a`."""

import numpy as np
import pytest

from lodemap.context_builder.evidence import term_stats
from lodemap.context_builder.model.scorer import shipped_model
from lodemap.context_builder.query.parse import read_task
from tests.trees import write

CASES = {
    "code beats a comment": (
        "a voucher is lost",
        {"a.py": "def f(x):\n    return x  # voucher\n", "b.py": "def f(x):\n    return x + voucher\n"},
    ),
    "a condition beats other code": (
        "a voucher is lost",
        {
            "a.py": "def f(x):\n    if x:\n        return voucher\n",
            "b.py": "def f(x):\n    if voucher:\n        return x\n",
        },
    ),
    "the title's own spelling": (
        "rounding is off",
        {"a.py": "def f():\n    return rounded\n", "b.py": "def f():\n    return rounding\n"},
    ),
    "backticks": (
        "It is wrong\nI looked at voucher and at `coupon`.",
        {"a.py": "def f():\n    return voucher\n", "b.py": "def f():\n    return coupon\n"},
    ),
    "the owner that is written with the name": (
        "Basket, Wallet.clear fails",
        {
            "a.py": "class Basket:\n    def clear(self):\n        return 1\n",
            "b.py": "class Wallet:\n    def clear(self):\n        return 1\n",
        },
    ),
    "what a leader calls": (
        "redeem a voucher",
        {
            "a.py": "def g(x):\n    return x.voucher\n",
            "b.py": "def h(x):\n    return x.voucher\n",
            "c.py": "from b import h\n\n\ndef redeem_voucher(x):\n    return h(x)\n",
        },
    ),
    "what a matching test imports": (
        "a voucher is lost",
        {
            "a.py": "def f(x):\n    return x.voucher\n",
            "b.py": "def f(x):\n    return x.voucher\n",
            "tests/test_it.py": "import b\n\n\ndef test_voucher(run):\n    assert run()\n",
        },
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_signal_decides(root, repo, case):
    task, files = CASES[case]
    write(root, files)
    rivals = [hit.path for hit in repo.search(task, limit=0) if hit.path in ("a.py", "b.py")]
    assert rivals[0] == "b.py"
    assert "a.py" in rivals


def test_a_word_too_common_to_read_does_not_pass_for_a_rare_one(root, repo, monkeypatch):
    monkeypatch.setattr(term_stats, "_ALWAYS_READ", 20)
    monkeypatch.setattr(term_stats, "_POSTINGS_READ", 0)
    write(root, {f"m{n}.py": "def f(x):\n    return x.device\n" for n in range(40)})
    write(root, {"a.py": "def device(x):\n    return x\n", "b.py": "def g(x):\n    return x.voucher\n"})

    def read(snapshot):
        corpus = snapshot.corpus()
        return term_stats.TermStats(
            corpus, read_task("device voucher"), np.ones(corpus.chunks, bool), shipped_model().vocabulary
        )

    found = repo._read(read)
    assert found.idf[0] < found.idf[1] / 3
    assert found.usual_density[0] > 10 * found.usual_density[1]
