from tests.trees import commit_all, write


def chain(length):
    """`step0` is called by `step1`, and so on, each in a file of its own."""
    files = {"app/m0.py": "def step0(): ...\n"}
    for n in range(1, length + 1):
        files[f"app/m{n}.py"] = f"from app.m{n - 1} import step{n - 1}\ndef step{n}(): step{n - 1}()\n"
    return files


def calling(number):
    return f"from app.m{number} import step{number}\ndef test_it(): step{number}()\n"


def test_tests_are_found_at_any_depth_and_nearer_ones_come_first(root, repo):
    tests = {"tests/test_a.py": calling(40), "tests/test_b.py": calling(5), "tests/test_c.py": calling(0)}
    write(root, chain(40) | tests | {"tests/test_d.py": "def test_it(): ...\n"})
    reach = repo.impact("step0", depth=1)
    assert reach.tests == ("tests/test_c.py", "tests/test_b.py", "tests/test_a.py")
    assert (len(reach.symbols), reach.note) == (3, "")


def test_a_fixture_leads_only_to_the_tests_that_ask_for_it(root, repo):
    fixture = "import pytest\nfrom app.m0 import step0\n@pytest.fixture\ndef shop(): return step0()\n"
    tests = {
        "tests/conftest.py": fixture,
        "tests/test_a.py": "def test_it(): ...\n",
        "tests/deep/test_b.py": "def test_it(shop): ...\n",
        "other/test_c.py": "def test_it(shop): ...\n",
    }
    write(root, chain(0) | tests)
    assert repo.impact("step0").tests == ("tests/deep/test_b.py",)


def test_a_hook_that_nothing_names_leads_to_the_users_of_its_type(root, repo):
    files = {
        "money.py": "class Price:\n    def __add__(self, other): ...\nclass Rate: ...\n",
        "tests/test_a.py": "from money import Rate\ndef test_it(): Rate()\n",
        "tests/test_b.py": "from money import Price\ndef test_it(): Price() + Price()\n",
    }
    write(root, files)
    assert repo.impact("Price.__add__").tests[0] == "tests/test_b.py"


def test_a_test_that_changes_with_a_file_is_listed(root, repo):
    commit_all(write(root, {f"tests/test_{name}.py": "def test_it(): ...\n" for name in "abcdz"}))
    for n in range(3):
        edits = {"tool.py": f"def main(): return {n}\n", "tests/test_z.py": f"def test_it(): run({n})\n"}
        commit_all(write(root, edits))
    assert repo.impact("main").tests == ("tests/test_z.py",)


def test_with_no_tie_the_nearest_tests_are_a_guess(root, repo):
    write(root, {"tool.py": "def round_invoice(): ...\n", "README.md": "# Tool\n"})
    assert repo.impact("round_invoice").note == "no test files are indexed"
    write(root, {f"tests/test_{name}.py": "def test_it(): ...\n" for name in "abcd"})
    write(root, {"tests/test_z.py": "def test_invoices_are_rounded(): ...\n"})
    reach = repo.impact("round_invoice")
    assert reach.tests[0] == "tests/test_z.py" and len(reach.tests) == 3 and "guessed" in reach.note
    assert repo.impact("README.md").tests == ()


def test_tests_inside_a_source_file_and_not_the_helpers_of_tests(root, repo):
    files = {
        "Cargo.toml": '[package]\nname = "m"\n',
        "src/lib.rs": "fn half() {}\n#[cfg(test)]\nmod tests {\n#[test]\nfn ok() { super::half(); }\n}\n",
        "web/sum.js": "export function sum() {}\n",
        "web/test/support.js": "import { sum } from '../sum.js';\nexport function twice() { sum(); }\n",
        "web/test/page.js": "import { twice } from './support.js';\nit('adds', () => twice());\n",
    }
    write(root, files)
    assert (repo.impact("half").tests, repo.impact("half").commands) == (("src/lib.rs",), ("cargo test",))
    assert repo.impact("sum").tests == ("web/test/page.js",)


def test_templates_and_schemas_among_the_tests_are_not_tests(root, repo):
    inputs = {"tests/page.erb": "<%= page %>\n", "tests/page.proto": "message Page {}\n"}
    write(root, inputs | {"page.php": "<?php function page() {}\n", "tests/OtherTest.php": "<?php\n"})
    assert repo.impact("page.php").tests == ("tests/OtherTest.php",)
