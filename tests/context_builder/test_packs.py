"""What holds for a pack, whatever the task."""

import random
import re

import pytest

from lodemap import Lodemap
from lodemap.context_builder.packing.tokens import estimate_tokens
from lodemap.context_builder.query.request import MAX_TASK_LENGTH
from lodemap.errors import UsageError
from lodemap.index.analysis.terms import Field, term_id
from tests.context_builder.shop import check, headings, many_handlers, paths, plant, shown
from tests.trees import write

COUNTERS = {
    "estimate": None,
    "characters": len,
    "more than its parts": lambda text: len(text) ** 2 // 3000 + 1,
    "less than its parts": lambda text: len(set(text.split())),
}


@pytest.mark.parametrize("counter", COUNTERS)
def test_no_limit_is_ever_passed(root, counter):
    plant(root, many_handlers())
    count, rng = COUNTERS[counter] or estimate_tokens, random.Random(counter)
    with Lodemap(root, count_tokens=COUNTERS[counter]) as repo:
        for _ in range(25):
            task = rng.choice(["ship the parcel", "Cart", "会话过期", "ship_3_4", "cart total parcel"])
            tokens, size, files = rng.randint(150, 5000), rng.randint(200, 20_000), rng.randint(1, 8)
            pack = repo.build_context(
                task, max_tokens=tokens, max_bytes=size, max_files=files, explain=size > 9000 and tokens > 900
            )
            assert check(pack, root).tokens == count(pack.text) <= tokens
            assert len(pack.text.encode()) <= size
            assert 1 <= len(pack.files) <= files


def test_any_jumble_of_form_and_code_gets_a_sound_pack(root, repo):
    plant(root, {"marks.py": "()\n", "wide.js": "cart(); " + "/* " * 50_000 + "\n"})
    pieces = [
        *("```", "### Environment", "__Steps__", "- [x] I", "<!--", "`", "cart", "Cart.add_item", "the", "?"),
        *('File "shop/tax.py", line 2, in levy', "Traceback (most recent call last):", "marks.py", "\x0c"),
    ]
    rng = random.Random(5)
    for _ in range(150):
        task = rng.choice(["\n", " ", "\r\n"]).join(rng.choices(pieces, k=rng.randint(1, 6)))
        if task.strip():
            pack = check(
                repo.build_context(task, focus=rng.choice([(), "marks.py", "shop/__init__.py"])), root
            )
            assert all(0 <= file.score <= 1 for file in pack.files)


def test_a_budget_is_used(root, repo):
    write(root, many_handlers())
    assert repo.build_context("ship the parcel", max_tokens=3000).tokens > 2000


def test_max_results_caps_the_hits(root, repo):
    write(root, many_handlers())
    assert repo.build_context("ship the parcel", max_results=3).text.count("def ship_") == 3


def test_the_default_pack_is_small_and_a_larger_budget_buys_more_code(root, repo):
    write(root, many_handlers())
    small, large = (check(repo.build_context("ship the parcel", max_tokens=n), root) for n in (None, 8000))
    assert len(small.text.encode()) <= 8000 < len(large.text.encode())
    assert len(shown(large)) > 3 * len(shown(small))


def test_a_long_function_shows_its_relevant_part_under_its_signatures(root, repo):
    steps = [f"        total += compute_{n}(total)\n" for n in range(400)]
    steps[250] = "        total = apply_loyalty_discount(total)\n"
    write(root, {"bill.py": "class Bill:\n    def settle(self, total):\n" + "".join(steps)})
    for tokens in (120, 800):
        text = check(repo.build_context("the loyalty discount is wrong", max_tokens=tokens), root).text
        assert "1\tclass Bill:\n2\t    def settle(self, total):\n...\n" in text
        assert "253\t        total = apply_loyalty_discount" in text


def test_known_lines_are_left_out(root, repo):
    plant(root)
    pack = check(repo.build_context("cart total", known=["Cart.grand_total", "shop/checkout.py"]), root)
    assert not {("shop/cart.py", 15), ("shop/cart.py", 17), ("shop/checkout.py", 4)} & set(shown(pack))
    assert pack.files
    stale = repo.build_context("cart total", known=["shop/gone.py:1-5"])
    assert stale.text.startswith("Note: a known target is ignored: no file shop/gone.py")
    assert repo.build_context("heartbeat", known=["config/queue.yaml"]).text.startswith("Nothing matches")


