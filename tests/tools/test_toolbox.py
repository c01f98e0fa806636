import asyncio
import json
import re

import jsonschema
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lodemap import Lodemap
from lodemap.context_builder.packing.tokens import estimate_tokens
from lodemap.tools import INSTRUCTIONS, Toolbox, anthropic_tools, openai_tools
from lodemap.tools.table import tools
from tests.shop import CALLS, make_shop
from tests.trees import write


@pytest.fixture
def shop(tmp_path):
    with Lodemap(make_shop(tmp_path / "shop")) as repo:
        yield repo


@pytest.fixture
def box(shop):
    return Toolbox(shop)


def test_every_tool_answers(box):
    assert {name for name, _, _ in CALLS} == set(tools())
    for name, arguments, expected in CALLS:
        reply = box.call(name, json.dumps(arguments))
        assert expected in reply.text and not reply.is_error, (name, arguments)


def test_the_awaitable_form(box):
    async def twenty():
        return await asyncio.gather(*(box.acall("read", {"target": "Cart"}) for _ in range(20)))

    assert set(asyncio.run(twenty())) == {box.call("read", {"target": "Cart"})}


def test_every_api_gets_the_same_valid_schemas():
    schemas = {tool["name"]: tool["input_schema"] for tool in anthropic_tools()}
    assert schemas == {tool["function"]["name"]: tool["function"]["parameters"] for tool in openai_tools()}
    assert schemas == {tool["name"]: tool["parameters"] for tool in openai_tools("responses")}
    for name, arguments, _ in CALLS:
        jsonschema.validate(arguments, schemas[name])
    assert schemas["search"]["required"] == ["query"]
    assert len(json.dumps(openai_tools(several_roots=True), separators=(",", ":"))) < 6000
    assert len(schemas) <= 8 and len(INSTRUCTIONS) < 2000
    assert all(f"`{name}`" in INSTRUCTIONS for name in schemas)


def test_a_models_slips_are_understood(box):
    exact = box.call("grep", {"pattern": "TOTAL", "ignore_case": True, "context": 1, "paths": ["web"]})
    loose = {"pattern": "TOTAL", "ignore_case": "true", "context": "1", "paths": "web", "offset": None}
    assert box.call("grep", loose) == exact and "web/price.js:1" in exact.text


def test_errors_say_what_to_try(box):
    write(box.repos[0].root, {"other.py": "def total(): ...\n"})
    for name, arguments, advice in [
        ("find", {}, "the tools are context, search"),
        ("search", {"name": "x"}, "no argument 'name'; it takes query"),
        ("search", {}, "needs query"),
        ("read", {}, "needs target"),
        ("read", {"target": ["nowhere", "total"]}, "shop/cart.py:Cart.total"),
        ("context", {}, "the task is empty"),
        ("search", {"query": "x", "mode": "fuzzy"}, "one of symbol, text, semantic"),
        ("search", {"query": "x", "offset": -1}, "offset must be a whole number"),
        ("search", '{"query": ', "not valid JSON"),
        ("search", "[1]", "a JSON object"),
        ("read", {"target": "tax_rat"}, "shop/tax.py:tax_rate"),
        ("read", {"target": "total"}, "shop/cart.py:Cart.total"),
        ("context", {"task": "tax", "max_tokens": 0}, "too small"),
    ]:
        reply = box.call(name, arguments)
        assert reply.is_error and advice in reply.text, (name, arguments)


def test_no_argument_reaches_outside_the_root(box, tmp_path):
    outside = write(tmp_path / "outside", {"private.py": "def confidential(): ...\n"})
    (box.repos[0].root / "link").symlink_to(outside)
    for path in (f"{outside}/private.py", "../outside/private.py", "link/private.py"):
        for name, arguments in [
            ("read", {"target": path}),
            ("outline", {"path": path}),
            ("outline", {"path": path.rpartition("/")[0]}),
            ("grep", {"pattern": "def", "paths": [path]}),
            ("grep", {"pattern": "def", "root": str(outside)}),
            ("references", {"target": path, "relation": "imports"}),
        ]:
            reply = box.call(name, arguments)
            assert reply.is_error and "confidential" not in reply.text, (name, arguments)


def test_five_thousand_callers_come_in_pages(box):
    calls = "".join(f"def user_{n}():\n    helper()\n" for n in range(5000))
    write(box.repos[0].root, {"busy.py": f"def helper(): ...\n{calls}"})
    first = box.call("references", {"target": "helper", "relation": "callers"}).text
    *rows, last = first.splitlines()
    assert len(first.encode()) < 8000
    assert last == f"[{5000 - len(rows):,} more of 5,000: repeat with offset={len(rows)}]"
    second = box.call("references", {"target": "helper", "relation": "callers", "offset": len(rows)}).text
    assert second.split()[1] == f"user_{len(rows)}"
    assert "offset=30" in box.call("impact", {"target": "helper"}).text


@pytest.mark.parametrize(
    "name, arguments",
    [
        ("grep", {"pattern": "step", "context": 2}),
        ("search", {"query": "step", "limit": 0}),
        ("outline", {"path": "a.py"}),
    ],
)
def test_pages_add_up_to_the_whole(box, name, arguments):
    write(box.repos[0].root, {"a.py": "".join(f"def step_{n}(größe_{'x' * 40}): ...\n" for n in range(300))})
    seen, more = [], ["0"]
    while more:
        text = box.call(name, {**arguments, "offset": more[0]}).text
        assert len(text.encode()) < 8000
        seen += re.findall(r"^(?! ).*def step_(\d+)", text, re.MULTILINE)
        more = re.findall(r"offset=(\d+)", text)
    assert sorted(map(int, seen)) == list(range(300))


