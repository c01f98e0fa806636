import random
import re

import pytest

from lodemap import Lodemap
from lodemap.errors import UsageError
from lodemap.records import GrepHit
from tests.trees import write

TOKEN = "ghp_" + "a1B2" * 9


@pytest.fixture
def repo(tmp_path):
    files = {
        "shop/cart.py": "RATE = 1\nclass Cart:\n    def total(self):\n        return RATE * RATE\n",
        "a_test.py": "print(RATE)",
        "notes.txt": "Größe\r\nend\r\n".encode("utf-16"),
        "keys.py": f"key = '{TOKEN}'\n",
        "wide.txt": "é" * 500_000 + "needle" + "a" * 500_000,
    }
    with Lodemap(write(tmp_path, files)) as repo:
        yield repo


def test_a_hit_has_its_symbol_and_its_neighbours_and_source_comes_first(repo):
    assert repo.grep(r"RA.E\b", context=1) == [
        GrepHit("shop/cart.py", 1, "RATE = 1", "RATE", (), ("class Cart:",)),
        GrepHit("shop/cart.py", 4, "        return RATE * RATE", "Cart.total", ("    def total(self):",), ()),
        GrepHit("a_test.py", 1, "print(RATE)", ""),
    ]


def test_limit_scope_literal_and_case(repo):
    cut = repo.grep("RATE", limit=1)
    assert (len(cut), cut.total) == (1, 3)
    assert [hit.path for hit in repo.grep("RATE", exclude="shop")] == ["a_test.py"]
    assert [hit.line for hit in repo.grep("rate * r", literal=True, ignore_case=True)] == [4]
    assert [hit.text for hit in repo.grep("GRÖ.E$", ignore_case=True)] == ["Größe"]


def test_a_pattern_cannot_probe_a_secret(repo):
    assert repo.grep("a1B2").total == repo.grep("key = .g").total == 0
    assert repo.grep("key")[0].text == "key = '***'"


def test_a_long_line_is_cut_around_the_match(repo):
    assert repo.grep("needle")[0].text == "…" + "é" * 100 + "needle" + "a" * 294 + "…"
    assert repo.grep("(a+)+b").total == 0


@pytest.mark.parametrize(
    ("pattern", "advice"),
    [("f(", "as a literal"), ("(?<=a)b", "look-around"), ("", "give a pattern"), (r"a\nb", "one line")],
)
def test_a_bad_pattern_says_what_to_try(repo, pattern, advice, capfd):
    with pytest.raises(UsageError, match=advice):
        repo.grep(pattern)
    assert capfd.readouterr().err == ""


def test_it_agrees_with_a_search_of_each_line(tmp_path):
    chance = random.Random(1)
    texts = {f"{n:02}.txt": "".join(chance.choices("ab \n\n", k=n)).encode() for n in range(30)}
    with Lodemap(write(tmp_path, texts)) as repo:
        for pattern in (
            "^",
            "^$",
            "$",
            "ab",
            "a*",
            r"a\s+b",
            "a[^b]",
            r"[^\n]b$",
            r"\bb",
            "^a|b$",
            "(?s)a.b",
        ):
            expected = [
                (path, number, line)
                for path, text in texts.items()
                for number, line in enumerate(text.decode().splitlines(), 1)
                if re.search(pattern, line)
            ]
            assert [(hit.path, hit.line, hit.text) for hit in repo.grep(pattern, limit=0)] == expected, (
                pattern
            )


def test_classes_and_boundaries_know_every_script(tmp_path):
    chance = random.Random(2)
    lines = ["".join(chance.choices("ab_ éÉж語٣1.—\u00a0", k=chance.randrange(1, 8))) for _ in range(400)]
    atoms = r"\b \b \B \w \W \d \D \s \S . a é ж \w+ é* [^\W_] [\w.] [^\s\d] [\Sa] (?:a|\bж) \w{2} ^ $"
    with Lodemap(write(tmp_path, {"a.txt": "\n".join(lines).encode()})) as repo:
        for _ in range(80):
            pattern, flags = "".join(chance.choices(atoms.split(), k=3)), chance.choice([0, re.IGNORECASE])
            expected = [number for number, line in enumerate(lines, 1) if re.search(pattern, line, flags)]
            assert [hit.line for hit in repo.grep(pattern, ignore_case=bool(flags), limit=0)] == expected, (
                pattern
            )


def test_a_whole_word_far_into_a_line(tmp_path):
    with Lodemap(write(tmp_path, {"a.txt": "cafés " * 200 + "café."})) as repo:
        assert repo.grep(r"\b\Qcafé\E\b")[0].text.endswith("cafés café.")
