import contextlib
import functools
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from lodemap import EmbedderError, Lodemap
from lodemap.index.base.progress import JobControl
from lodemap.index.semantic import search
from lodemap.index.semantic.vectors.identity import identify
from lodemap.index.semantic.vectors.model import Model
from lodemap.index.semantic.vectors.vector_store import open_vector_store
from lodemap.index.storage.cleanup import clean
from tests.index.semantic.embedders import SHOP, Recorder, functions, nearest, vector_of
from tests.trees import write

HERE = Path(__file__).parent
PAYER = """
import os, sys
from lodemap import Lodemap
from tests.index.semantic.embedders import PROBES, vector_of

root, bill, batches = sys.argv[1], sys.argv[2], int(sys.argv[3])

def embed(texts):
    global batches
    if texts[0] not in PROBES:
        if (batches := batches - 1) < 0:
            os.kill(os.getpid(), 9)
        with open(bill, "a") as file:
            file.write("".join(f"{text!r}\\n" for text in texts))
    return [vector_of(text) for text in texts]

with Lodemap(root, embedder=embed) as repo:
    repo.build(semantic=True)
"""


def payer(root, bill, batches=1000):
    return subprocess.Popen([sys.executable, "-c", PAYER, root, bill, str(batches)], cwd=HERE.parents[3])


def vector_store_of(embedder):
    return open_vector_store(identify(Model(embedder)), JobControl()).name


def seeded(seed, size=64):
    return lambda texts: [vector_of(text, seed, size) for text in texts]


def counting(words):
    calls = []

    def embed(texts):
        calls.append(texts)
        return [[text.count(word) for word in words] for text in texts]

    return embed


class Named(Recorder):
    def __init__(self, name, seed=0):
        super().__init__(seed)
        self.name = name


def count_words(words, texts):
    return counting(words)(texts)


def test_two_models_never_share_a_store_and_each_finds_its_own_again():
    def models():
        return [
            *(seeded(1), seeded(2), seeded(1, size=32)),
            *(Named("a", 1), Named("a", 2), Named("b", 1)),
            *(counting(["tax", "mail"]), counting(["mail", "tax"])),
            *(functools.partial(count_words, ["tax"]), functools.partial(count_words, ["mail"])),
            lambda texts: [["tax" in text, 1] for text in texts],
            lambda texts: [["mail" in text, 1] for text in texts],
        ]

    vector_stores = list(map(vector_store_of, models()))
    assert len(set(vector_stores)) == len(vector_stores)
    assert list(map(vector_store_of, reversed(models()))) == vector_stores[::-1]


def test_a_model_is_known_despite_noise_new_code_and_its_own_bookkeeping():
    def noisy(texts):
        return np.array(seeded(1)(texts)) + np.random.default_rng(0).normal(0, 0.01, (len(texts), 64))

    used = counting(["tax"])
    assert vector_store_of(noisy) == vector_store_of(seeded(1)) == vector_store_of(Recorder(1))
    assert vector_store_of(used) == vector_store_of(used) == vector_store_of(counting(["tax"]))


def test_two_models_on_one_root_keep_their_own_answers(root):
    write(root, SHOP)
    with Lodemap(root, embedder=seeded(1)) as one, Lodemap(root, embedder=seeded(2)) as two:
        for repo in (one, two, one):
            (best, *_), note = nearest(repo, "send\ndef send(letter):\npostman.deliver(letter)")
            assert (best, note) == (("mail.py", 1, pytest.approx(1, abs=0.01)), "")


def test_a_model_that_changes_under_a_live_process_gets_vectors_of_its_own(root, monkeypatch):
    monkeypatch.setattr(search, "TRUST_SECONDS", -1)
    with Lodemap(write(root, SHOP), embedder=(embedder := Named("latest"))) as repo:
        for embedder.seed in (1, 1, 2, 1):
            (best, *_), note = nearest(repo, "send def send letter postman deliver letter")
            assert (best, note) == (("mail.py", 1, pytest.approx(1, abs=0.01)), "")
    assert len(embedder.texts) == 8


