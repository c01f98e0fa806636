"""What the commits below `HEAD` add to a ranking, and that nothing else of git's does."""

import os
import random
import shutil

import pytest

from lodemap import Lodemap
from lodemap.index.history import store
from lodemap.workspace import commits
from tests.context_builder.shop import paths
from tests.trees import commit_all, git, write

TASK = "The watermark flickers"


def body(name, version):
    return f"def {name}(value):\n    return value + offset_{version} * scale_{version}\n"


def commit(root, message, files):
    write(root, files)
    git(root, "add", "-A")
    git(root, "commit", "-q", "-m", message)


@pytest.fixture
def app(root):
    commit_all(write(root, {f"src/{name}.py": body(name, 0) for name in "abcdef"}))
    commit(root, "Stop the watermark from flickering", {"src/d.py": body("d", 1)})
    for version, name in enumerate("abcef", 2):
        commit(root, f"Tune step {version} of the export", {f"src/{name}.py": body(name, version)})
    return root


def first(repo, task=TASK):
    return paths(repo.build_context(task))[:1]


def test_a_message_ties_the_users_words_to_a_file(app, repo):
    file = repo.build_context(TASK).files[0]
    assert (file.path, file.reasons[0]) == ("src/d.py", "changed by a commit like the task")


def test_the_lines_that_a_commit_wrote_lead_within_a_file(app, repo):
    def module(changed):
        return "\n\n".join(body(f"step_{name}", name * (1 + (name == changed))) for name in "uvwxyz")

    commit(app, "Add the steps", {"src/steps.py": module("")})
    commit(app, "Keep the gauge steady", {"src/steps.py": module("x")})
    assert repo.search("the gauge is not steady")[0].qualified_name == "step_x"


def test_a_file_that_always_changes_with_the_best_one_is_named(app, repo):
    for n in range(6):
        commit(
            app, f"Round {n}", {"src/invoice.py": body("send_invoice", n), "ui/table.html": f"<p>{n}</p>\n"}
        )
        commit(app, f"Page {n}", {"ui/other.html": f"<p>{n}</p>\n"})
    for n in range(20):
        commit(app, f"Step {n}", {"src/a.py": body("a", n + 50)})
    pack = repo.build_context("sending an invoice fails")
    named = [each.path for each in (*pack.files, *pack.leads) if each.path.startswith("ui/")]
    assert (paths(pack)[0], named[0]) == ("src/invoice.py", "ui/table.html")


@pytest.mark.parametrize("rewritten", [False, True])
def test_renames_are_followed_and_the_old_name_may_be_reused(app, repo, rewritten):
    (app / "lib").mkdir()
    git(app, "mv", "src/d.py", "lib/d.py" if rewritten else "lib/overlay.py")
    commit(app, "Move things", {"lib/d.py": "class Other:\n    size = 3\n"} if rewritten else {})
    commit(app, "Add one more", {"src/d.py": body("new", 9)})
    assert first(repo) == ["lib/d.py" if rewritten else "lib/overlay.py"]


def test_a_bulk_commit_says_nothing(app, repo):
    commit(app, "Reformat the zeppelin", {f"bulk/m{n}.py": body("m", n) for n in range(70)})
    assert first(repo, "reformat zeppelin") == []


def test_only_new_commits_are_read_and_other_branches_never_count(app, repo, monkeypatch):
    assert first(repo) == ["src/d.py"]
    read = []
    monkeypatch.setattr(
        store,
        "read_commits",
        lambda root, batch, **how: read.extend(batch) or commits.read_commits(root, batch, **how),
    )
    git(app, "checkout", "-q", "-b", "side", "main~6")
    assert first(repo) == []
    commit(app, "The watermark flickers no more", {"src/b.py": body("b", 7)})
    assert first(repo) == ["src/b.py"]
    git(app, "commit", "-q", "--amend", "-m", "Tidy up")
    with Lodemap(app) as another:
        assert first(another) == []
        git(app, "checkout", "-q", "main")
        assert first(another) == ["src/d.py"]
    assert len(read) == 2


def test_any_sequence_of_git_commands_leaves_the_history_of_a_clean_read(app, tmp_path, monkeypatch):
    monkeypatch.setattr(store, "MAX_COMMITS", 6)
    monkeypatch.setattr(store, "MAX_PATCHES", 3)
    rng, kept = random.Random(3), store.HistoryStore(app)
    git(app, "branch", "side")
    for step in range(16):
        match rng.randrange(5):
            case 0:
                git(app, "checkout", "-q", rng.choice(["main", "side"]))
            case 1:
                git(app, "reset", "-q", "--hard", "HEAD~1")
            case 2:
                git(app, "pack-refs", "--all")
            case _:
                commit(app, f"Step {step}", {f"src/{rng.choice('abc')}.py": body("f", 100 + step)})
        clean = store.HistoryStore(app).current(tmp_path / "nowhere")
        assert kept.current(tmp_path).to_plain() == clean.to_plain()
        assert 0 < len(clean) <= 6


@pytest.mark.parametrize(
    ("option", "found"), [("--filter=blob:none", True), ("--filter=tree:0", False), ("--depth=1", False)]
)
def test_a_partial_clone_answers_and_fetches_nothing(app, tmp_path, option, found):
    git(app, "config", "uploadpack.allowFilter", "true")
    git(app, "clone", "-q", option, app.as_uri(), clone := tmp_path / "clone")
    held = git(clone, "count-objects", "-v")
    with Lodemap(clone) as repo:
        assert first(repo) == ["src/d.py"] * found
        assert first(repo, "offset_4 is wrong") == ["src/c.py"]
    assert git(clone, "count-objects", "-v") == held


def test_a_missing_object_costs_one_commit_its_lines(app, repo):
    blob = git(app, "rev-parse", "HEAD~6:src/a.py").strip()
    (app / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert first(repo) == ["src/d.py"]


def test_without_git_the_words_still_answer(app, repo, monkeypatch, tmp_path):
    with monkeypatch.context() as patched:
        patched.setenv("PATH", str(tmp_path))
        assert first(repo, "offset_4 is wrong") == ["src/c.py"]
    assert first(repo) == ["src/d.py"]
    shutil.rmtree(app / ".git")
    assert first(repo) == []


def test_a_root_below_the_top_of_the_work_tree(app):
    with Lodemap(app / "src") as repo:
        assert first(repo) == ["d.py"]


def test_a_secret_in_a_message_cannot_be_asked_for_and_damage_is_repaired(app):
    secret = "".join(random.Random(2).choices("abcdefABCDEF0123456789", k=32))
    commit(app, f"password = {secret}", {"src/e.py": body("e", 77)})
    with Lodemap(app) as repo:
        assert first(repo, secret) == []
        folder = repo.status().index
    for name in ("history", "commits"):
        os.truncate(os.path.join(folder, name), 20)
    with Lodemap(app) as repo:
        assert first(repo) == ["src/d.py"]
