import random

import pytest

from lodemap import Lodemap
from lodemap.index.graph import budget
from lodemap.index.graph.links import incoming
from lodemap.index.impact.users import Users
from lodemap.index.resolve.file.occurrences import Sites
from lodemap.index.resolve.file.types import SymbolId
from tests.trees import write


def hierarchy(size):
    """Many overrides of one method, each with a caller and a test."""
    files = {"base.py": "class Base:\n    def run(self): ...\n"}
    for n in range(size):
        files[f"m{n}.py"] = (
            f"from base import Base\nclass C{n}(Base):\n    def run(self): ...\ndef go{n}(): C{n}().run()\n"
        )
        files[f"tests/test_{n}.py"] = f"from m{n} import go{n}\ndef test_it(): go{n}()\n"
    return files


def test_work_grows_in_step_with_the_overrides(tmp_path, monkeypatch):
    scans, named = [], Sites.named
    monkeypatch.setattr(Sites, "named", lambda sites, name: scans.append(name) or named(sites, name))
    monkeypatch.setattr(budget, "LIMIT", 10**9)
    counts = []
    for size in (15, 60):
        with Lodemap(write(tmp_path / str(size), hierarchy(size))) as repo:
            reach = repo.impact("Base.run")
        assert (len(reach.symbols), len(reach.tests), reach.note) == (1 + 2 * size, size, "")
        counts.append(len(scans))
        scans.clear()
    assert counts[1] < 4.5 * counts[0]


def test_a_cut_is_told_and_does_not_depend_on_what_is_cached(root, repo, monkeypatch):
    write(root, hierarchy(12))
    answers = {}
    for limit in (0, 10_000, 40_000, 10**9):
        monkeypatch.setattr(budget, "LIMIT", limit)
        answers[limit] = repo.impact("Base.run")
    whole = answers.pop(10**9)
    for limit, cut in answers.items():
        assert set(cut.symbols) < set(whole.symbols) and cut.tests
        assert "cut short: the users of" in cut.note
        monkeypatch.setattr(budget, "LIMIT", limit)
        assert repo.impact("Base.run") == cut
    assert "1 symbol (Base.run)" in answers[0].note and "12 files unread" in answers[0].note
    assert "C0.run" in [symbol.qualified_name for symbol in answers[10_000].symbols]


@pytest.mark.parametrize("seed", range(3))
def test_reading_each_file_once_finds_the_same_uses_as_a_full_search(root, repo, seed):
    chance, files = random.Random(seed), {}
    for n in range(8):
        a, b = chance.randrange(n + 1), chance.randrange(8)
        files[f"m{n}.py"] = (
            f"import m{b}\nfrom m{b} import run as go, C{b} as Other\n"
            + (f"from m{a} import C{a}\nclass C{n}(C{a}):\n" if a < n else f"class C{n}:\n")
            + f"    def {chance.choice(['run', '__init__'])}(self): self.run()\n"
            + f"def run(): {chance.choice(['go()', f'm{b}.run()', 'Other().run()', f'C{a}()'])}\n"
        )
    write(root, files)

    def compare(snapshot):
        users = Users(snapshot, budget.Budget(10**9))
        symbols = [SymbolId(path, n) for path in files for n in range(len(snapshot.definitions(path)))]
        return [users.of(each, 0) for each in symbols], [incoming(snapshot, *each) for each in symbols]

    found, expected = repo._read(compare)
    assert found == expected and any(found)


def test_the_search_for_requests_is_cut_and_says_so(root, repo, monkeypatch):
    files = {f"tests/test_{n}.py": 'def test_it(client): client.get("/orders")\n' for n in range(30)}
    files["app.py"] = 'from flask import Flask\napp = Flask("a")\n@app.get("/orders")\ndef listing(): ...\n'
    write(root, files)
    whole = repo.impact("listing")
    assert (len(whole.files), whole.note) == (31, "")
    monkeypatch.setattr(budget, "LIMIT", 10_000)
    cut = repo.impact("listing")
    assert 1 < len(cut.files) < 31 and "files unread" in cut.note
