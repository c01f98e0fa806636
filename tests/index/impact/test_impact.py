import hashlib

import pytest

from lodemap.index.impact.revision_overlay import RevisionOverlay
from lodemap.workspace.file_roles import Role
from tests.trees import commit_all, git, write

SHOP = {
    "shop/__init__.py": "",
    "shop/tax.py": """
        def rate():
            return 2

        def unused():
            return 0
        """,
    "shop/cart.py": """
        from shop.tax import rate

        class Cart:
            def total(self):
                return rate()

            def empty(self):
                pass
        """,
    "shop/web.py": """
        from shop.cart import Cart

        def checkout(cart: Cart):
            return cart.total()
        """,
    "shop/decoy.py": "def rate(): ...\ndef other(): rate()\n",
    "tests/helpers.py": "from shop.tax import rate\ndef taxed(): return rate()\n",
    "tests/test_sums.py": "from shop.cart import Cart\ndef test_total(): Cart().total()\n",
    "tests/test_pages.py": "from shop.web import checkout\ndef test_checkout(): checkout(None)\n",
    "tests/test_decoy.py": "from shop.decoy import rate\ndef test_rate(): rate()\n",
}
BOTH = ("tests/test_sums.py", "tests/test_pages.py")


@pytest.fixture
def shop(root, repo):
    commit_all(write(root, SHOP))
    return repo


def names(impact):
    return [symbol.qualified_name for symbol in impact.symbols]


def edit(repo, path, old, new):
    file = repo.root / path
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_each_step_reaches_further_and_namesakes_stay_out(shop):
    assert names(shop.impact("shop/tax.py:rate", depth=1)) == ["rate", "Cart.total", "taxed"]
    reach = shop.impact("shop/tax.py:rate", depth=3)
    assert names(reach) == ["rate", "Cart.total", "taxed", "checkout", "test_total", "test_checkout"]
    assert reach.tests == BOTH
    assert reach.files[:2] == ("shop/tax.py", "shop/cart.py") and "shop/decoy.py" not in reach.files


def test_a_file_and_a_range(shop):
    reach = shop.impact("shop/cart.py", depth=1)
    assert (names(reach), reach.tests) == (["checkout", "test_total"], BOTH)
    assert names(shop.impact("shop/cart.py:7-8")) == ["Cart.empty"]


def test_an_override_reaches_the_callers_of_its_base(root, repo):
    source = """
        class Base:
            def run(self): ...
        class Sub(Base):
            def run(self): ...
        def drive(base: Base):
            base.run()
        """
    write(root, {"a.py": source})
    assert names(repo.impact("Sub.run")) == ["Sub.run", "drive"]
    assert names(repo.impact("Base.run")) == ["Base.run", "Sub.run", "drive"]


def test_tests_that_no_import_leads_to(root, repo):
    files = {
        "db.py": "class Rows:\n    def bulk_insert(self): ...\n",
        "tests/conftest.py": "import pytest\n@pytest.fixture\ndef client(): ...\n",
        "tests/test_a.py": "def test_a(client): client.rows.bulk_insert()\n",
        "tests/test_db.py": "def test_b(): ...\n",
    }
    write(root, files)
    assert set(repo.impact("bulk_insert").tests) == {"tests/test_a.py", "tests/test_db.py"}
    assert repo.impact("client").tests == ("tests/test_a.py",)


def test_a_diff_starts_only_from_what_changed(shop):
    assert shop.impact_of_diff().files == ()
    edit(shop, "shop/tax.py", "\n", "\r\n")
    assert shop.impact_of_diff().files == ()
    edit(shop, "shop/tax.py", "def rate", "from os import (\n    sep,\n)\n\ndef rate")
    edit(shop, "shop/tax.py", "return 0", "return 1")
    reach = shop.impact_of_diff()
    assert (names(reach), reach.files) == (["unused"], ("shop/tax.py",))
    edit(shop, "shop/cart.py", "return rate()", "return 2 * rate()")
    git(shop.root, "add", "-A")
    write(shop.root, {"tests/test_new.py": "def test_new(): ...\n"})
    reach = shop.impact_of_diff(depth=1)
    assert names(reach) == ["Cart.total", "unused", "test_new", "checkout", "test_total"]
    assert reach.tests == ("tests/test_new.py", *BOTH)


