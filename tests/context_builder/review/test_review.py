import re

import pytest

from lodemap import Lodemap, LodemapError, UsageError
from lodemap.tools import Toolbox
from tests.shop import make_shop
from tests.trees import commit_all, git, write


@pytest.fixture
def shop(tmp_path):
    with Lodemap(make_shop(tmp_path / "shop")) as repo:
        yield repo


def edit(repo, path, old, new):
    file = repo.root / path
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def review(repo, **options):
    return repo.build_context(diff="HEAD", **options)


def test_a_changed_signature_comes_with_its_callers_and_tests(shop):
    edit(shop, "shop/tax.py", "tax_rate(country)", "tax_rate(country, year)")
    pack = review(shop)
    assert [file.path for file in pack.files] == ["shop/tax.py", "shop/cart.py"]
    assert pack.files[0].spans[0].content == shop.show("tax_rate").content
    assert "was `def tax_rate(country)`; not updated: shop/cart.py:11\n" in pack.text
    assert "pytest tests/test_cart.py" in pack.text and pack.leads[0].path == "tests/test_cart.py"
    edit(shop, "shop/cart.py", "tax_rate(country)", "tax_rate(country, 2020)")
    assert "; 1 updated; no other use is known" in review(shop).text


@pytest.mark.parametrize(("old", "new"), [("0.19", "0.21"), ("rate(country)", "rate(country, year=None)")])
def test_callers_that_nothing_breaks_are_left_out(shop, old, new):
    edit(shop, "shop/tax.py", old, new)
    pack = review(shop)
    assert [file.path for file in pack.files] == ["shop/tax.py"] and "shop/cart.py" not in pack.text


def test_only_the_callers_of_the_changed_overload_are_listed(shop):
    methods = "  int find(int id) { return 1; }\n  int find(int id, int page) { return 2; }\n"
    calls = "  int one(Pets p) { return p.find(1); }\n  int two(Pets p) { return p.find(1, 2); }\n"
    commit_all(
        write(
            shop.root,
            {"Pets.java": f"class Pets {{\n{methods}}}\n", "Use.java": f"class Use {{\n{calls}}}\n"},
        )
    )
    edit(shop, "Pets.java", "find(int id)", "find(String id)")
    assert "was `int find(int id)`; not updated: Use.java:2\n" in review(shop).text


def test_a_removal_comes_with_the_uses_that_remain(shop):
    edit(shop, "shop/tax.py", "def tax_rate", "def vat_rate")
    assert (
        "Removed shop/tax.py:tax_rate; still used at shop/cart.py:3, shop/cart.py:11\n" in review(shop).text
    )
    edit(shop, "shop/cart.py", "import tax_rate", "import vat_rate")
    assert "still used at shop/cart.py:11\n" in review(shop).text
    edit(shop, "shop/cart.py", "tax_rate(", "vat_rate(")
    assert "Removed, with no use known: tax_rate\n" in review(shop).text


def test_a_removed_handler_comes_with_the_requests_that_it_served(shop):
    routes = "from fastapi import FastAPI\n\napp = FastAPI()\n\n\n@app.get('/api/ping')\ndef ping(): ...\n"
    handler = "\n\n@app.get('/api/rates')\ndef rates(): ...\n"
    commit_all(write(shop.root, {"api.py": routes + handler, "web/load.js": "fetch('/api/rates');\n"}))
    write(shop.root, {"api.py": routes + handler.replace("def rates", "def list_rates")})
    assert "web/load.js" not in review(shop).text
    write(shop.root, {"api.py": routes})
    assert "Removed api.py:rates; still used at web/load.js:1" in review(shop).text


def test_a_renamed_file_is_not_shown_but_its_stale_imports_are(shop):
    git(shop.root, "mv", "shop/tax.py", "shop/levies.py")
    pack = review(shop)
    assert "Moved shop/tax.py to shop/levies.py; still used at shop/cart.py:3\n" in pack.text
    assert [file.path for file in pack.files] == ["shop/cart.py"]
    edit(shop, "shop/cart.py", "shop.tax", "shop.levies")
    assert "still used" not in review(shop).text


def test_a_file_that_only_lost_lines_is_shown_too(shop):
    commit_all(write(shop.root, {"notes.md": "# A\n\none\n\n## B\ntwo\n", "flags.yml": "debug: true\n"}))
    write(shop.root, {"notes.md": "# A\n\none\n", "flags.yml": ""})
    assert {file.path for file in review(shop).files} == {"notes.md", "flags.yml"}


def test_files_that_usually_change_too_are_named_until_they_do(shop):
    for number in range(4):
        write(shop.root, {"rates.md": f"Rates, edition {number}\n"})
        edit(shop, "shop/tax.py", "größe", f"größe {number}")
        commit_all(shop.root)
    edit(shop, "shop/tax.py", "0.19", "0.21")
    assert "Usually changed too, but not here: rates.md (4 of 5 commits)" in review(shop).text
    write(shop.root, {"rates.md": "Rates\n"})
    assert "Usually" not in review(shop).text


def test_a_large_diff_keeps_every_budget_and_can_be_paged(shop):
    body = "".join(f"    value = value * {n} + offset\n" for n in range(12))
    write(shop.root, {f"new/m{n}.py": f"def grow_{n}(value, offset):\n{body}" for n in range(40)})
    edit(shop, "shop/tax.py", "tax_rate(country)", "tax_rate(country, year)")
    for limit in (200, 260, 420, 1500):
        assert len(review(shop, max_bytes=limit).text.encode()) <= limit
    assert review(shop, max_tokens=60).tokens <= 60
    first = review(shop, max_bytes=2000)
    assert "more changes: repeat with the id" in first.text
    second = review(shop, max_bytes=2000, known=first.id)
    assert second.files and not {f.path for f in first.files} & {f.path for f in second.files}
    assert review(shop, hints="grow_33").files[0].path == "new/m33.py"
    assert [file.path for file in review(shop, paths="new/m7.py").files] == ["new/m7.py"]


