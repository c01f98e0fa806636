"""Answers from a huge tree that is not yet indexed. The limits are lowered, so that a few files make one."""

import random
import re
import shutil
import string

import pytest

from lodemap import IncompleteIndexError, Lodemap
from lodemap.index.sync import early, update
from lodemap.tools import Toolbox
from tests.shop import CALLS, FILES
from tests.trees import commit_all, write
from tests.waiting import eventually

FILLER = {f"aaa/m{n}.py": f"def filler{n}(): ...\n" for n in range(40)}
PARTIAL = r"partial answer.*: only \d+ of \d+ files are indexed so far"


@pytest.fixture(autouse=True)
def huge(root, monkeypatch):
    """Each call indexes all that it points at, however slow the machine, and next to nothing else."""
    monkeypatch.setattr(update, "HUGE_FILES", 5)
    for name in ("_SEARCH_ENDS", "_INDEXING_ENDS", "_SEARCH_SECONDS", "_INDEXING_SECONDS"):
        monkeypatch.setattr(early, name, 1000)
    monkeypatch.setattr(early, "_BACKLOG_SECONDS", 0)
    write(root, FILES | FILLER)


def test_every_tool_gives_a_right_answer_that_says_it_is_partial_or_refuses(root, repo):
    commit_all(root)
    answered = set()
    for tool, arguments, expected in CALLS:
        reply = Toolbox(repo).call(tool, arguments)
        if reply.is_error:
            assert re.search(r"only \d+ of 46 files are indexed so far", reply.text), (tool, arguments)
        elif arguments.get("status"):
            assert "not yet indexed: " in reply.text
        elif arguments:  # The outline of the root points at every file.
            assert re.search(PARTIAL, reply.text), (tool, arguments)
            assert expected.partition("]")[0] in reply.text
            answered.add((tool, arguments.get("relation")))
        else:
            shutil.rmtree(repo.status().index)
    tools = ("context", "search", "grep", "outline", "read", "references")
    assert answered == {(tool, None) for tool in tools} | {("references", "callers")}


@pytest.mark.parametrize(
    ("ask", "expected"),
    [
        (lambda repo: [repo.show("shop/cart.py:Cart.total")], ["shop/cart.py"]),
        (lambda repo: repo.search("see /srv/app/shop/checkout.py:4", limit=1), ["shop/checkout.py"]),
        (lambda repo: repo.search_symbols("format price"), ["web/price.js"]),
        (lambda repo: repo.grep(r"GRÖ\w+ ✓$", ignore_case=True), ["shop/tax.py"]),
        (lambda repo: repo.grep("Cart", paths="tests", limit=1), ["tests/test_cart.py"]),
        (lambda repo: repo.tree("web"), ["web/price.js"]),
        (lambda repo: repo.callers("shop/tax.py:tax_rate"), ["shop/cart.py"]),
        (lambda repo: repo.build_context("it is wrong", hints="formatPrice").files, ["web/price.js"]),
    ],
)
def test_a_first_call_indexes_what_it_points_at_and_no_more(repo, ask, expected):
    assert [each.path for each in ask(repo)] == expected
    assert repo.status().backlog >= len(FILLER)


def test_an_empty_answer_is_given_only_if_the_disk_bears_it_out(repo, monkeypatch):
    assert "with all that the request points at" in repo.grep("nowhere").note
    for ask, target in [
        (repo.callers, "formatPrice"),
        (repo.search_symbols, "nowhere"),
        (repo.show, "nowhere"),
    ]:
        with pytest.raises(IncompleteIndexError, match=PARTIAL):
            ask(target)
    with pytest.raises(IncompleteIndexError, match="needs the whole index"):
        repo.callers("shop/tax.py:2")
    monkeypatch.setattr(early, "_SEARCH_SECONDS", -1)
    with pytest.raises(IncompleteIndexError, match="without some"):
        repo.grep("decimal")


def test_an_answer_says_when_files_that_match_were_left(repo, monkeypatch):
    monkeypatch.setattr(early, "_INDEXING_SECONDS", 0)
    monkeypatch.setattr(early, "_LEAST_BYTES", 1)
    hits = repo.grep("filler")
    assert 0 < hits.total < len(FILLER)
    assert "without some" in hits.note


def test_calls_alone_finish_the_index(root, repo, monkeypatch):
    with pytest.raises(IncompleteIndexError):
        repo.graph()
    left = repo.status().backlog
    with pytest.raises(IncompleteIndexError):
        repo.graph()
    assert repo.status().backlog < left
    monkeypatch.setattr(early, "_BACKLOG_SECONDS", 500)
    assert len(repo.graph().edges) == 3
    assert repo.show("checkout").note == ""


def test_a_live_process_finishes_the_index_and_misses_no_edit(root, repo):
    repo.show("shop/tax.py")
    with repo.watch():
        write(root, {"shop/tax.py": "def duty(): ...", "aaa/m39.py": "def late(): ..."})
        assert [repo.show(name).path for name in ("duty", "late")] == ["shop/tax.py", "aaa/m39.py"]
        eventually(lambda: not repo.status().backlog)
        assert repo.grep("filler").total == len(FILLER) - 1


def test_a_tree_of_ordinary_size_waits_however_slow_the_machine(root, monkeypatch):
    monkeypatch.setattr(update, "HUGE_FILES", 46)
    monkeypatch.setattr(early, "_INDEXING_ENDS", 0)
    with Lodemap(root) as repo:
        assert (repo.show("checkout").note, repo.status().files) == ("", 46)


def test_the_search_of_the_disk_shows_no_secret(root, repo):
    secret = "ghp_" + "".join(random.Random(0).choices(string.ascii_letters + string.digits, k=36))
    write(root, {"conf.py": f'token = "{secret}"'})
    assert repo.grep(secret[:12]) == []
    assert secret not in repo.build_context("token", hints="conf.py").text


@pytest.mark.parametrize("seed", range(3))
def test_any_text_is_a_valid_clue(repo, seed):
    rng = random.Random(seed)
    pieces = [
        "a_b",
        "größe",
        "合計",
        "(",
        "\\",
        "[",
        "%s",
        "../",
        "/",
        ":",
        "\0",
        "\udc80",
        "x" * 200,
        " ",
        "*",
    ]
    for _ in range(5):
        text = "".join(rng.choices(pieces, k=8))
        for tool, arguments in [
            ("context", {"task": text, "hints": [text[:99]]}),
            ("read", {"target": text}),
        ]:
            assert Toolbox(repo).call(tool, arguments).text
