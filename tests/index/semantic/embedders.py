"""Embedders for tests, and a look at what `Semantic` itself answers."""

import re
import zlib

import numpy as np

from lodemap.index.base.progress import JobControl
from lodemap.index.semantic.vectors.identity import PROBES

SHOP = {
    "tax.py": """
        def rate(country):
            return levies[country]


        def exempt(buyer):
            return buyer.charity
    """,
    "mail.py": """
        def send(letter):
            postman.deliver(letter)
    """,
    "tests/test_tax.py": """
        def test_rate():
            assert percentage == 19
    """,
}


def vector_of(text, seed=0, size=64):
    """Texts that share words resemble each other."""
    seeds = [zlib.crc32(word.encode()) for word in re.findall(r"[a-z]+", text.lower())]
    return sum((np.random.default_rng([seed, word]).normal(size=size) for word in seeds), np.zeros(size))


class Recorder:
    def __init__(self, seed=0):
        self.seed, self.texts, self.questions = seed, [], []

    def embed(self, texts):
        self.texts += [text for text in texts if text not in PROBES]
        return [vector_of(text, self.seed) for text in texts]

    def embed_query(self, text):
        self.questions.append(text)
        return vector_of(text, self.seed)

    def take(self):
        taken, self.texts = self.texts, []
        return taken


def nearest(repo, text, scope=None):
    """The `(path, line, cosine)` of the nearest chunks, best first, and the note."""
    similar = repo._semantic().ask(text, scope=scope)

    def describe(snapshot):
        found, corpus = similar(snapshot), snapshot.corpus()
        paths = {file.id: file.path for file in snapshot.files().values()}
        ids = corpus.column("file_ids")[corpus.file_of[found.chunks]]
        lines = corpus.column("start_line")[found.chunks].tolist()
        hits = zip(map(paths.get, ids), lines, found.scores.tolist(), strict=True)
        return sorted(hits, key=lambda hit: (-hit[2], hit)), found.note

    return repo._index.read(describe, JobControl(), exclusive=True)


def functions(count, stem="job"):
    """So many functions, each with a word of its own."""
    words = ["".join(chr(97 + int(digit)) for digit in str(n)) for n in range(count)]
    return "".join(f"def {stem}_{word}():\n    return {stem}{word}\n\n\n" for word in words)
