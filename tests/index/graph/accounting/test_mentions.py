import random
import re

import pytest

from lodemap import Lodemap, NotFoundError
from lodemap.tools import Toolbox
from tests.index.resolve.marked import repository
from tests.trees import commit_all, write

SHOP = '''
    --- shop/cart.py
    class Cart:
        def total(self):
            """The total, with tax."""
    --- shop/views.py
    from shop.cart import Cart
    def show(cart: Cart, report):
        cart.total()
        sort_by(cart, "total")
        render(total=1)  # total
        # The total is cached.
    --- shop/report.py
    def summary(rows):
        total = sum(rows)
        return total
    --- templates/cart.html
    <b id="cart">{{ total }}</b> {{ subtotal }} {{ total_price }} {{ Total }}
    --- README.md
    Call `total` last.
    '''


def places(found):
    return [(each.path, each.line, each.where or each.kind) for each in found]


def test_uses_come_first_then_mentions_and_namesakes_are_counted(tmp_path):
    with repository(tmp_path, SHOP) as repo:
        found = repo.references("Cart.total")
        assert places(found) == [
            ("shop/views.py", 3, "call"),
            ("shop/views.py", 5, "code"),
            ("templates/cart.html", 1, "text"),
            ("shop/views.py", 4, "string"),
            ("shop/cart.py", 3, "comment"),
            ("shop/views.py", 6, "comment"),
            ("README.md", 1, "docs"),
        ]
        assert {(each.kind, each.confidence) for each in found[1:]} == {("mention", "guess")}
        assert (found.unlisted, found.note) == (3, "not listed: 2 lines that define or use another total")
        cut = repo.references("Cart.total", limit=2)
        assert (len(cut), cut.total, cut.unlisted) == (2, 7, 3)


DOUBTS = {
    "an object of a library": {
        "own.py": "LIMIT = 1",
        "use.py": "from django.conf import settings\nprint(settings.LIMIT)",
    },
    "a fixture": {"own.py": "def cart(): ...", "test_use.py": "\ndef test_it(cart): ..."},
    "a base's property": {
        "own.py": "from use import A\nclass B(A):\n    size = 2",
        "use.py": "class A:\n    def f(self): return self.size\n    size = 1",
    },
    "declarations beside the code": {
        "own.js": "export function pay() {}",
        "own.d.ts": "export function pay(): void;",
        "use.ts": "import { pay } from './own'\npay()",
    },
    "an alias that is not understood": {
        "own.ts": "export function pay() {}",
        "use.ts": "import { pay } from '@/own'\npay()",
    },
    "a destructured member": {
        "own.js": "class A { pay() {} }",
        "use.js": "function f(a) { const { pay } = a\npay() }",
    },
    "another language": {"own.py": "def pay(): ...", "use.js": "\nbackend.pay()"},
}


@pytest.mark.parametrize("doubt", DOUBTS)
def test_what_may_be_a_use_is_never_only_counted(root, repo, doubt):
    own, *_, user = DOUBTS[doubt]
    write(root, {path: text.encode() for path, text in DOUBTS[doubt].items()})
    target = f"{own}:{repo.outline(own)[-1].qualified_name}"
    assert (user, 2) in [(each.path, each.line) for each in repo.references(target)]


def test_members_of_a_librarys_module_are_namesakes(root, repo):
    write(root, {"a.py": "class A:\n    def load(self): ...", "b.py": "import json\njson.load(f)"})
    found = repo.references("A.load")
    assert (found, found.note) == ([], "no use found; not listed: 1 line that defines or uses another load")


def test_callers_falls_back_on_mentions_in_code(root, repo):
    write(root, {"a.py": "def tidy(): ...\n# tidy\n", "README.md": "tidy"})
    assert (repo.callers("tidy"), repo.callers("tidy").note) == ([], "")
    write(root, {"cron.yml": "job: a.tidy"})
    assert places(repo.callers("tidy")) == [("cron.yml", 1, "text")]
    write(root, {"b.py": "from a import tidy\ntidy()"})
    found = repo.callers("tidy")
    assert (places(found), found.note) == ([("b.py", 2, "call")], "refs also lists 1 mention in code")


def test_callers_points_to_uses_that_are_no_calls(root, repo):
    write(root, {"a.py": "def tidy(): ...\nschedule(tidy)\n"})
    assert repo.callers("tidy").note == "no direct call; refs lists 1 other use"


def test_impact_names_the_mentions_that_it_does_not_follow(root, repo):
    commit_all(write(root, {"jobs.py": "def tidy(): ...\ndef idle(): ...\n", "cron.yml": "job: tidy"}))
    note = "mentions in code that were not followed: tidy at cron.yml:1;"
    assert [note in repo.impact(target).note for target in ("tidy", "jobs.py")] == [True, True]
    assert "mentions" not in repo.impact("idle").note
    for edited in ("def tidy(): return 1\n", ""):
        write(root, {"jobs.py": f"{edited}def idle(): ...\n"})
        assert note in repo.impact_of_diff().note


