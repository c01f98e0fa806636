"""The habits of macOS and Windows, imitated on Linux. `bench/windows.py` runs the Windows branches."""

import errno
import os
import unicodedata
from pathlib import Path

import psutil
import pytest

from lodemap import Lodemap, StorageError
from lodemap.index.storage.cleanup import clean
from lodemap.workspace import platforms
from lodemap.workspace.path_filter import Scope
from lodemap.workspace.paths import relative_path
from tests.trees import commit_all, indexed, names, skipped, write

FILES = ["src/Cart.py", "src/tax.py", "web/a.ts", "cafe\u0301/menu.py"]


@pytest.fixture
def case_insensitive(root, monkeypatch):
    """As on APFS, any case and either form of an accented letter name a file."""

    def key(path):
        return unicodedata.normalize("NFD", str(path)).lower()

    write(root, dict.fromkeys(FILES, ""))
    present = set(map(key, [*root.parents, root, *root.rglob("*")]))
    monkeypatch.setattr(os.path, "lexists", lambda path: key(path) in present)


@pytest.fixture
def open_folders_stay(monkeypatch, tmp_path):
    """As on Windows, a folder cannot be renamed while a file in it is open."""
    rename = Path.rename

    def refusing(folder, target):
        if any(Path(file.path).is_relative_to(folder) for file in psutil.Process().open_files()):
            error = PermissionError(errno.EACCES, "Access is denied", str(folder))
            error.winerror = 5
            raise error
        return rename(folder, target)

    monkeypatch.setattr(Path, "rename", refusing)
    monkeypatch.setenv("TMPDIR", str(tmp_path))


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("SRC", FILES[:2]),
        ("Src/cart.PY", FILES[:1]),
        ("SRC/t*.PY", FILES[1:2]),
        ("**/*.TS", FILES[2:3]),
        ("CAF\u00c9", FILES[3:]),
    ],
)
def test_a_path_in_the_wrong_case_selects_what_it_opens(root, case_insensitive, typed, expected):
    scope = Scope(root, [typed])
    assert [path for path in FILES if scope.admits(path, "")] == expected


def test_the_root_may_be_typed_in_the_wrong_case(root, case_insensitive):
    assert relative_path(root, str(root / "src/cart.py").upper()) == "src/Cart.py"


def test_case_matters_where_the_disk_minds_it(root):
    write(root, {"src/a.py": "", "SRC/a.py": ""})
    for typed in ("SRC", "SRC/*.py"):
        assert [Scope(root, [typed]).admits(path, "") for path in ("src/a.py", "SRC/a.py")] == [False, True]


@pytest.mark.parametrize("entry", ["", "."])
def test_a_git_in_the_current_folder_is_never_run(root, repo, monkeypatch, entry):
    commit_all(write(root, {"vendor/a.py": "def tracked(): ..."}))
    write(root, {"git": "#!/bin/sh\ntouch ran\n"})
    (root / "git").chmod(0o755)
    monkeypatch.chdir(root)
    monkeypatch.setenv("PATH", f"{entry}:{os.environ['PATH']}")
    assert names(repo) == ["vendor/a.py:tracked"] and not (root / "ran").exists()


def test_a_folder_that_becomes_a_junction_is_left_out(root, repo, monkeypatch):
    """Apart from `is_junction`, Python describes a junction as a plain folder."""
    write(root, {"linked/a.py": "", "b.py": ""})
    assert indexed(repo) == ["b.py", "linked/a.py"]
    monkeypatch.setattr(platforms, "is_link", lambda item: item.name == "linked")
    write(root, {"linked/private.py": ""})
    assert indexed(repo) == ["b.py"] and skipped(repo) == {"linked": "symbolic link"}


def test_clean_removes_the_rest_and_names_an_open_index(
    root, repo, tmp_path, private_home, open_folders_stay
):
    with Lodemap(write(tmp_path / "other", {"a.py": ""})) as other:
        other.build()
    repo.build()
    with pytest.raises(StorageError, match=rf"has open \(index of {root}\).*stop `lodemap serve`"):
        clean(None, everything=True)
    assert [file.read_text() for file in private_home.glob("cache/indexes/*/root")] == [str(root)]


def test_a_damaged_index_that_is_open_elsewhere_is_replaced(root, repo, private_home, open_folders_stay):
    write(root, {"a.py": "def a(): ..."})
    repo.build()
    repo.close()
    (file,) = private_home.glob("cache/indexes/*/data.db")
    file.with_name("seal").unlink()
    file.write_bytes(b"damage" * 1000)
    with file.open("rb"), Lodemap(root) as meanwhile:
        assert names(meanwhile) == ["a.py:a"] and file.read_bytes().startswith(b"damage")
    with Lodemap(root) as later:
        assert names(later) == ["a.py:a"] and file.read_bytes().startswith(b"SQLite")
