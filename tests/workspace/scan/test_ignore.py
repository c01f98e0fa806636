import os
import random
import time

import pytest

from lodemap import ConfigError, Lodemap, NotFoundError, RootError
from tests.trees import commit_all, git, indexed, names, skipped, write


def empty(*paths):
    return dict.fromkeys(paths, "")


def listed_by_git(root):
    return sorted(git(root, "ls-files", "-z", "-co", "--exclude-standard").split("\0")[:-1])


@pytest.mark.parametrize("in_git", [False, True])
def test_nested_ignore_files_and_negations(root, repo, in_git):
    write(root, empty("site/out/b.js", "out/keep.js", "mods/a/x.py", "mods/ours/y.py"))
    write(root, empty("assets/load.py", "assets/a.txt", "assets/deep/load.py"))
    write(
        root, {"site/.gitignore": "out/\n", ".gitignore": "mods/*\n!mods/ours\nassets/**\n!assets/load.py\n"}
    )
    if in_git:
        git(root, "init", "-q")
    assert indexed(repo) == [
        ".gitignore",
        "assets/load.py",
        "mods/ours/y.py",
        "out/keep.js",
        "site/.gitignore",
    ]


@pytest.mark.parametrize("seed", range(15))
def test_random_rules_agree_with_git(root, repo, seed):
    rng = random.Random(seed)
    parts = ["a", "b", "ab", "x.py", "é", "a b", "[c]", "B1"]
    pieces = [
        *parts,
        "*",
        "**",
        "a*",
        "*.py",
        "?b",
        "[a-b]",
        "[!a]",
        r"\[c\]",
        "[[:upper:]]1",
        "[",
        "b ",
    ]
    for _ in range(40):
        folders = rng.choices(parts[:3] + parts[4:], k=rng.randrange(3))
        write(root, empty("/".join([*folders, rng.choice(["x.py", "f", "cb"])])))
    git(root, "init", "-q")
    git(root, "--literal-pathspecs", "add", *rng.sample(listed_by_git(root), 3))

    def rule():
        body = "/".join(rng.choices(pieces, k=rng.choice([1, 1, 2, 3])))
        return rng.choice(["", "", "!", "/", "!/"]) + body + rng.choice(["", "", "/"])

    for _ in range(4):
        place = rng.choice(
            [".gitignore", ".gitignore", "a/.gitignore", "b/a/.gitignore", ".git/info/exclude"]
        )
        write(root, {place: "\n".join(rule() for _ in range(4)).encode()})
        assert indexed(repo) == listed_by_git(root), (root / place).read_text()


def test_global_excludes_and_a_change_to_them(root, repo, private_home):
    write(root, empty("a.py", "b.py", "c.py"))
    git(root, "init", "-q")
    write(private_home, {"config/git/ignore": "a.py\n", "mine": "b.py\n"})
    assert indexed(repo) == ["b.py", "c.py"]
    git(root, "config", "--global", "core.excludesFile", str(private_home / "mine"))
    assert indexed(repo) == ["a.py", "c.py"]


def test_a_tracked_file_is_never_ignored(root, repo):
    write(root, {".gitignore": "gen/\n", **empty("gen/kept.py", "gen/other.py", "módulo/año.py")})
    commit_all(root)
    assert indexed(repo) == [".gitignore", "módulo/año.py"]
    git(root, "add", "-f", "gen/kept.py")
    assert indexed(repo) == [".gitignore", "gen/kept.py", "módulo/año.py"]


def test_a_subfolder_as_root_obeys_the_rules_above_it_unless_they_ignore_it(root):
    write(root, {".gitignore": "*.log\n/cache/\n", **empty("app/a.py", "app/a.log", "cache/b.log")})
    commit_all(root)
    with Lodemap(root / "app") as app, Lodemap(root / "cache") as cache:
        assert (indexed(app), indexed(cache)) == (["a.py"], ["b.log"])


def test_outside_git_a_rule_that_would_leave_nothing_is_set_aside(root, repo):
    write(
        root, {".gitignore": ".*\n*.log\n/*\n!/debian/\n", **empty("Makefile", "kernel/a.c", "kernel/a.log")}
    )
    assert indexed(repo) == ["Makefile", "kernel/a.c"]
    write(root, empty("debian/rules"))
    assert indexed(repo) == ["debian/rules"]