def test_impact_says_when_it_stopped_looking_for_mentions(root, repo):
    namesake = "def f(tidy): ...\nfill = '" + "some words " * 30_000 + "'"
    write(root, {"jobs.py": "def tidy(): ...", **{f"m{n}.py": namesake for n in range(3)}})
    assert "not all mentions in code were checked" in repo.impact("tidy").note


def test_a_file_is_mentioned_by_the_shortest_ending_of_its_path_that_is_its_own(root, repo):
    write(root, {"a/run.sh": "ls", "b/run.sh": "ls", "Makefile": "all:\n\t./a/run.sh\n\t./b/run.sh\n"})
    assert places(repo.references("a/run.sh")) == [("Makefile", 2, "text")]


def test_configuration_that_names_the_type_uses_its_members(root, repo):
    bean = '<bean class="shop.{}">\n<lookup-method name="find"/>\n</bean>'
    java = "package shop;\ninterface Carts { void find(); }"
    write(root, {"Carts.java": java, "a.xml": bean.format("Carts"), "b.xml": bean.format("Users")})
    assert places(repo.references("Carts.find")) == [("a.xml", 2, "use"), ("b.xml", 2, "text")]


def test_any_word_is_a_target_but_an_absent_one_is_refused(root, repo):
    write(root, {"a.css": ".cart-row {}", "a.html": '<p class="cart-row cart-rows">'})
    found = repo.references("cart-row")
    assert places(found) == [("a.css", 1, "text"), ("a.html", 1, "text")]
    assert found.note.startswith("no symbol or file is called cart-row")
    with pytest.raises(NotFoundError):
        repo.references("cart-column")


def test_the_tool_sums_up_many_mentions_and_pages_reach_them_all(root, repo):
    write(root, {"a.py": "def pay(): ...\npay()", **{f"t{n}.html": "{{ pay }}\n" * 9 for n in range(30)}})
    tools, rows, offset = Toolbox(repo), [], 0
    first = tools.call("references", {"target": "pay"}).text
    assert len(first) < 1200
    assert "255 more in template or data" in first
    while offset is not None:
        text = tools.call("references", {"target": "pay", "offset": offset}).text
        rows += re.findall(r"^\S+:\d+(?=  )", text, re.M)
        offset = int(more[1]) if (more := re.search(r"offset=(\d+)", text)) else None
    assert len(rows) == len(set(rows)) == 271


NAMES = ("total", "getHTTPUser", "on", "x", "_cache_2", "größe", "合計", "self_test", "a" * 130)
USES = {
    "py": ("own.@()", "thing.@()", "f(@=1)", "print('@')", "# @", "y = f'{own.@}'", "'''\n@\n'''"),
    "ts": ("thing.@();", "// @", "/* é@ @ */", "let s = `${thing.@} @`;", "thing['@'];"),
    "vue": ('<p :a="@">é {{ @ }}</p>', "<script>\nthing.@()\n</script>"),
    "rb": ("thing.@", "send(:@)", "# @"),
    "md": ("# @", "Use `@`.", "“@”"),
    "yml": ("@: 1", "a: [@,@]"),
    "txt": ("@", "(@)", "—@—", "@\r"),
}
NAMESAKES = {"py": ("def g(@):\n    return @",), "ts": ("function g(@) { return @; }", "class K { @() {} }")}
NEAR_MISSES = ("# @s", "# _@", "# é@", "# @9")


@pytest.mark.parametrize("seed", range(3))
def test_every_line_of_a_word_search_is_listed_or_counted(tmp_path, seed):
    """Also after edits, and only the lines that were written as namesakes may be counted."""
    chance = random.Random(seed)
    names = NAMES[seed::3]
    files = {"own.py": [(f"def {name}(): ...", False) for name in names]}
    with Lodemap(tmp_path) as repo:
        for _ in range(2):
            for kind in [*USES, *chance.choices(list(USES), k=8)]:
                lines = files[f"f{chance.randrange(3)}.{kind}"] = [("import own", False)] * (kind == "py")
                for form in chance.choices([*USES[kind], *NAMESAKES.get(kind, ()), *NEAR_MISSES], k=12):
                    text = form.replace("@", chance.choice(names))
                    lines += [(line, form in USES[kind]) for line in text.split("\n")]
            write(tmp_path, {path: "\n".join(t for t, _ in lines).encode() for path, lines in files.items()})
            for name in names:
                holding = {
                    (path, number): is_use
                    for path, lines in files.items()
                    for number, (text, is_use) in enumerate(lines, 1)
                    if re.search(rf"(?<!\w){name}(?!\w)", text)
                }
                found = repo.references(f"own.py:{name}")
                listed = {(each.path, each.line) for each in found}
                assert {line for line, is_use in holding.items() if is_use} <= listed <= holding.keys()
                assert len(found) + found.unlisted == len(holding)
