import random
import subprocess
import sys
import threading

import pytest

from lodemap import CancelledError, EmbedderError, Lodemap
from lodemap.index.semantic import search
from lodemap.index.semantic.vectors import vector_index
from lodemap.index.semantic.vectors.identity import PROBES
from lodemap.index.storage.cleanup import clean
from lodemap.workspace.path_filter import Scope
from tests.index.semantic.embedders import SHOP, Recorder, functions, nearest, vector_of
from tests.trees import write


@pytest.fixture
def embedder():
    return Recorder()


@pytest.fixture
def shop(root, embedder):
    with Lodemap(write(root, SHOP), embedder=embedder) as repo:
        yield repo


class Gated(Recorder):
    """It embeds the probes and so many batches, then waits to be let go on."""

    thread_safe = True

    def __init__(self, batches):
        super().__init__()
        self.batches, self.waiting, self.go = batches, threading.Event(), threading.Event()

    def embed(self, texts):
        self.batches -= texts[0] not in PROBES
        if self.batches < 0:
            self.waiting.set()
            self.go.wait(60)
        return super().embed(texts)


def test_a_small_repository_is_covered_by_the_first_answer(shop):
    hits, note = nearest(shop, "postman deliver letter")
    assert (hits[0][:2], note) == (("mail.py", 1), "")
    assert shop.search_semantic("postman deliver")[0].path == "mail.py"
    assert shop.build_context("postman deliver").files[0].path == "mail.py"


def test_scores_are_cosines(shop, embedder):
    (hit, *_), _ = nearest(shop, "letter postman")
    question, passage = vector_of("letter postman"), vector_of(next(t for t in embedder.texts if "post" in t))
    assert hit[2] == pytest.approx(
        question @ passage / (question @ question * (passage @ passage)) ** 0.5, abs=0.01
    )


def test_the_embedded_text_is_what_earlier_releases_paid_for(root, embedder):
    write(root, {"a.py": "class Cart:\n    size = 1\n\n    def add(self):\n\n        pass\n", "empty.py": ""})
    with Lodemap(root, embedder=embedder) as repo:
        repo.build(semantic=True)
    assert embedder.texts == ["Cart\nclass Cart:\nsize = 1", "Cart.add\ndef add(self):\npass"]


def test_an_edit_embeds_only_the_chunk_that_changed(shop, embedder):
    shop.build(semantic=True)
    embedder.take()
    tax = shop.root / "tax.py"
    tax.write_text("\n\n" + tax.read_text().replace("levies", "tariffs"))
    (shop.root / "mail.py").rename(shop.root / "post.py")
    hits, note = nearest(shop, "exempt buyer charity")
    assert embedder.take() == ["rate\ndef rate(country):\nreturn tariffs[country]"]
    assert (hits[0][:2], note) == (("tax.py", 7), "")
    assert nearest(shop, "postman letter")[0][0][0] == "post.py"


def test_a_rebuild_and_a_second_checkout_embed_nothing(shop, embedder, tmp_path):
    before = nearest(shop, "country levies")
    embedder.take()
    clean(shop.root, everything=True)
    assert nearest(shop, "country levies") == before
    with Lodemap(write(tmp_path / "copy", SHOP), embedder=embedder) as copy:
        assert nearest(copy, "country levies") == before
    assert embedder.texts == []


def test_a_later_process_reads_no_source_for_its_vectors(shop, monkeypatch):
    before = nearest(shop, "country levies")
    monkeypatch.delattr("lodemap.index.semantic.backfill.passages_of")
    with Lodemap(shop.root, embedder=Recorder()) as later:
        assert nearest(later, "country levies") == before


@pytest.mark.parametrize("harm", [lambda data: data[:5000], lambda data: b"x" * len(data)])
def test_the_copy_beside_the_index_mends_itself(shop, embedder, private_home, harm):
    before = nearest(shop, "country levies")
    shop.close()
    (copy,) = private_home.glob("cache/indexes/*/vectors-*/data.db")
    copy.write_bytes(harm(copy.read_bytes()))
    with Lodemap(shop.root, embedder=(later := Recorder())) as repo:
        assert nearest(repo, "country levies") == before
    assert later.texts == []


def test_any_history_gives_the_answers_of_a_clean_build(root, tmp_path, monkeypatch):
    monkeypatch.setattr(vector_index, "_SPARE_ROWS", 0)
    monkeypatch.setattr(search, "NEAREST", 5)
    chance = random.Random(7)
    with Lodemap(root, embedder=Recorder()) as live:
        for step in range(24):
            file = root / f"f{chance.randrange(5)}.py"
            if chance.random() < 0.25:
                file.unlink(missing_ok=True)
            else:
                file.write_text(functions(chance.randrange(6), chance.choice(["job", "task"])))
            answer = nearest(live, "job return jobb")
            if step % 8 == 7:
                with monkeypatch.context() as fresh:
                    fresh.setenv("LODEMAP_CACHE_DIR", str(tmp_path / f"cache{step}"))
                    with Lodemap(root, embedder=Recorder()) as clean_build:
                        assert nearest(clean_build, "job return jobb") == answer


def test_a_scope_applies_before_the_cut(shop, monkeypatch):
    monkeypatch.setattr(search, "NEAREST", 1)
    question = "rate country levies percentage"
    assert [hit[0] for hit in nearest(shop, question)[0]] == ["tax.py"]
    assert [hit[0] for hit in nearest(shop, question, Scope(shop.root, ["tests"]))[0]] == [
        "tests/test_tax.py"
    ]