def test_our_own_rules_overrule_git(root, repo):
    write(root, {".gitignore": "gen/\n", ".lodemapignore": "!gen/\nold.py\n.*\n"})
    write(root, empty("gen/api.py", "old.py", "new.py", "docs/a.md"))
    commit_all(root)
    assert indexed(repo) == ["docs/a.md", "gen/api.py", "new.py"]
    write(root, {".lodemap.toml": 'exclude = ["docs/"]'})
    assert indexed(repo) == ["gen/api.py", "new.py"]
    write(root, {".lodemap.toml": 'include = ["gen", "*.md"]'})
    assert indexed(repo) == ["docs/a.md", "gen/api.py"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_rules_saved_on_windows(root, repo, encoding):
    rules = {".gitignore": "a.py\r\n# größe\r\n.*\r\n", ".lodemap.toml": '# größe\r\nexclude = ["b.py"]\r\n'}
    write(root, {name: text.encode(encoding) for name, text in rules.items()} | empty("a.py", "b.py", "c.py"))
    assert indexed(repo) == ["c.py"]


@pytest.mark.parametrize("in_git", [False, True])
def test_output_and_dependencies_are_left_out_but_never_source(root, repo, in_git):
    source = [
        "build/__init__.py",
        "cmd/dist/main.go",
        "shop/vendor/__init__.py",
        "src/build/plan.js",
        "tmp/x.py",
    ]
    write(root, empty(*source, "lib/venv/__init__.py", "web/package.json", "web/build/webpack.conf.js"))
    kept = indexed(repo)
    if in_git:
        git(root, "init", "-q")
    write(
        root,
        empty("node_modules/a/i.js", "vendor/a/a.go", "env/pyvenv.cfg", "env/lib/a.py", "web/dist/app.js"),
    )
    write(root, empty("target/CACHEDIR.TAG", "py/setup.cfg", "py/build/lib/pkg/a.py"))
    assert len(kept) == 8
    assert indexed(repo) == sorted([*kept, "py/setup.cfg"])
    assert set(skipped(repo)) == {"node_modules", "vendor", "env", "web/dist", "target", "py/build"}


def test_tracked_vendored_and_generated_code_ranks_last(root, repo):
    go = "package a\nfunc Dial() {}\n"
    generated = "// Code generated by x. DO NOT EDIT.\n" + go
    commit_all(write(root, {"vendor/a/a.go": go, "a/gen.go": generated, "b/b_test.go": go, "z/z.go": go}))
    assert [s.path for s in repo.search_symbols("Dial")] == [
        "z/z.go",
        "b/b_test.go",
        "a/gen.go",
        "vendor/a/a.go",
    ]


def test_nested_repositories_are_indexed_by_their_own_rules_but_work_trees_are_not(root, repo, tmp_path):
    library = commit_all(write(tmp_path / "library", {"lib.py": "def shared(): ..."}))
    commit_all(write(root, {".gitignore": "inner.py\n", "main.py": "def main(): ..."}))
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library), "sub")
    commit_all(write(root / "nested", {"inner.py": "def inner(): ..."}))
    git(root, "worktree", "add", "-q", ".wt/x")
    write(root, {".wt/x/only.py": "def only_here(): ..."})
    assert names(repo) == ["main.py:main", "nested/inner.py:inner", "sub/lib.py:shared"]
    assert skipped(repo) == {".wt/x": "another work tree"}
    with Lodemap(root / ".wt/x") as inside:
        assert names(inside) == ["main.py:main", "only.py:only_here"]


def test_a_repository_starts_no_program(root, repo, tmp_path):
    commit_all(
        write(root, {"a.py": "def a(): ...", "lodemap/__init__.py": "raise SystemExit", "re.py": "1/0"})
    )
    git(root, "config", "core.fsmonitor", f"touch {tmp_path}/ran; false")
    assert names(repo) == ["a.py:a"]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("script", ["cat >/dev/null; exit 1", None])
def test_a_git_that_reads_stdin_or_is_missing(root, repo, tmp_path, monkeypatch, script):
    commit_all(write(root, {".gitignore": "b.py", **empty("a.py", "b.py")}))
    if script:
        write(tmp_path, {"bin/git": f"#!/bin/sh\n{script}\n"})
        (tmp_path / "bin/git").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin" + (":/bin" if script else ""))
    assert indexed(repo) == [".gitignore", "a.py"]


def test_no_pattern_can_stall_a_scan(root, repo):
    write(root, {".gitignore": "*a" * 40 + "b\n", "a" * 200: ""})
    assert len(indexed(repo)) == 2