def test_a_large_folder_starts_with_its_source(box):
    body = "".join(f"def a_long_function_name_{n}(): ...\n" for n in range(8))
    write(box.repos[0].root, {f"{folder}/m{n}.py": body for folder in ("a/tests", "z") for n in range(70)})
    pages, more = [], ["0"]
    while more:
        text = box.call("outline", {"offset": more[0]}).text
        pages.append(re.findall(r"^\S+\.(?:py|js)", text, re.MULTILINE))
        more = re.findall(r"offset=(\d+)", text)
    assert "z/m0.py" in pages[0] and "a/tests/m0.py" not in pages[0]
    listed = [path for page in pages for path in page]
    assert len(listed) == len(set(listed)) == 146


def test_a_long_file_is_read_in_parts(box):
    lines = [f"line {n} of a long story" for n in range(3000)]
    write(box.repos[0].root, {"story.txt": "\n".join(lines)})
    seen, more = [], ["story.txt"]
    while more:
        text = box.call("read", {"target": more[0]}).text
        assert len(text) < 25_000
        seen += re.findall(r"^\d+\t(.*)", text, re.MULTILINE)
        more = re.findall(r"more lines: read (.*)\]", text)
    assert seen == lines


def test_a_huge_line_is_capped(box):
    write(box.repos[0].root, {"data.txt": "word " * 100_000 + "needle " + "word " * 100_000})
    for name, arguments in [("grep", {"pattern": "needle"}), ("read", {"target": "data.txt"})]:
        text = box.call(name, arguments).text
        assert len(text) < 2000 and re.search("more|not searched|minified|…", text), text


def test_known_spans_are_left_out(box):
    task = {"task": "the sales tax of a country is wrong"}
    assert "0.19" in box.call("context", task).text
    assert "0.19" not in box.call("context", {**task, "known": ["shop/tax.py:1-3"]}).text


def test_several_roots_share_a_reply(shop, tmp_path):
    write(tmp_path / "ledger", {"book.py": "def tax_rate(): ...\n\n\ndef post_entry(): ...\n"})
    with Lodemap(tmp_path / "ledger") as ledger:
        box = Toolbox(shop, ledger)
        both = box.call("search", {"query": "tax_rate"}).text
        assert re.search(r"shop ==\nshop/tax.py:1 .*ledger ==\nbook.py:1 ", both, re.DOTALL)
        assert box.call("search", {"query": "tax_rate", "root": "ledger"}).text.startswith("book.py:1")
        assert box.call("read", {"target": "post_entry"}).text.startswith(
            f"== root={ledger.root} ==\nbook.py"
        )
        assert box.call("read", {"target": "nowhere"}).is_error
        assert estimate_tokens(box.call("context", {"task": "tax total", "max_tokens": 500}).text) <= 500


def test_an_argument_that_gemini_cli_adds_changes_nothing(box):
    for name, arguments, _ in CALLS:
        assert box.call(name, {**arguments, "wait_for_previous": True}) == box.call(name, arguments)


def test_a_misspelt_argument_gets_the_answer_and_a_note(box):
    reply = box.call("grep", {"pattern": "total", "ignorecase": True})
    note, _, answer = reply.text.partition("\n")
    assert not reply.is_error and answer == box.call("grep", {"pattern": "total"}).text
    assert "no argument 'ignorecase'" in note and "ignore_case" in note
    pack = box.call("context", {"task": "cart total tax", "max_tokens": 300, "fokus": "a.py"}).text
    assert "'fokus'" in pack and estimate_tokens(pack) <= 300


@pytest.mark.parametrize("files", [{}, {"SKILL.md": "# Review\n"}, {"SKILL.md": "Post each invoice.\n"}])
def test_a_root_with_little_to_show_leaves_its_share_to_the_others(shop, tmp_path, files):
    body = "".join(f"    invoice.post(line_{n}, amount_{n})\n" for n in range(12))
    write(shop.root, {f"billing/m{n}.py": f"def post_invoice_{n}(invoice):\n{body}" for n in range(60)})
    (tmp_path / "skill").mkdir()
    with Lodemap(write(tmp_path / "skill", files)) as skill:
        for name, arguments in [
            ("context", {"task": "post an invoice", "max_tokens": 4000}),
            ("grep", {"pattern": "invoice"}),
        ]:
            alone = Toolbox(shop).call(name, arguments).text
            shared = Toolbox(skill, shop).call(name, arguments).text
            assert len(shared) > 0.85 * len(alone) > 5000
            assert estimate_tokens(shared) <= 4000 if name == "context" else len(shared.encode()) < 8000
            assert ("SKILL.md" in shared) == ("invoice" in files.get("SKILL.md", ""))


VALUES = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(),
    st.sampled_from(
        ["Cart", "shop/cart.py", "shop", "callers", "imports", "text", "\0", "\udcff", "²", "x" * 5000]
    ),
    st.text(max_size=8),
)


@settings(derandomize=True, deadline=None, max_examples=200, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_any_arguments_get_a_reply(box, data):
    name, arguments, _ = data.draw(st.sampled_from(CALLS))
    changed = data.draw(st.sampled_from([key for key in tools()[name].parameters if key != "semantic"]))
    reply = box.call(name, {**arguments, changed: data.draw(VALUES | st.lists(VALUES, max_size=2))})
    assert 0 < len(reply.text.encode()) < 40_000