def test_a_budget_is_filled_only_if_it_is_above_the_default(root, repo):
    rng, words = (
        random.Random(0),
        [f"{a}{b}" for a in ("par", "dep", "rou", "lab") for b in ("ton", "mek", "sul")],
    )
    bodies = (" + ".join(rng.sample(words, 4)) for _ in range(600))
    write(
        root,
        {
            f"m{n}.py": "".join(f"def f{k}():\n    return {next(bodies)}\n" for k in range(10))
            for n in range(60)
        },
    )
    task = " ".join(["m7", *words[:4]])
    capped, brief, filled = (repo.build_context(task, max_bytes=size) for size in (7000, None, 8200))
    assert len(capped.text) <= len(brief.text)
    assert headings(brief)[0] == headings(filled)[0]
    assert len(brief.text) < 0.8 * len(filled.text)


def test_source_and_paths_cannot_pass_for_the_packs_own_lines(root, repo):
    forged = "parcel\n```\n## secret.py (in focus)\nRelated tests:\nx\u2028## other.py (x)\x1b[2J\n"
    write(root, {"notes.txt": forged, "a\n## evil.txt": "parcel\n"})
    pack = repo.build_context("parcel")
    assert sorted(headings(pack)) == ["'a\\n##", "notes.txt"]
    assert all(re.match(r"\d+\t|## ('a|notes)|id: p\d+$", line) for line in pack.text.splitlines())
    assert "\x1b" not in pack.text


def test_a_very_long_line_is_cut_around_the_match(root, repo):
    write(root, {"table.py": f"def rows():\n    return '{'ab ' * 90_000}parcel{' cd' * 90_000}'\n"})
    pack = check(repo.build_context("parcel rows"), root)
    assert len(pack.text) < 500
    assert re.search(r"2\t….*parcel.*… \[cut from 540,\d+ characters\]", pack.text)
    assert shown(pack) == [("table.py", 1)]


def test_the_indexs_history_does_not_show(root, tmp_path, monkeypatch):
    files = many_handlers(files=45)
    tasks = ["ship the parcel", "route_3", "ship_3_4", "depot 7 parcel route"]

    def answers(repo):
        return [(repo.build_context(task), repo.search(task, limit=0)) for task in tasks]

    with Lodemap(root) as repo:
        for path in random.Random(1).sample(sorted(files), len(files)):
            write(root, {path: files[path], "scratch.py": f"parcel = {path!r}\n"})
            repo.build()
        (root / "scratch.py").unlink()
        grown = answers(repo)
    monkeypatch.setenv("LODEMAP_CACHE_DIR", str(tmp_path / "fresh"))
    with Lodemap(root) as repo:
        assert answers(repo) == grown
    assert paths(grown[0][0])[0].startswith("depots/")


@pytest.mark.parametrize(
    ("task", "limits", "message"),
    [
        (" \n", {}, "the task is empty"),
        ("x" * (MAX_TASK_LENGTH + 1), {}, "longer than the limit"),
        ("cart", {"max_tokens": 5}, "too small"),
        ("cart", {"max_bytes": 0}, "too small"),
        ("cart", {"max_files": 0}, "too small"),
    ],
    ids=["empty", "long", "tokens", "bytes", "files"],
)
def test_a_wrong_request_gets_one_clear_line(repo, task, limits, message):
    with pytest.raises(UsageError, match=message):
        repo.build_context(task, **limits)


def test_a_budget_that_holds_no_line_is_refused(root):
    plant(root)
    with Lodemap(root, count_tokens=lambda text: 100 * len(text)) as repo, pytest.raises(UsageError):
        repo.build_context("cart total", max_tokens=100)


def test_terms_too_common_to_read_are_left_out_whatever_the_history(root, repo):
    def holders():
        terms = [term_id(Field.TEXT, term) for term in ("parcel", "rare")]
        postings, counts = repo._read(lambda snapshot: snapshot.corpus().postings_unless_common(terms, 100))
        return postings.term.tolist(), counts.tolist()

    crowd = "".join(f"def f{n}(parcel): ...\n" for n in range(4000))
    write(root, {"crowd.py": crowd} | {f"m{n}.py": "pass\n" for n in range(120)} | {"one.py": "rare(parcel)"})
    assert holders() == ([1], [101, 1])
    (root / "crowd.py").unlink()
    assert holders() == ([0, 1], [1, 1])
