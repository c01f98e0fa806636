"""Hints steer the ranking, and each is an exact search whose result the pack accounts for."""

import random
import re

import pytest

from lodemap.errors import UsageError
from tests.context_builder.shop import check, many_handlers, paths, plant, shown
from tests.trees import write


def told(pack):
    """The lines that a pack's text shows, quotes or numbers."""
    lines = set(shown(pack))
    for row in pack.text.partition("Leads:\n")[2].splitlines():
        if heading := re.fullmatch(r"- (\S+)(?: \(hints at (.*)\))?", row):
            path = heading[1]
            lines.update((path, int(number)) for number in re.findall(r"\d+", heading[2] or ""))
        elif quote := re.search(r" (\d+): ", row):
            lines.add((path, int(quote[1])))
    return lines


def test_a_hint_finds_what_the_task_does_not_say(root, repo):
    plant(root)
    task = "the card is debited too much"
    assert "shop/tax.py" not in paths(repo.build_context(task))
    for hints in ("levy", ["levy"], "`levy()`, vat_rate", "tax.py"):
        assert ("shop/tax.py", 2) in shown(check(repo.build_context(task, hints=hints), root))


def test_wrong_hints_leave_a_plain_answer_first(root, repo):
    plant(root)
    pack = repo.build_context(
        "The session does not expire after its timeout", hints="deliver SmtpClient outbox"
    )
    assert paths(pack)[0] == "shop/auth.py"


@pytest.mark.parametrize("seed", range(4))
def test_every_line_with_a_rare_hint_is_listed_and_counted(root, repo, seed):
    rng = random.Random(seed)
    hints = ["retry_limit", "quota", "X-Trace-Id", "maxIdleConnTime", "$flag", "größe"]
    files = {path: text.split("\n") for path, text in many_handlers().items()}
    files |= {
        path: ["x"] * 60 for path in ("a.html", "tests/test_a.py", "README.md", "static/b.js", "ci.yml")
    }
    for hint in hints:
        for _ in range(rng.randint(1, 12)):
            lines = files[rng.choice(sorted(files))]
            lines[rng.randrange(len(lines))] += rng.choice(
                [" # {}", " # my_{}", " # {}s", " # {0} {0}"]
            ).format(hint)
    write(root, {path: "\n".join(lines).encode() for path, lines in files.items()})
    pack = check(repo.build_context("ship the parcel", hints=hints), root)
    for hint in hints:
        holding = {
            (path, n) for path, lines in files.items() for n, line in enumerate(lines, 1) if hint in line
        }
        assert holding <= told(pack)
        assert f"{hint} {len(holding)} of {len(holding)}" in pack.text.partition("\n")[0]


def test_the_count_is_true_when_not_all_lines_fit(root, repo):
    write(root, {f"a_long_folder_name/module_{n}.py": f"def f{n}():\n    return quota\n" for n in range(18)})
    pack = repo.build_context("the quota is wrong", hints="quota", max_bytes=400)
    listed = sum(line == 2 for _, line in told(pack))
    assert 0 < listed < 18
    assert pack.text.startswith(f"Hint lines listed: quota {listed} of 18.")


def test_translations_do_not_make_a_hint_too_common_to_list(root, repo):
    uses = {f"web/page_{n}.html": "<p>\n" * 70 + "{{ t('poweredBy') }}\n" for n in range(12)}
    write(root, uses | {f"i18n/lang_{n}.json": '{"poweredBy": "x"}\n' for n in range(40)})
    plant(root)
    pack = repo.build_context("the card is debited too much", hints="poweredBy levy")
    assert {(path, 71) for path in uses} <= told(pack)
    assert re.search(r"poweredBy \d+ of 52 \(rest not in source\)", pack.text)


def test_a_file_that_a_hint_names_is_in_the_pack(root, repo):
    named = {
        "web/static/repo-card.css": ".a { color: red }\n",
        "ops/Dockerfile": "FROM x\n",
        "tests/fixtures/b.json": "{}\n",
    }
    write(root, many_handlers() | named)
    pack = repo.build_context("ship the parcel", hints="repo-card dockerfile fixtures/b.json")
    assert named.keys() <= {each.path for each in (*pack.files, *pack.leads)}


def test_what_matches_nothing_is_said_with_the_nearest_name(root, repo):
    plant(root, many_handlers())
    pack = repo.build_context(
        "`purge_ledgers` breaks the cart", hints="grandTotal refesh_session zorble parcel"
    )
    assert pack.text.partition("\n")[0] == (
        "Too common to list: parcel. No match: grandTotal (nearest: grand_total),"
        " refesh_session (nearest: refresh_session), zorble, purge_ledgers."
    )
    assert paths(repo.build_context("it fails", hints="refesh_sesion"))[0] == "shop/auth.py"
    assert (
        repo.build_context("xqzzy", hints="zorble").text
        == "No match: zorble, xqzzy.\nNothing matches the task.\n"
    )


def test_of_a_new_name_the_word_that_matches_nothing_is_said(root, repo):
    plant(root)
    assert repo.build_context("add a coupon_item to the cart").text.startswith("No match: coupon.\n")


def test_hints_keep_to_the_scope_and_see_no_secret(root, repo):
    secret = "".join(random.Random(1).choices("abcdefABCDEF0123456789", k=32))
    plant(root, {"shop/keys.py": f'API_KEY = "{secret}"\n'})
    pack = repo.build_context("the total", hints=["levy", secret[:9]], paths=["shop/cart.py", "shop/keys.py"])
    assert pack.text.startswith(f"Hint lines listed: levy 2 of 2. No match: {secret[:9]}.")
    assert "tax.py" not in pack.text


@pytest.mark.parametrize("hints", [[f"h{n}" for n in range(51)], "x" * 301, [3]])
def test_too_many_or_too_long_hints_are_refused(repo, hints):
    with pytest.raises(UsageError, match="hints"):
        repo.build_context("cart", hints=hints)