def test_no_secret_reaches_the_embedder(root, embedder):
    token = "ghp_" + "a1B2" * 9
    write(root, {"a.py": f"KEY = '{token}'\n", ".env": "PLAIN=sesame\n"})
    with Lodemap(root, embedder=embedder) as repo:
        repo.search_semantic(f"who uses {token}")
        repo.search_semantic("x " * 990 + token)
    sent = " ".join(embedder.texts + embedder.questions)
    assert "KEY = '***'" in sent and "who uses ***" in sent
    assert "ghp_" not in sent and "sesame" not in sent


def test_questions_are_answered_while_embedding_goes_on_source_first(root, monkeypatch):
    monkeypatch.setattr(search, "CATCH_UP_SECONDS", 0)
    write(
        root, {"a_test.py": functions(200, "check"), "b.py": functions(200), "z_test.py": functions(1, "z")}
    )
    with Lodemap(root, embedder=(gated := Gated(batches=7))) as repo:
        nearest(repo, "job")
        assert gated.waiting.wait(60)
        hits, note = nearest(repo, "job")
        assert {hit[0] for hit in hits} == {"b.py"}
        assert "49% of the code (200 of 401 chunks)" in note
        assert repo.search_semantic("job").note == note
        assert repo.search_symbols("job_b")
        gated.go.set()
        repo.build(semantic=True)
        assert nearest(repo, "job")[1] == ""


def test_a_cancelled_build_resumes_and_reports_progress(root):
    write(root, {"a.py": functions(100)})
    first, second, steps = Gated(batches=2), Recorder(), []
    with Lodemap(root, embedder=first) as repo, pytest.raises(CancelledError):
        repo.build(semantic=True, cancel=first.waiting)
    paid = first.take()
    first.embed = lambda texts: 1 / 0
    first.seed = "which makes the call that is waiting fail"
    first.go.set()
    with Lodemap(root, embedder=second) as repo:
        repo.build(semantic=True, progress=steps.append)
    assert (len(paid), len(second.texts), len({*paid, *second.texts})) == (64, 36, 100)
    assert (steps[-1].stage, steps[-1].done, steps[-1].total) == ("embedding", 100, 100)


def _raising(texts):
    raise RuntimeError("out of\nfuel")


@pytest.mark.parametrize(
    ("broken", "reason"),
    [
        (_raising, "RuntimeError: out of fuel"),
        (lambda texts: [[1.0]], "one vector for each text"),
        (lambda texts: [[] for _ in texts], "one vector for each text"),
        (lambda texts: [[1.0] * len(text) for text in texts], "all of one length"),
        (lambda texts: [[float("nan")] for _ in texts], "NaN"),
        (lambda texts: [[1.0, 2.0]] * 3 if len(texts) == 3 else [[1.0]] * len(texts), "from 2 numbers to 1"),
        (42, "an embedder is a function"),
    ],
)
def test_a_failing_embedder_leaves_results_by_words_and_says_so(root, broken, reason):
    with Lodemap(write(root, SHOP), embedder=broken) as repo:
        found = repo.search_semantic("postman")
        assert found[0].path == "mail.py" and reason in found.note
        assert reason in repo.build_context("postman").text
        with pytest.raises(EmbedderError, match=reason):
            repo.build(semantic=True)


def test_a_failure_midway_keeps_what_is_done_and_the_next_question_tries_again(shop, embedder):
    shop.build(semantic=True)
    write(shop.root, {"new.py": functions(1)})
    embedder.seed, embedder.embed_query = "bad", vector_of
    hits, note = nearest(shop, "postman letter")
    assert hits[0][0] == "mail.py" and "(4 of 5 chunks), because embedding failed" in note
    embedder.seed = 0
    assert nearest(shop, "postman letter")[1] == ""


def test_an_embedder_that_hangs_holds_up_neither_an_answer_nor_closing(root, monkeypatch):
    monkeypatch.setattr(search, "ANSWER_SECONDS", 0.05)
    with Lodemap(write(root, SHOP), embedder=(gated := Gated(batches=-1))) as repo:
        found = repo.search_semantic("postman")
    assert found[0].path == "mail.py" and "gave no answer" in found.note
    gated.seed = "which makes the call that is waiting fail"
    gated.go.set()


def test_a_missing_extra_is_named(shop, embedder, monkeypatch):
    monkeypatch.setitem(sys.modules, "faiss", None)
    found = shop.search_semantic("postman")
    assert found[0].path == "mail.py" and ".[semantic]" in found.note
    assert embedder.texts == []


def test_threads_share_an_embedder_that_is_not_thread_safe(root):
    inside, notes = threading.Lock(), []

    def embed(texts):
        assert inside.acquire(blocking=False)
        vectors = [vector_of(text) for text in texts]
        inside.release()
        return vectors

    def edit_and_ask(n):
        write(root, {f"f{n}.py": functions(10, "job" + "x" * n)})
        notes.append(repo.search_semantic("job").note)

    with Lodemap(root, embedder=embed) as repo:
        threads = [threading.Thread(target=edit_and_ask, args=(n,)) for n in range(8)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        assert len(notes) == 8 and not any("fail" in note for note in notes)
        assert nearest(repo, "job")[1] == ""


def test_nothing_heavy_loads_before_it_is_used():
    heavy = "{'faiss', 'onnxruntime', 'tokenizers', 'huggingface_hub', 'httpx2'}"
    code = f"import sys, lodemap.index.semantic; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
