import pytest

from lodemap import Lodemap
from lodemap.errors import UsageError
from tests.trees import write

USER = "from core import Engine\ndef job_{0}():\n    return Engine().start()\n"
FILES = {
    "core/__init__.py": "from core.engine import Engine\n",
    "core/engine.py": "def _helper(): ...\nclass Engine:\n    def start(self, speed=1): ...\n",
    "aaa/lonely.py": "class Lonely:\n" + "    pass\n" * 5,
    "tests/test_all.py": "class TestEverything:\n" + "    pass\n" * 200,
    **{f"app{n}/job.py": USER.format(n) for n in range(8)},
}


def test_what_many_files_use_comes_first_and_tests_last(root, repo):
    write(root, FILES)
    text = repo.map().text
    assert text.startswith("project: 12 files (python 12)\n")
    assert (
        "rest:\ncore/engine.py\n  1 def _helper()\n  2 class Engine\n    3 def start(self, speed=1)\n" in text
    )
    assert text.endswith("tests/test_all.py\n  1 class TestEverything\n")
    small = repo.map(max_tokens=70).text
    assert "class Engine" in small and "_helper" not in small
    assert "Engine" not in repo.map(paths="aaa").text


@pytest.mark.parametrize(
    ("used", "unused", "user"),
    [
        ("app/models/cart_item.rb", "app/models/another.rb", ("app/jobs/a{}.rb", "CartItem.new\n")),
        ("lib/cart/model.py", "lib/billing/model.py", ("jobs/a{}.py", "from cart.model import CartItem\n")),
    ],
)
def test_users_are_found_with_no_import_and_among_namesakes(root, repo, used, unused, user):
    body = "class {}\n  x = 1\nend\n" if used.endswith(".rb") else "class {}:\n    x = 1\n"
    other = body.format("Another" if used.endswith(".rb") else "CartItem")
    write(
        root, {used: body.format("CartItem"), unused: other, **{user[0].format(n): user[1] for n in range(3)}}
    )
    assert f"rest:\n{used}\n" in repo.map().text


def test_the_budget_is_hard_by_any_counter(root):
    with Lodemap(write(root, FILES), count_tokens=len) as repo:
        for budget in range(120, 600, 7):
            overview = repo.map(max_tokens=budget)
            assert budget - 110 < overview.tokens == len(overview.text) <= budget
        with pytest.raises(UsageError, match="cannot hold a map"):
            repo.map(max_tokens=10)


def test_an_empty_folder_then_updates_give_the_map_of_a_clean_build(root, repo, tmp_path):
    assert repo.map().text == "project: 0 files\n"
    for path in reversed(FILES):
        write(root, {path: FILES[path]})
        repo.build()
    with Lodemap(write(tmp_path / "other/project", FILES)) as clean:
        assert repo.map(max_tokens=150) == clean.map(max_tokens=150)