def test_the_cache_is_not_indexed_when_it_lies_in_the_root(root, monkeypatch):
    monkeypatch.setenv("LODEMAP_CACHE_DIR", str(root / "cache"))
    with Lodemap(write(root, empty("a.py"))) as repo:
        assert (indexed(repo), skipped(repo)) == (["a.py"], {})


def test_an_ignored_path_is_explained(root, repo):
    write(root, {".gitignore": "gen/\n", **empty("gen/a.py", "node_modules/b/c.js")})
    with pytest.raises(NotFoundError, match=r"gen/a.py is not indexed: it matches `gen/` in .*\.gitignore"):
        repo.outline("gen/a.py")
    with pytest.raises(NotFoundError, match="node_modules is left out"):
        repo.outline("node_modules/b/c.js")


def test_the_root(root, monkeypatch):
    commit_all(write(root, empty("deep/a.py")))
    monkeypatch.chdir(root / "deep")
    assert (Lodemap().root, Lodemap(".").root) == (root, root / "deep")
    monkeypatch.setenv("HOME", str(root))
    assert Lodemap().root == root / "deep"
    refusals = {root: "home folder", os.sep: "-C ROOT", root / "no": "does not exist", "a.py": "not a folder"}
    for folder, message in refusals.items():
        with pytest.raises(RootError, match=message):
            Lodemap(folder)


@pytest.mark.parametrize("nested", ["", "inner/"])
def test_tracked_files_come_back_with_git(root, monkeypatch, nested):
    top = write(root / nested, {".gitignore": "forced.py", **empty("a.py", "forced.py", "vendor/b.go")})
    git(commit_all(top), "add", "-f", "forced.py")
    time.sleep(0.05)  # Fresh stamps are not trusted, which would hide a stored failure.
    with monkeypatch.context() as patch, Lodemap(root) as repo:
        patch.setenv("PATH", "")
        assert indexed(repo) == [f"{nested}.gitignore", f"{nested}a.py"]
        assert "cannot run git" in skipped(repo)[f"{nested}.git"]
        assert nested or "cannot run git" in repo.build_context("anything").text
    with Lodemap(root) as repo:
        assert indexed(repo) == [nested + path for path in listed_by_git(top)]
        assert skipped(repo) == {}


def test_a_huge_ignore_file_is_obeyed_or_refused(root, repo):
    lines = [f"/data/generated/part-{number}.csv" for number in range(40_000)]
    write(root, {".gitignore": "\n".join([*lines, "*.log", "!kept.log"])})
    write(root, empty("data/generated/part-39999.csv", "data/generated/own.csv", "a.log", "kept.log"))
    git(root, "init", "-q")
    assert (root / ".gitignore").stat().st_size > 1 << 20
    assert indexed(repo) == listed_by_git(root) == [".gitignore", "data/generated/own.csv", "kept.log"]
    os.truncate(root / ".gitignore", 33 << 20)
    with pytest.raises(ConfigError, match=r"\.gitignore is larger than the limit"):
        repo.build()


@pytest.mark.parametrize(
    "rules",
    [
        b"Icon\r\r\n",
        b"Icon\r\n",
        b"Icon[\r]\n",
        b"Icon\r",
        b"Icon \r\n",
        b"a\rIcon\n",
        b"# \xa9\nann\xc3\xa9e\n",
    ],
)
def test_odd_bytes_in_a_rule_are_read_as_git_reads_them(root, repo, rules):
    write(root, {".gitignore": rules, **empty("Icon/draw.ts", "art/Icon\r", "année", "a")})
    git(root, "init", "-q")
    assert indexed(repo) == listed_by_git(root)


@pytest.mark.parametrize(("store", "has_pointer"), [(".bare", True), (".git", False), ("shop.git", False)])
def test_the_work_trees_beside_a_bare_repository_are_indexed(root, repo, tmp_path, store, has_pointer):
    origin = commit_all(write(tmp_path / "origin", empty("a.py", "vendor/b.go")))
    git(root, "clone", "-q", "--bare", str(origin), store)
    if has_pointer:
        write(root, {".git": f"gitdir: ./{store}\n"})
    git(root / store, "worktree", "add", "-q", str(root / "main"), "main")
    git(root / "main", "worktree", "add", "-q", "inner")
    assert indexed(repo) == ["main/a.py", "main/vendor/b.go"]
    with Lodemap(root / "main") as inside:
        assert indexed(inside) == ["a.py", "vendor/b.go"]