def test_no_change_a_bad_revision_and_no_git_say_what_to_do(shop, repo):
    assert review(shop).text.startswith("No indexed file differs from HEAD; name an earlier revision")
    with pytest.raises(UsageError, match="no revision 'nope' here; name one"):
        shop.build_context(diff="nope")
    with pytest.raises(UsageError, match="not a git revision"):
        shop.build_context(diff="--output=x")
    with pytest.raises(LodemapError, match=r"not in a git repository.*name a file"):
        review(repo)


LONG = "def f(\n" + "".join(f"    parameter_number_{n}: int = {n},\n" for n in range(5))
GO = "package m\ntype S interface {\n\tGet(a int)\n}\ntype T struct{}\nfunc (t T) Get(a int) {}\n"
CASES = {
    "a.kt": 'data class Pet(val name: String)\nfun make() = Pet("x")\n',
    "R.java": "record R(int a) {}\nclass U { R r() { return new R(1); } }\n",
    "I.java": "interface I { void run(int a); }\nclass C implements I {\n  public void run(int a) {}\n}\n",
    "P.java": "class P {\n  int a;\n}\nclass Q { P p() { return new P(); } }\n",
    "go.mod": "module m\n",
    "g.go": GO,
    "data.py": "@dataclass\nclass D(Base):\n    a: int\n\nD(1)\n",
    "long.py": f"{LONG}):\n    pass\n\nf()\n",
    "note.py": "def g(\n    a,\n):\n    pass\n\ng(1)\n",
}


def test_what_breaks_a_call_is_told_from_what_does_not(root, repo):
    def broken_by(*edits):
        write(root, CASES)
        for each in edits:
            edit(repo, *each)
        return sorted(re.findall(r"not updated: (.*)", review(repo).text))

    commit_all(write(root, CASES))
    assert broken_by(
        ("a.kt", "String)", "String, val age: Int)"),
        ("R.java", "int a", "int a, int b"),
        ("I.java", "{ void run(int a", "{ void run(int a, int b"),
        ("g.go", "T) Get(a", "T) Get(a, b"),
        ("data.py", "a: int\n", "a: int\n    b: str\n"),
        ("long.py", "):", "    *, last,\n):"),
        ("note.py", "a,\n", "a,  # Its size=1.\n    b,\n"),
    ) == ["I.java:3", "R.java:2", "a.kt:2", "data.py:6", "g.go:3 (guess)", "long.py:11", "note.py:7"]
    assert not broken_by(
        ("a.kt", "String)", "String, val age: Int = 0) : Animal"),
        ("P.java", "int a;", "int a;\n  int b;"),
        ("data.py", "(Base):\n    a: int\n", "(Base, Mixin):\n    a: int\n    b: str = ''\n"),
        ("long.py", "):", "    a_further_parameter_with_a_long_name: str | None = None,\n):"),
        ("note.py", "a,\n", "a,  # First, the size.\n"),
    )


def test_a_file_that_was_renamed_and_edited_shows_only_the_edit(shop):
    git(shop.root, "mv", "shop/cart.py", "shop/my basket.py")
    edit(shop, "shop/my basket.py", "tax_rate(country)", "tax_rate(country.upper())")
    text = review(shop).text
    assert "Renamed shop/cart.py to shop/my basket.py\n" in text and "my basket.py (changed 11)" in text


def test_a_deleted_template_comes_with_the_lines_that_still_name_it(root, repo):
    page = "<p>\n{% include 'shop/form.html' %}\n"
    commit_all(write(root, {"templates/shop/form.html": "<form>\n", "templates/shop/page.html": page}))
    (root / "templates/shop/form.html").unlink()
    assert "form.html; still used at templates/shop/page.html:2\n" in review(repo).text
    write(root, {"templates/shop/page.html": "<p>\n"})
    assert "still used" not in review(repo).text


def test_a_small_budget_still_names_a_broken_call(shop):
    edit(shop, "shop/tax.py", "tax_rate(country)", "tax_rate(country, year)")
    assert "Signature of tax_rate changed; not updated: shop/cart.py:11\n" in review(shop, max_bytes=320).text


def test_a_clone_without_old_texts_calls_no_file_new(shop, tmp_path):
    edit(shop, "shop/tax.py", "0.19", "0.21")
    git(commit_all(shop.root), "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", "--filter=blob:none", shop.root.as_uri(), "partial")
    with Lodemap(tmp_path / "partial") as clone:
        text = clone.build_context(diff="HEAD~1").text
    assert "shop/tax.py (new or changed)" in text and "lacks the earlier text of 1 " in text


def test_guessed_tests_are_marked(shop):
    write(shop.root, {"tally.py": "def cart_total_tally():\n    return 1\n"})
    assert "Tests, by guess: " in review(shop).text


def test_a_revision_that_one_root_lacks_does_not_fail_the_other(shop, root, repo):
    git(shop.root, "tag", "v1")
    commit_all(write(root, {"a.py": ""}))
    reply = Toolbox(shop, repo).call("context", {"diff": "v1"})
    assert not reply.is_error and "differs from v1" in reply.text and "no revision 'v1'" in reply.text
