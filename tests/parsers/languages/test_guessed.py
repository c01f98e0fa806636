"""Languages with no module rules: a use in another file is a guess, and a local is no use."""

import pytest

from tests.trees import write

CASES = {
    "sh": ("total() {\n  :\n}\n", 'pay() {\n  echo "$(total 1)"\n}\necho total\n'),
    "lua": (
        "local Cart = {}\nfunction Cart:total() end\n",
        "function pay()\n  require('cart'):total()\nend\nfunction f(total) total() end\n",
    ),
}


@pytest.mark.parametrize("extension", CASES)
def test_a_call_from_another_file_is_a_guess(root, repo, extension):
    write(root, dict(zip((f"cart.{extension}", f"pay.{extension}"), CASES[extension], strict=True)))
    found = [(each.path, each.line, each.qualified_name, each.confidence) for each in repo.callers("total")]
    assert found == [(f"pay.{extension}", 2, "pay", "guess")]
