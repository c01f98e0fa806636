import json
import re

import pytest

from lodemap.cli.app import COMMANDS, run
from tests.shop import make_shop
from tests.trees import write

SYMBOL = {"name", "qualified_name", "kind", "path", "start_line", "end_line", "signature"}
LINK = {"path", "line", "qualified_name", "confidence"}


@pytest.fixture
def shop(tmp_path):
    return make_shop(tmp_path / "shop")


@pytest.fixture
def cli(shop, capsys):
    def cli(*arguments, root=("-C", str(shop))):
        return run([*root, *arguments]), *capsys.readouterr()

    return cli


@pytest.fixture
def ask(cli):
    def ask(*arguments, **options):
        status, out, err = cli(*arguments, "--json", **options)
        assert status == 0, err
        return json.loads(out)

    return ask


def test_show_fails_only_if_every_target_does(cli, ask):
    good, bad = ask("show", "tax_rate", "nowhere")
    assert good == ask("show", "tax_rate") and bad["target"] == "nowhere"
    status, out, _ = cli("show", "nowhere", "tax_rate")
    assert status == 0 and out.startswith("[no symbol or file is called nowhere") and "def tax_rate" in out
    status, out, err = cli("show", "nowhere", "nothing")
    assert (status, out, err.count("\n")) == (1, "", 1)


def test_diff_takes_a_revision_or_none(shop, ask):
    write(shop, {"new.py": "def fresh(): ...\n"})
    for arguments in (["--diff"], ["--diff", "main"], ["--diff=main"], ["what is new", "--diff"]):
        assert [file["path"] for file in ask("context", *arguments)["files"]] == ["new.py"]


def test_json_has_the_promised_keys(ask):
    for arguments, keys in {
        "index": {"files", "symbols", "parsed", "removed", "skipped", "seconds"},
        "context tax_rate": {"text", "tokens", "files", "id"},
        "context --diff": {"text", "tokens", "files", "leads", "id"},
        "trace checkout tax_rate": {"paths", "text"},
        "history tax_rate": {"commits", "files"},
        "symbols total": SYMBOL | {"score"},
        "search tax": {"path", "start_line", "end_line", "qualified_name", "score"},
        "grep tax": {"path", "line", "text", "qualified_name"},
        "outline shop/cart.py": SYMBOL,
        "outline": {"path", "symbols"},
        "show Cart": {"path", "start_line", "end_line", "content", "note"},
        "imports shop/cart.py": {"module", "line", "paths", "note"},
        "refs Cart": LINK,
        "callers tax_rate": LINK,
        "callees checkout": LINK,
        "impact tax_rate": {"symbols", "files", "tests"},
        "map": {"text", "tokens"},
        "graph --format json": {"files", "edges"},
        "status": {"root", "files", "symbols", "languages", "skipped"},
    }.items():
        answer = ask(*arguments.split())
        assert keys <= set(answer[0] if isinstance(answer, list) else answer), arguments


def test_plain_output(cli):
    for arguments, expected in {
        "symbols Cart.total -n 1": "shop/cart.py:10  method Cart.total  def total(self, country)\n",
        "outline shop/cart.py --limit 2": "6-11 class Cart\n  7-8 def __init__(self)\n",
        "outline web": "web/price.js  formatPrice\n",
        "show shop/cart.py:6-7": "shop/cart.py:6-7\n6\tclass Cart:\n7\t    def __init__(self):\n",
        "imports shop/cart.py": "1 decimal -> (outside)\n3 shop.tax -> shop/tax.py\n",
        "deps shop/checkout.py --depth 2": "shop/cart.py\nshop/tax.py\n",
        "deps shop/tax.py --reverse": "shop/cart.py\n",
        "callers Cart.total -n 1": 'shop/checkout.py:5  checkout  return cart.total("DE")\n',
        "grep -i CLASS": "shop/cart.py:6: class Cart:  [Cart]\n",
    }.items():
        assert cli(*arguments.split())[:2] == (0, expected), arguments


def test_context_prints_exactly_the_packs_text(cli, ask):
    pack = ask("context", "tax of the cart total", "--max-bytes", "400")
    _, out, err = cli("context", "tax", "of", "the", "cart", "total", "--max-bytes", "400")
    assert (out, err) == (pack["text"], "")
    assert pack["files"][0]["spans"] and len(out.encode()) <= 400


def test_a_task_may_start_with_a_dash(ask):
    for task in ("- the sales tax is wrong", "--country gives no sales tax"):
        assert ask("context", task)["files"][0]["path"] == "shop/tax.py"


