"""Each kind of task finds what it should."""

import pytest

from lodemap import Lodemap
from lodemap.errors import NotFoundError
from tests.context_builder.shop import check, paths, plant, shown
from tests.trees import write


@pytest.mark.parametrize(
    ("task", "first"),
    [
        ("The session does not expire after its timeout", "shop/auth.py"),
        ("how does the cart total work", "shop/cart.py"),
        ("Add a feature: charge the card in instalments", "shop/checkout.py"),
        ("authentication", "shop/auth.py"),
        ("Crash\n\nValueError: the quantity must be at least one", "shop/cart.py"),
        ("something is off in shop/tax.py", "shop/tax.py"),
        ("the tests for the cart's grand total", "tests/test_cart.py"),
        ("how do I roll back a release?", "docs/deploying.md"),
        ("broker heartbeat interval", "config/queue.yaml"),
        ("会话过期的问题", "shop/auth.py"),
        ("Wo wird die Empfängeradresse geprüft, bevor eine Nachricht hinausgeht?", "shop/mail.py"),
        ("为什么 grand_total 的结果不对", "shop/cart.py"),
        ("为什么grand_total的结果不对", "shop/cart.py"),
    ],
)
def test_the_first_file(root, repo, task, first):
    plant(root)
    assert paths(check(repo.build_context(task), root))[0] == first


@pytest.mark.parametrize(
    "task", ["xqzzy florp", "?!", "zzqx_blorf_5", "wibble wobble customer frobnitz snark glorp", "\ud800"]
)
def test_nonsense_matches_nothing(root, repo, task):
    plant(root)
    pack = repo.build_context(task)
    assert (pack.text, pack.files, repo.search(task)) == ("Nothing matches the task.\n", (), [])


def test_colour_codes_and_loose_accents_change_nothing(root, repo):
    plant(root)
    coloured = '\x1b[1;31mError\x1b[0m\n  File \x1b[35m"shop/tax.py"\x1b[0m, line \x1b[35m2\x1b[0m, in levy'
    assert repo.build_context(coloured) == repo.build_context('Error\n  File "shop/tax.py", line 2, in levy')
    loose = "Empfa\u0308ngeradresse"
    assert paths(repo.build_context(loose)) == ["shop/mail.py"]
    write(root, {"shop/mail.py": f"def deliver():\n    pass  # {loose}\n"})
    assert paths(repo.build_context("Empf\u00e4ngeradresse")) == ["shop/mail.py"]


def test_a_file_of_nothing_but_scraps_is_shown(root, repo):
    write(root, {"README.md": "# Item\n## Item\nCall `total`.\n"})
    assert paths(repo.build_context("Fix a fault in README.md", focus="README.md")) == ["README.md"]


def test_an_empty_workspace_matches_nothing(repo):
    assert repo.build_context("the cart").files == ()


def test_a_bare_symbol_gives_its_definition_and_uses_and_stops(root, repo):
    plant(root, {"shop/report.py": "def summary():\n    return 'the grand total of the year'\n"})
    pack = check(repo.build_context("grand_total"), root)
    assert [(file.path, file.reasons) for file in pack.files] == [
        ("shop/cart.py", ("defines Cart.grand_total",)),
        ("shop/checkout.py", ("uses grand_total",)),
        ("tests/test_cart.py", ("uses grand_total",)),
    ]
    assert "add_item" not in pack.text


def test_a_symbol_that_is_too_big_shows_its_members_signatures(root, repo):
    methods = "".join(f"    def step_{n}(self):\n" + "        self.work()\n" * 20 + "\n" for n in range(30))
    write(root, {"engine.py": f"class Engine:\n{methods}"})
    text = check(repo.build_context("Engine", max_tokens=1200), root).text
    assert "def step_29" in text
    assert "Leads:\n- engine.py\n" in text


TRACES = {
    "py": (
        "def pick(x):\n    return x\n\n\ndef other(x):\n    return x\n",
        'File "/srv/app/b/job.py", line 6, in other',
    ),
    "js": ("function pick(x) {\n}\n\n\nfunction other(x) {\n}\n", "    at other (C:\\srv\\b\\job.js:6:3)"),
    "go": ("package b\nfunc pick() {\n}\n\nfunc other() {\n}\n", "m/b.other()\n\t/srv/b/job.go:60 +0x1d"),
    "rs": ("fn pick() {\n}\n\n\nfn other() {\n}\n", "thread 'main' panicked at ./b/job.rs:6:5"),
}


@pytest.mark.parametrize("suffix", TRACES)
def test_a_stack_trace_points_at_its_frame(root, repo, suffix):
    source, trace = TRACES[suffix]
    write(root, {f"a/job.{suffix}": source, f"b/job.{suffix}": source})
    hit = repo.search(f"It crashes\n{trace}")[0]
    assert (hit.path, hit.qualified_name) == (f"b/job.{suffix}", "other")


def test_the_failure_in_a_long_log_is_found(root, repo):
    plant(root)
    noise = [f"2024-01-01 10:{n % 60:02} INFO request {n:x}9 served, message delivered" for n in range(2000)]
    trace = ["Traceback (most recent call last):", '  File "/app/shop/tax.py", line 2, in levy', "TypeError"]
    log = "\n".join([*noise, *trace, *noise])
    assert len(log) > 200_000
    assert ("shop/tax.py", 2) in shown(repo.build_context(log))


def test_a_callee_that_shares_no_word_is_named(root, repo):
    plant(root)
    pack = check(repo.build_context("grand total is wrong"), root)
    assert ("shop/tax.py", 1) in shown(pack) or "levy" in {lead.qualified_name for lead in pack.leads}
    assert "- tests/test_cart.py\n  4-5 test_grand_total_of_an_empty_cart" in pack.text


