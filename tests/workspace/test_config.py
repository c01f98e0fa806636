import subprocess

import pytest

from lodemap import ConfigError
from lodemap.workspace.config import load_settings, settings_notes
from tests.trees import commit_all, git, indexed, write


def test_nearer_files_win_and_each_value_knows_its_origin(root, private_home):
    write(
        private_home, {"config/lodemap/config.toml": "max_tokens = 1\npoll_ms = 20\n[embedder]\nmodel = 'm'"}
    )
    write(root, {"pyproject.toml": "[tool.lodemap]\nmax_tokens = 2\nexclude = ['a']"})
    write(root, {".lodemap.toml": "max_tokens = 3"})
    settings = load_settings(root)
    assert (settings.max_tokens, settings.exclude, settings.poll_ms) == (3, ("a",), 20)
    assert settings.embedder == {"model": "m"}
    assert settings.origins["exclude"] == str(root / "pyproject.toml")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("exlude = []", "unknown setting 'exlude'; did you mean 'exclude'"),
        ("exclude = 'docs'", "exclude must be a list"),
        ("max_tokens = true", "max_tokens must be a number"),
        ("max_file_bytes = 99999999999", "max_file_bytes must be a number from"),
        ("exclude = [", "not valid TOML"),
        ("exclude = " + "[" * 5000, "not valid TOML"),
        ("[embedder]\nurl = 'x'", "a repository cannot choose an embedder"),
    ],
    ids=range(7),
)
def test_a_mistake_is_named_and_mending_it_is_enough(root, repo, text, message):
    write(root, {".lodemap.toml": text})
    with pytest.raises(ConfigError, match=message):
        repo.build()
    write(root, {".lodemap.toml": ""})
    assert repo.build().files == 1


def test_a_broken_pyproject_without_our_table_is_no_obstacle(root, repo):
    write(root, {"pyproject.toml": "<<<<<<< HEAD\n"})
    assert repo.build().files == 1


def test_settings_are_not_read_through_a_link_that_leaves_the_root(root, tmp_path):
    write(tmp_path, {"outside.toml": "hidden_key = 1"})
    (root / ".lodemap.toml").symlink_to(tmp_path / "outside.toml")
    with pytest.raises(ConfigError) as caught:
        load_settings(root)
    assert "hidden_key" not in str(caught.value)


@pytest.mark.parametrize("style", ["merge", "diff3"])
@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("pyproject.toml", "[project]\nversion = '{}'\n\n[tool.lodemap]\nexclude = ['ours.py']\n"),
        ("pyproject.toml", "[tool.lodemap]\nexclude = ['{}.py']\n"),
        (".lodemap.toml", "exclude = [\r\n  '{}.py',\r\n]\r\n"),
    ],
)
def test_during_a_merge_the_settings_from_before_it_hold(root, repo, name, template, style):
    commit_all(write(root, {name: template.format("base").encode(), "ours.py": "", "theirs.py": "x = 1"}))
    git(root, "branch", "theirs")
    for branch, side in (("theirs", "theirs"), ("main", "ours")):
        git(root, "switch", "-q", branch)
        commit_all(write(root, {name: template.format(side).encode()}))
    with pytest.raises(subprocess.CalledProcessError):
        git(root, "-c", f"merge.conflictStyle={style}", "merge", "theirs")
    assert indexed(repo) == [name, "theirs.py"]
    assert f"Note: {name} has conflict markers" in repo.build_context("x").text
    git(root, "merge", "--abort")
    assert repo.grep("x").note == ""


def test_a_mistake_in_another_table_of_pyproject_costs_only_a_note(root, repo):
    write(
        root,
        {"pyproject.toml": "[project]\nname = \n[tool.lodemap]\nexclude = [\n'a.py']\n[oops", "a.py": ""},
    )
    assert indexed(repo) == ["pyproject.toml"]
    assert "not valid TOML outside [tool.lodemap]" in repo.grep("name").note


def test_toml_1_1(root):
    write(root, {"pyproject.toml": "[tool.uv]\nsources = {\n  a = 1,\n}\n[tool.lodemap]\nmax_tokens = 5"})
    assert (load_settings(root).max_tokens, settings_notes(root)) == (5, [])