def test_scope_flags_repeat(ask):
    def files(*flags):
        return {hit["path"] for hit in ask("grep", "total", *flags)}

    assert (
        files("--path", "web", "--path", "tests")
        == files("web", "tests")
        == {"web/price.js", "tests/test_cart.py"}
    )
    assert files("--exclude", "shop", "--exclude", "*.js") == {"tests/test_cart.py"}
    assert (
        files("--lang", "javascript", "--lang", "go") == files("--lang", "go,javascript") == {"web/price.js"}
    )


def test_a_cut_list_says_so_beside_the_json(cli, ask, shop):
    write(shop, {"many.py": "".join(f"def step_{n}(): ...\n" for n in range(30))})
    _, out, err = cli("symbols", "step", "--json")
    assert len(json.loads(out)) == 20
    assert err == "lodemap: showing 20 of 30 results; --limit 0 lists all\n"
    assert len(ask("symbols", "step", "--limit", "0")) == 30
    assert "showing 1 of 4 symbols" in cli("impact", "tax_rate", "--limit", "1")[2]


def test_no_match_is_a_success(cli):
    assert cli("grep", "qqqq", "--json") == (0, "[]\n", "")
    assert cli("grep", "qqqq") == (0, "", "lodemap: no line matches\n")


def test_impact_of_a_diff(ask, shop):
    assert ask("impact", "--diff")["tests"] == []
    write(shop, {"shop/tax.py": "def tax_rate(country):\n    return 0\n"})
    assert (
        ask("impact", "--diff")["tests"] == ask("impact", "--diff", "main")["tests"] == ["tests/test_cart.py"]
    )


def test_graph_formats(cli):
    for notation, mark in {"mermaid": "-->", "dot": "digraph", "html": '"Cart.total"'}.items():
        assert mark in cli("graph", "--format", notation)[1]


def test_a_failure_is_one_line_with_its_status(cli, shop):
    for arguments, expected, words in [
        (["context", " "], 2, "empty"),
        (["context", "tax", "--max-tokens", "3"], 2, "too small"),
        (["symbols", "x", "--limit", "-1"], 2, "--limit"),
        (["symbols"], 2, "QUERY"),
        (["symbls"], 2, "'symbols'"),
        (["grep", "("], 2, "pattern"),
        (["context", "tax", "--max-token", "900"], 2, "--max-tokens"),
        (["symbols", "x", "-C", "."], 2, "before the command"),
        (["impact"], 2, "--diff"),
        (["serve", "--port", "1"], 2, "--http"),
        (["-C", str(shop), "status"], 2, "only serve"),
        (["show", "tax_rat"], 1, "shop/tax.py:tax_rate"),
        (["outline", "shop/kart.py"], 1, "shop/cart.py"),
        (["outline", ".."], 1, "not a path inside"),
        (["outline", "a\nb\x1b[31m"], 1, r"a\nb\x1b"),
        (["outline", "x" * 5000], 1, "no file"),
    ]:
        status, out, err = cli(*arguments)
        assert (status, out) == (expected, ""), arguments
        assert words in err and err[:-1].isprintable(), arguments
    assert cli("status", root=("-C", str(shop / "gone")))[::2] == (
        1,
        f"lodemap: the root {shop}/gone does not exist\n",
    )


def test_odd_file_names_are_escaped(cli, shop):
    write(shop, {"a\nb\x1b[31m.py": "def oddity(): ...\n"})
    for arguments in ("symbols oddity", "grep oddity", "outline", "show oddity", "search oddity"):
        assert r"'a\nb\x1b[31m.py'" in cli(*arguments.split())[1], arguments


def test_paths_typed_in_a_subfolder(ask, shop, monkeypatch):
    monkeypatch.chdir(shop / "shop")
    for path in ("shop/tax.py", "tax.py", "./tax.py", "../shop/tax.py"):
        assert ask("outline", path, root=())[0]["path"] == "shop/tax.py"
    assert ask("show", "cart.py:10", root=())["end_line"] == 11
    assert len(ask("outline", ".", root=())) == 4
    assert len(ask("outline", root=())) == len(ask("outline", ".")) == 6


def test_each_command_has_help_with_examples(cli):
    listing = cli(root=())[1]
    for name in (name for names in COMMANDS.values() for name in names):
        assert f"\n  {name} " in listing and "...\n" not in listing.partition("Commands:")[2], name
        assert re.search(rf"Examples?:\n(.*\n)* .*lodemap .*{name}", cli(name, "--help")[1]), name
    assert re.fullmatch(r"lodemap \d+\.\d+\S*\n", cli("--version")[1])
