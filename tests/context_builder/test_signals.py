"""Of two files that match a task alike, one signal picks the right one. A tie would go to `a`."""

import pytest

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