@pytest.mark.parametrize("how", ["rename the function", "delete the file", "move the file"])
def test_what_is_gone_still_has_its_callers(shop, how):
    if how == "rename the function":
        edit(shop, "shop/tax.py", "def rate", "def percent")
    else:
        git(shop.root, *(["rm", "shop/tax.py"] if "delete" in how else ["mv", "shop/tax.py", "shop/vat.py"]))
    reach = shop.impact_of_diff()
    assert {"Cart.total", "checkout"} <= set(names(reach)) and "other" not in names(reach)
    assert reach.tests == BOTH


def test_a_change_outside_all_symbols_reaches_importers(shop):
    edit(shop, "shop/web.py", "def checkout", "print('loaded')\ndef checkout")
    assert shop.impact_of_diff().tests == ("tests/test_pages.py",)
    commit_all(shop.root)
    assert shop.impact_of_diff("HEAD~1").tests == ("tests/test_pages.py",)


def test_a_go_function_deleted_from_its_package(root, repo):
    files = {
        "go.mod": "module m\n",
        "p/a.go": "package p\nfunc a() {}\n",
        "p/b.go": "package p\nfunc B() { a() }\n",
        "p/x_test.go": "package p\nfunc TestB() { B() }\n",
    }
    commit_all(write(root, files))
    (root / "p/a.go").unlink()
    reach = repo.impact_of_diff()
    assert (names(reach), reach.tests) == (["B", "TestB"], ("p/x_test.go",))


def test_files_that_are_left_out_are_no_part_of_a_diff(shop):
    commit_all(write(shop.root, {".lodemapignore": "decoy.py\n", ".env": "A=1\n"}))
    write(shop.root, {"shop/decoy.py": "", ".env": "A=2\n"})
    assert shop.impact_of_diff().files == ()


def test_a_changed_secret_is_a_change_though_both_versions_are_masked(root, repo):
    old, new = (hashlib.sha1(seed).hexdigest() for seed in (b"old", b"new"))
    files = {
        "chain.py": f'API_TOKEN = "{old}"\nOTHER_TOKEN = "{old}"\n',
        "tests/test_pay.py": "from chain import API_TOKEN\ndef test_pay(): assert API_TOKEN\n",
    }
    commit_all(write(root, files))
    write(root, {"chain.py": files["chain.py"].replace(old, new, 1)})
    assert new not in repo.show("chain.py").content
    reach = repo.impact_of_diff()
    assert (names(reach), reach.tests) == (["API_TOKEN", "test_pay"], ("tests/test_pay.py",))


def test_a_diff_of_headings_and_tables_named_like_members(root, shop):
    commit_all(
        write(
            root,
            {"README.md": "## total\n", "GUIDE.md": "# rate\n", "db/1.sql": "CREATE TABLE t (total INT);\n"},
        )
    )
    write(
        root,
        {
            "README.md": "## empty\n",
            "db/1.sql": "CREATE TABLE t (rate INT);\n",
            "db/2.sql": "CREATE TABLE Cart (total INT);\n",
        },
    )
    (root / "GUIDE.md").unlink()
    assert sorted(shop.impact_of_diff().files) == ["GUIDE.md", "README.md", "db/1.sql", "db/2.sql"]


def test_earlier_versions_have_their_declared_roles(root, repo):
    write(root, {".gitattributes": "**/api.py linguist-generated\n", "api.py": "x = 2\n"})
    versions = dict.fromkeys(["api.py", "deleted/api.py", "deleted/own.py"], b"x = 1\n")
    restored = repo._read(lambda snapshot: RevisionOverlay(snapshot, versions, repo._parser).restored)
    assert [restored[path].role for path in versions] == [Role.GENERATED, Role.GENERATED, Role.SOURCE]
