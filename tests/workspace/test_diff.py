import os
import shutil

import pytest

from lodemap.errors import LodemapError, UsageError
from lodemap.workspace.diff import diff_since
from lodemap.workspace.git import GitError
from tests.trees import commit_all, git, write


def changes(root, revision="HEAD"):
    return diff_since(root, revision, 100).versions


def test_every_kind_of_change(tmp_path):
    names = ["same", "staged", "sub/año b", "gone", "old"]
    commit_all(write(tmp_path, {**{name: name for name in names}, "big": "x" * 101, ".gitignore": "junk"}))
    write(tmp_path, {"staged": "1", "sub/año b": "2", "new": "3", "big": "4", "junk": "5"})
    git(tmp_path, "add", "staged")
    git(tmp_path, "mv", "old", "moved")
    (tmp_path / "gone").unlink()
    assert changes(tmp_path) == {
        **{name: name.encode() for name in names[1:]},
        **dict.fromkeys(["big", "moved", "new"]),
    }
    assert changes(tmp_path / "sub") == {"año b": "sub/año b".encode()}


def test_before_the_first_commit_all_is_new(tmp_path):
    git(write(tmp_path, {"a": "1", "b": "2"}), "init", "-q")
    git(tmp_path, "add", "a")
    assert changes(tmp_path) == {"a": None, "b": None}


def test_three_dots_leave_out_what_the_other_branch_did(tmp_path):
    commit_all(write(tmp_path, {"ours": "1", "theirs": "1"}))
    git(tmp_path, "branch", "work")
    commit_all(write(tmp_path, {"theirs": "22"}))
    git(tmp_path, "checkout", "-q", "work")
    commit_all(write(tmp_path, {"ours": "22"}))
    assert list(changes(tmp_path, "main")) == ["ours", "theirs"]
    assert changes(tmp_path, "main...") == changes(tmp_path, "HEAD~1") == {"ours": b"1"}


def test_edits_inside_a_submodule(tmp_path):
    commit_all(write(tmp_path / "lib", {"a": "1"}))
    commit_all(write(tmp_path, {".gitmodules": '[submodule "lib"]\npath = lib\n'}))
    write(tmp_path, {"lib/a": "22"})
    assert changes(tmp_path) == {"lib/a": b"1"}


def test_a_new_submodule_is_all_new(tmp_path):
    commit_all(write(tmp_path, {"a": "1"}))
    commit_all(write(tmp_path / "lib", {"b": "1"}))
    assert changes(tmp_path) == {"lib/b": None}
    commit_all(write(tmp_path, {".gitmodules": '[submodule "lib"]\npath = lib\n'}))
    assert changes(tmp_path) == {}
    assert changes(tmp_path, "HEAD~1") == {".gitmodules": None, "lib/b": None}


def clone(source, target, *options):
    git(source, "config", "uploadpack.allowFilter", "true")
    git(source, "clone", "-q", *options, source.as_uri(), target)
    return target


@pytest.fixture
def origin(tmp_path):
    folder = commit_all(write(tmp_path / "origin", {"src/edited": "1", "gone": "2", "same": "3"}))
    (folder / "gone").unlink()
    return commit_all(write(folder, {"src/edited": "11"}))


def test_a_shallow_submodule_counts_as_changed_and_says_why(tmp_path, origin):
    root = write(tmp_path / "app", {".gitmodules": '[submodule "lib"]\npath = lib\n'})
    git(clone(origin, root / "lib"), "checkout", "-q", "HEAD~1")
    commit_all(root)
    shutil.rmtree(root / "lib")
    clone(origin, root / "lib", "--depth=1")
    diff = diff_since(root, "HEAD", 100)
    assert diff.versions == {"lib/same": None, "lib/src/edited": None}
    assert diff.notes[0].startswith("in lib, the clone lacks commit")


def test_a_blobless_clone_answers_and_fetches_nothing(tmp_path, origin):
    root = write(clone(origin, tmp_path / "clone", "--filter=blob:none"), {"same": "33"})
    held = git(root, "count-objects", "-v")
    diff = diff_since(root, "HEAD~1", 100)
    assert diff.versions == {"gone": b"", "same": b"3", "src/edited": None}
    assert "lacks the earlier text of 2 of the files" in diff.notes[0]
    assert git(root, "count-objects", "-v") == held


@pytest.mark.parametrize(
    ("option", "cure"), [("--filter=tree:0", "git diff --stat"), ("--depth=1", "git fetch --unshallow")]
)
def test_a_clone_that_lacks_the_revision_names_the_cure(tmp_path, origin, option, cure):
    with pytest.raises(LodemapError, match=cure):
        changes(clone(origin, tmp_path / "clone", option), "HEAD~1")


def test_branches_with_no_merge_base(origin):
    git(origin, "checkout", "-q", "--orphan", "pages")
    with pytest.raises(UsageError, match="no commit in common; name 'main' without the dots"):
        changes(commit_all(write(origin, {"index.html": "4"})), "main...")


@pytest.mark.parametrize("revision", ["--output=x", "nowhere", "", "a\0b", "HEAD..main", "HEAD:a"])
def test_what_is_not_one_revision_is_refused(tmp_path, revision):
    commit_all(write(tmp_path, {"a": "1"}))
    with pytest.raises(UsageError, match="revision"):
        changes(tmp_path, revision)


def test_outside_git(tmp_path):
    with pytest.raises(GitError, match="not in a git repository"):
        changes(tmp_path)


@pytest.mark.parametrize(
    "setting", ["filter.x.clean", "filter.x.process", "diff.x.textconv", "core.fsmonitor"]
)
def test_the_repositorys_settings_start_no_program(tmp_path, setting):
    root = write(tmp_path / "repo", {"a": "1", "b": "1", ".gitattributes": "* filter=x diff=x\n"})
    os.utime(root / "a", (4e9, 4e9))  # Newer than git's index, so that git reads the file.
    write(commit_all(root), {"b": "22"})
    git(root, "config", setting, f"touch '{tmp_path}/ran'; false")
    git(root, "config", "filter.x.required", "true")
    assert changes(root)["b"] == b"1"
    assert not (tmp_path / "ran").exists()
