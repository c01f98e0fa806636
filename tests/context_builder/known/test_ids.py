import json
import random
import shutil
from pathlib import Path

import pytest

from lodemap import Lodemap
from lodemap.context_builder.known import receipts
from lodemap.context_builder.line_matching import match_lines
from tests.shop import lodemap
from tests.trees import commit_all, write

TASK = "refund the invoice amount"
CODE = """\
def refund_invoice(invoice):
    amount = invoice.amount
    check_limit(amount)
    record_refund(invoice)
    return amount


def refund_amount(invoice):
    fee = invoice.amount * 0.1
    return invoice.amount - fee
"""


def shown(pack):
    return {line for file in pack.files for span in file.spans for line in span.content.split("\n") if line}


@pytest.fixture
def first(root, repo):
    commit_all(write(root, {"billing.py": CODE}))
    pack = repo.build_context(TASK)
    assert shown(pack) == set(filter(None, CODE.split("\n")))
    assert pack.text.endswith(f"id: {pack.id}\n")
    return pack


def test_an_id_works_in_another_process(root, first):
    status, out, _ = lodemap("-C", root, "context", TASK, "--known", first.id, "--json")
    assert status == 0 and json.loads(out)["files"] == []


@pytest.mark.parametrize(
    ("edited", "again"),
    [
        ("import os\n\n\n" + CODE, set()),
        ("\n\n\n".join(reversed(CODE.strip().split("\n\n\n"))) + "\n", set()),
        (CODE.replace("0.1", "0.2"), {"    fee = invoice.amount * 0.2"}),
        (
            CODE.replace("    check_limit(amount)\n", ""),
            {"    amount = invoice.amount", "    record_refund(invoice)"},
        ),
        (CODE.replace("    return amount\n", ""), {"    record_refund(invoice)"}),
    ],
    ids=["shifted", "reordered", "edited", "line deleted", "end deleted"],
)
def test_only_what_changed_is_shown_again(root, repo, first, edited, again):
    write(root, {"billing.py": edited})
    assert shown(repo.build_context(TASK, known=first.id)) - {"import os"} == again


def test_an_id_covers_what_its_pack_took_as_known(root, repo):
    body = "".join(f"    step_{n}(invoice.amount)\n" for n in range(8))
    write(root, {f"part{n}.py": f"def refund_invoice_{n}(invoice):\n{body}" for n in range(6)})
    seen, known = set(), ["part0.py"]
    for _ in range(4):
        pack = repo.build_context(TASK, known=known, max_bytes=700)
        lines = {
            (f.path, n) for f in pack.files for s in f.spans for n in range(s.start_line, s.end_line + 1)
        }
        assert lines and not lines & seen and not any(path == "part0.py" for path, _ in lines)
        seen, known = seen | lines, [pack.id]


def test_an_expired_id_costs_a_note(repo, first):
    shutil.rmtree(Path(repo.status().index, "packs"))
    again = repo.build_context(TASK, known=first.id)
    note, _, rest = again.text.partition("\n")
    assert "expired" in note and first.id in note and rest == first.text


def test_each_root_takes_its_own_id_from_those_of_all(repo, first, tmp_path):
    with Lodemap(write(tmp_path / "other", {"refunds.py": CODE})) as other:
        second = other.build_context(TASK)
    pack = repo.build_context(TASK, known=[first.id, second.id])
    assert not shown(pack) and "unknown" not in pack.text
    assert "pass the latest id of each root" in repo.build_context(TASK, known=second.id).text


def test_a_cache_that_cannot_be_written_changes_no_byte(repo, first):
    shutil.rmtree(folder := Path(repo.status().index, "packs"))
    folder.write_text("in the way")
    assert repo.build_context(TASK) == first


def test_the_store_drops_the_oldest_ids(root, repo, first, monkeypatch):
    monkeypatch.setattr(receipts, "MAX_RECEIPTS", 3)
    for number in range(5):
        write(root, {"billing.py": f"{CODE}# {number}\n"})
        last = repo.build_context(TASK)
    kept = {file.name for file in Path(repo.status().index, "packs").iterdir()}
    assert len(kept) == 3 and last.id in kept and first.id not in kept


def test_the_budget_counts_the_id(root, first):
    with Lodemap(root, count_tokens=lambda text: len(text) ** 2 // 300) as repo:
        for limit in range(200, 400, 13):
            assert len(repo.build_context(TASK, max_bytes=limit).text.encode()) <= limit
            pack = repo.build_context(TASK, max_tokens=limit - 100)
            assert pack.id in pack.text and pack.tokens == len(pack.text) ** 2 // 300 <= limit - 100


def test_matched_lines_are_equal_and_matched_once():
    rng = random.Random(3)
    for _ in range(300):
        old = [rng.randrange(25) for _ in range(rng.randrange(30))]
        new = [line for line in old if rng.random() < 0.9] + [99]
        cut = rng.randrange(len(new))
        new = new[cut:] + new[:cut]
        matches = match_lines(old, new)
        assert all(new[now - 1] == old[then - 1] for now, then in matches.items())
        assert len(set(matches.values())) == len(matches)
        assert all(n in matches for n, line in enumerate(new, 1) if old.count(line) == 1)