def test_processes_pay_for_each_text_once(tmp_path):
    roots = [write(tmp_path / name, {"a.py": functions(300)}) for name in ("one", "one", "two")]
    processes = [payer(root, tmp_path / "bill") for root in roots]
    assert [process.wait() for process in processes] == [0, 0, 0]
    paid = (tmp_path / "bill").read_text().splitlines()
    assert len(paid) == len(set(paid)) == 300


def test_a_killed_process_loses_nothing_and_blocks_no_one(root, tmp_path):
    write(root, {"a.py": functions(100)})
    assert payer(root, tmp_path / "bill", batches=2).wait() == -9
    with Lodemap(root, embedder=(embedder := Recorder())) as repo:
        repo.build(semantic=True)
    assert (len((tmp_path / "bill").read_text().splitlines()), len(embedder.texts)) == (64, 36)


def letters(texts):
    return [[text.count(letter) for letter in "aeiounrst"] for text in texts]


def test_a_store_in_format_1_opens(root, private_home):
    folder = private_home / "cache/embeddings/e3b0c44298fc-1"
    folder.mkdir(parents=True)
    with contextlib.closing(sqlite3.connect(folder / "data.db")) as db:
        db.executescript((HERE / "format-1.sql").read_text())
    asked = []
    with Lodemap(write(root, SHOP), embedder=lambda texts: asked.extend(texts) or letters(texts)) as repo:
        (best, *_), note = nearest(repo, "exempt def exempt buyer return buyer charity")
    assert (best, note) == (("tax.py", 5, pytest.approx(1, abs=0.01)), "")
    assert len(asked) == 4  # The three probes, and the question.


def _altered(statement):
    def alter(file):
        with contextlib.closing(sqlite3.connect(file, isolation_level=None)) as db:
            db.execute(statement)

    return alter


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda file: file.write_bytes(b"x" * 9000), "damaged"),
        (lambda file: file.write_bytes(file.read_bytes()[:9000]), "damaged"),
        (_altered("UPDATE vectors SET vector = x'00'"), "damaged"),
        (_altered("UPDATE vectors SET vector = CAST(printf('%.128c', 'A') AS BLOB)"), "damaged"),
        (_altered("UPDATE model SET dimensions = 3"), "damaged"),
        (_altered("PRAGMA user_version = 2"), "from a newer lodemap"),
    ],
)
def test_a_store_that_cannot_be_read_is_named_and_left_alone(root, private_home, harm, message):
    with Lodemap(write(root, SHOP), embedder=Recorder()) as repo:
        repo.build(semantic=True)
    clean(root, everything=True)
    (file,) = private_home.glob("cache/embeddings/*/data.db")
    harm(file)
    content = file.read_bytes()
    with Lodemap(root, embedder=(embedder := Recorder())) as repo:
        found = repo.search_semantic("postman")
        assert found[0].path == "mail.py" and message in found.note and str(file.parent) in found.note
        with pytest.raises(EmbedderError, match=message):
            repo.build(semantic=True)
        assert (file.read_bytes(), embedder.texts) == (content, [])
        file.parent.rename(f"{file.parent}.bak")
        assert repo.search_semantic("postman").note == ""


def test_a_copied_store_is_as_good_as_the_first(root, private_home, tmp_path, monkeypatch):
    with Lodemap(write(root, SHOP), embedder=(embedder := Recorder())) as repo:
        repo.build(semantic=True)
    shutil.copytree(private_home / "cache/embeddings", tmp_path / "new/embeddings", copy_function=shutil.copy)
    monkeypatch.setenv("LODEMAP_CACHE_DIR", str(tmp_path / "new"))
    with Lodemap(root, embedder=embedder) as repo:
        repo.build(semantic=True)
    assert len(embedder.texts) == 4


def test_cleaning_the_embeddings_under_a_live_process(root):
    with Lodemap(write(root, SHOP), embedder=(embedder := Recorder())) as repo:
        before = nearest(repo, "postman")
        clean(root, embeddings=True)
        assert nearest(repo, "postman") == before
    assert len(embedder.texts) == 8