def test_source_beats_its_compiled_copies(root, repo):
    code = "export function parseDuration(text) {\n  return Number(text);\n}\n"
    write(root, dict.fromkeys(["src/time/span.ts", "lib/time/span.js", "time/span.cjs"], code))
    assert paths(repo.build_context("parse a duration")) == ["src/time/span.ts"]


def test_a_specification_is_not_held_back_like_a_test(root, repo):
    write(root, dict.fromkeys(["lib/job_spec.py", "lib/job_zone.py"], "def cancel_order(): ...\n"))
    assert paths(repo.build_context("cancel an order"))[0] == "lib/job_spec.py"


def test_focus_decides_between_equals(root, repo):
    write(root, dict.fromkeys(["a.py", "b.py"], "def retry_upload():\n    pass\n"))
    assert paths(repo.build_context("retry the upload"))[0] == "a.py"
    assert repo.build_context("retry the upload", focus="b.py").files[0].reasons[0] == "in focus"
    with pytest.raises(NotFoundError):
        repo.build_context("retry the upload", focus="c.py")


def test_a_scope_also_binds_neighbours_and_pointers(root, repo):
    plant(root)
    for task in ("grand total is wrong", "grand_total"):
        pack = repo.build_context(task, paths="shop/cart.py")
        assert paths(pack) == ["shop/cart.py"]
        assert "tests/" not in pack.text


def test_explain_names_the_signals_that_lead(root, repo):
    plant(root)
    task = 'Crash\n  File "shop/tax.py", line 2, in levy'
    assert "frame +" in repo.build_context(task, explain=True).text.split("\n")[1]
    assert "why:" not in repo.build_context(task).text


def test_search_lists_every_match_once_and_in_order(root, repo):
    write(root, {f"m{n:03}.py": f"def f{n}():\n    return parcel\n" for n in range(600)})
    hits = repo.search("parcel", limit=0)
    assert sorted(hit.path for hit in hits) == [f"m{n:03}.py" for n in range(600)]
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    few = repo.search("parcel", limit=560)
    assert (few, few.total) == (hits[:560], 600)


def test_a_language_with_no_parser_is_not_outranked_by_a_stray_script(root, repo):
    modules = {f"lib/part{n}.ml": "let x = 1\n" for n in range(12)}
    billing = "let send_invoice customer = post (invoice customer)\n"
    write(root, modules | {"lib/billing.ml": billing, "release.py": "def send_tag(): ...\n"})
    assert paths(repo.build_context("send the invoice"))[0] == "lib/billing.ml"


def test_an_earlier_version_ranks_lower_unless_it_is_asked_for(root, repo):
    write(root, dict.fromkeys(["api/v1/orders.py", "api/v2/orders.py"], "def cancel_order(): ...\n"))
    assert paths(repo.build_context("cancel an order"))[0] == "api/v2/orders.py"
    assert paths(repo.build_context("cancel an order in v1"))[0] == "api/v1/orders.py"


@pytest.mark.parametrize("old", ["v1", "legacy"])
def test_an_older_design_inside_a_package_ranks_lower_unless_it_is_asked_for(root, repo, old):
    modules = {"orders": "def cancel_order(): ...\n", **{f"part{n}": "x = 1\n" for n in range(3)}}
    write(root, {f"shop/{at}{name}.py": text for name, text in modules.items() for at in ("", f"{old}/")})
    pack = repo.build_context("cancel an order")
    assert pack.files[0].path == "shop/orders.py"
    assert pack.files[0].score > 0.9
    assert paths(repo.build_context(f"cancel an order in {old}"))[0] == f"shop/{old}/orders.py"


def test_the_only_version_of_an_api_is_not_superseded(root, repo):
    code = "def cancel_order(): ...\n"
    write(root, {"api/v1/orders.py": code, "api/xy/orders.py": code})
    assert paths(repo.build_context("cancel an order"))[0] == "api/v1/orders.py"


def test_a_how_to_question_gets_the_docs_too(root, repo):
    plant(root, {"docs/carts.md": "# Carts\n\nTo add an item to a cart, call `add_item` with a quantity.\n"})
    assert {"docs/carts.md", "shop/cart.py"} <= set(
        paths(repo.build_context("how do I add an item to the cart"))
    )
    explained = paths(repo.build_context("how does the cart add an item"))
    assert explained[0] == "shop/cart.py"
    assert "docs/carts.md" not in explained


def test_the_projects_own_files_beat_nested_ones_and_translations(root, repo):
    text = "python versions: 3.11, 3.12\n"
    plant(root, dict.fromkeys(["a/b/c/tool.cfg", "de.po", "tool.cfg"], text))
    assert paths(repo.build_context("which python versions"))[0] == "tool.cfg"
    assert "de.po" in paths(repo.build_context("translation of python versions"))


def test_meaning_finds_what_shares_no_word_and_a_failed_embedder_is_named(root):
    def by_topic(texts):
        return [[1.0, 0.0] if "levy(amount" in text or "duty" in text else [0.0, 1.0] for text in texts]

    def broken(texts):
        raise OSError("no route")

    plant(root)
    with Lodemap(root, embedder=by_topic) as repo:
        repo.build(semantic=True)
        first = repo.build_context("excise duty").files[0]
        assert (first.path, first.reasons[0]) == ("shop/tax.py", "similar in meaning")
    with Lodemap(root, embedder=broken) as repo:
        pack = repo.build_context("the session timeout")
        assert paths(pack)[0] == "shop/auth.py"
        assert pack.text.startswith("Note: ")
        assert "no route" in repo.search_semantic("the session timeout").note
