import random

import pytest

from lodemap import Lodemap, LodemapError
from tests.trees import git, write

OTHER = "def unrelated(items):\n    return sorted(items, key=len)[{}]\n"
PRICE = """\
def {name}(basket, customer):
    subtotal = sum(item.price for item in basket)
    discount = customer.loyalty_discount(subtotal)
    return round(subtotal - discount, {digits})
"""


def commit(root, message, files=None):
    write(root, files or {})
    git(root, "add", "-A")
    git(root, "commit", "-q", "-m", message)


def subjects(found):
    return [each.subject for each in found.commits]


@pytest.fixture
def shop(root):
    git(root, "init", "-q", "-b", "main")
    price, renamed = PRICE.format(name="price", digits="{}"), PRICE.format(name="total", digits="{}")
    commit(root, "start", {"cart.py": OTHER.format(0), "notes.md": "0\n"})
    commit(root, "add", {"cart.py": f"{OTHER.format(0)}\n\n{price.format(0)}", "prices.md": "0\n"})
    commit(root, "neighbour", {"cart.py": f"{OTHER.format(1)}\n\n{price.format(0)}", "notes.md": "1\n"})
    commit(root, "edit", {"cart.py": f"{OTHER.format(1)}\n\n{price.format(2)}", "prices.md": "2\n"})
    commit(root, "rename", {"cart.py": f"{OTHER.format(1)}\n\n{renamed.format(2)}"})
    commit(root, "move", {"cart.py": OTHER.format(1), "pricing.py": renamed.format(2)})
    git(root, "mv", "pricing.py", "[*] money.py")
    commit(root, "rename file")
    commit(root, "edit again", {"[*] money.py": renamed.format(3), "prices.md": "3\n"})
    return root


SHAPING = ["edit again", "rename file", "move", "rename", "edit", "add"]


def test_a_symbol_is_followed_through_edits_renames_and_moves(shop, repo):
    found = repo.history("total")
    assert subjects(found) == SHAPING and found.files[0] == "prices.md" and "notes.md" not in found.files
    assert [each.note for each in found.commits[2:]] == [
        "moved from cart.py:total",
        "renamed from price",
        "",
        "added",
    ]
    assert found.commits[0].hash == git(shop, "rev-parse", "HEAD").strip()
    assert subjects(repo.history("total", limit=3)) == ["edit again", "rename file", "add"]
    assert subjects(repo.history("[*] money.py")) == SHAPING[:3]
    assert subjects(repo.history("[*] money.py:2-3")) == ["rename file", "move"]


def test_a_file_that_is_gone_has_a_history(shop, repo):
    notes = [each.note for each in repo.history("pricing.py").commits]
    assert notes == ["moved to [*] money.py", "added"]
    (shop / "notes.md").unlink()
    assert subjects(repo.history("notes.md")) == ["neighbour", "start"]
    commit(shop, "drop")
    assert repo.history("notes.md").commits[0].note == "deleted"
    with pytest.raises(LodemapError, match="no file"):
        repo.history("never/was.py")


def test_uncommitted_edits_hide_nothing(shop, repo):
    (shop / "[*] money.py").unlink()
    write(shop, {"sums.py": "def fresh(): ...\n\n\n" + PRICE.format(name="total", digits=4)})
    assert subjects(repo.history("total")) == SHAPING
    assert not (found := repo.history("fresh")).commits and "no commit holds it" in found.note


def test_both_sides_of_a_merge_count(shop, repo):
    text = (shop / "[*] money.py").read_text()
    git(shop, "switch", "-qc", "side")
    commit(shop, "on side", {"[*] money.py": text.replace("item.price", "item.net")})
    git(shop, "switch", "-q", "main")
    commit(shop, "on main", {"[*] money.py": text.replace(", 3)", ", 5)")})
    git(shop, "merge", "-q", "side")
    assert set(subjects(repo.history("total"))) == {"on side", "on main", *SHAPING}


def test_exactly_the_commits_that_changed_a_function_are_listed(root, repo):
    rng = random.Random(2)
    git(root, "init", "-q")
    bodies, expected = {f"f{n}": [f"  start({n});"] for n in range(4)}, {f"f{n}": ["0"] for n in range(4)}
    for number in range(25):
        name = rng.choice(sorted(bodies))
        if number:
            body = bodies[name]
            at = rng.randrange(len(body))
            body[at : at + rng.randrange(2)] = [f"  step({number});"] * rng.randint(len(body) < 2, 2) or [
                "  //"
            ] * (number % 2)
            body.insert(rng.choice([0, len(body)]), f"  mark({number});")
            expected[name].insert(0, str(number))
        commit(
            root,
            str(number),
            {"a.js": "\n".join(f"function {n}() {{\n{'\n'.join(b)}\n}}\n" for n, b in bodies.items())},
        )
    assert {name: subjects(repo.history(name)) for name in bodies} == expected


def test_messages_are_masked_and_settings_start_no_program(shop, repo, tmp_path):
    token = "ghp_" + "aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1dF3hJ5"
    commit(
        shop,
        f"use {token}\n\nnot \x1b[31m {token}",
        {".gitattributes": "* diff=x\n", "cart.py": OTHER.format(2)},
    )
    for key in ("diff.x.textconv", "diff.x.command", "diff.external", "core.pager", "gpg.program"):
        git(shop, "config", key, f"touch {tmp_path}/ran")
    latest = repo.history("unrelated").commits[0]
    assert latest.subject.startswith("use ") and "aB3dE5" not in repr(latest) and "\x1b" not in latest.body
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("option", "note", "listed"),
    [
        ("--depth=2", "git fetch --unshallow", SHAPING[:2]),
        ("--filter=blob:none", "partial clone", SHAPING[:3]),
    ],
)
def test_an_incomplete_clone_says_what_it_lacks_and_fetches_nothing(shop, tmp_path, option, note, listed):
    git(shop, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", option, shop.as_uri(), "clone")
    objects = git(tmp_path / "clone", "count-objects", "-v")
    with Lodemap(tmp_path / "clone") as clone:
        found = clone.history("total")
    assert subjects(found) == listed and note in found.note
    assert git(tmp_path / "clone", "count-objects", "-v") == objects


def test_a_root_below_the_top_of_the_work_tree(shop):
    commit(shop, "inner", {"pkg/a.py": OTHER.format(5), "notes.md": "5\n"})
    commit(shop, "inner again", {"pkg/a.py": OTHER.format(6), "notes.md": "6\n"})
    with Lodemap(shop / "pkg") as inner:
        found = inner.history("unrelated")
    assert subjects(found) == ["inner again", "inner"] and not found.files


def test_no_git_says_what_to_do(root, repo):
    write(root, {"a.py": OTHER.format(0)})
    with pytest.raises(LodemapError, match=r"not in a git repository.*try show"):
        repo.history("unrelated")
    git(root, "init", "-q")
    assert "no commit holds it" in repo.history("unrelated").note
