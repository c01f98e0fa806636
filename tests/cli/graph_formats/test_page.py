"""The graph page in a real browser. Tests act through the mouse and keys, and run scripts only to look."""

import random
import shutil
import time

import pytest
from playwright.sync_api import expect, sync_playwright

from lodemap.cli.graph_formats.page import html
from lodemap.records import FileGraph, Symbol

WIDE, NARROW = {"width": 1200, "height": 760}, {"width": 390, "height": 800}
both_sizes = pytest.mark.parametrize("size", [WIDE, NARROW], ids=["wide", "narrow"])
READABLE_PIXELS = 11

MODULES = [f"app/lib/m{number}.py" for number in range(40)]
TESTS = [f"tests/test_{number}.py" for number in range(40)]
RING = ("app/db/rows.py", "app/web/views.py", "app/web/forms.py")
TWINS = [
    f"plugins/a_rather_long_folder_name/with/several/more/levels/{end}/twin.py" for end in ("one", "two")
]
TAX = "app/lib/tax.py"
SHOP = FileGraph(
    (*MODULES, *TESTS, *RING, *TWINS, TAX, "app/db/pool.py", "main.py"),
    (
        *zip(RING, (*RING[1:], RING[0]), strict=True),
        *zip(TESTS, MODULES, strict=True),
        *((module, RING[0]) for module in MODULES),
        ("main.py", TAX),
    ),
    (RING,),
)
NAMES = [*(f"step{number}" for number in range(80)), "Tax.rate", "Rate"]
SYMBOLS = {TAX: [Symbol(name, name, "method", TAX, line, line, "") for line, name in enumerate(NAMES, 1)]}

LOOK = """() => {
  const { left, top, width, height } = canvas.cy.container().getBoundingClientRect();
  return canvas.cy.nodes().map((node) => {
    const { x1, x2, y1, y2 } = node.renderedBoundingBox();
    const name = node.renderedBoundingBox({ includeNodes: false, includeOverlays: false });
    return {
      path: node.scratch("item").path ?? `${node.scratch("item").parent.path}/+`,
      open: node.isParent(), classes: node.classes(), x1, x2, y1, y2,
      name: [left + (name.x1 + name.x2) / 2, top + (name.y1 + name.y2) / 2],
      inView: x1 >= 0 && y1 >= 0 && x2 <= width && y2 <= height,
      font: node.numericStyle("font-size") * canvas.cy.zoom(),
    };
  });
}"""


@pytest.fixture(scope="module")
def tab():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=["--disable-gpu", "--disable-quic"]
        )
        expect.set_options(timeout=30_000)
        yield browser.new_page(has_touch=True)
        browser.close()


@pytest.fixture
def visit(tab, tmp_path):
    """Open a graph's page; it must log nothing, raise no error, and ask for nothing but itself."""
    file, faults = tmp_path / "page.html", []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "dialog": lambda dialog: faults.append(dialog.message),
        "console": lambda message: faults.append(message.text),
        "request": lambda request: request.url.startswith(file.as_uri()) or faults.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def open_page(size=WIDE, graph=SHOP, title="shop", symbols=SYMBOLS, fragment=""):
        file.write_text(html(graph, title, symbols), encoding="utf-8")
        tab.set_viewport_size(size)
        tab.goto(file.as_uri() + fragment)
        return tab

    yield open_page
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []


def boxes(page):
    """What is drawn, by path. The box for the rest of a folder's children is `folder/+`."""
    return {box["path"]: box for box in page.evaluate(LOOK)}


def arrows(page):
    ends = "(edge) => [edge.source(), edge.target()].map((node) => node.scratch('item').path)"
    return {tuple(pair) for pair in page.evaluate(f"canvas.cy.edges().map({ends})")}


def eventually(page, condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        page.wait_for_timeout(20)


def is_legible(page):
    return all(box["inView"] and box["font"] >= READABLE_PIXELS for box in boxes(page).values())


def click(page, path, gaps=(), counts=(1, 1)):
    """Click a box's name, and again after each gap. Events carry their times, so load stretches no gap."""
    (x, y), devtools = boxes(page)[path]["name"], page.context.new_cdp_session(page)
    page.mouse.move(x, y)
    start = time.time()
    for delay, count in zip((0, *gaps), counts, strict=False):
        page.wait_for_timeout(delay * 1000)
        for kind in ("mousePressed", "mouseReleased"):
            event = {"type": kind, "x": x, "y": y, "button": "left", "clickCount": count}
            devtools.send("Input.dispatchMouseEvent", {**event, "timestamp": start + delay})
    devtools.detach()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def find(page, query):
    press(page, "/")
    page.keyboard.type(query)
    press(page, "Enter")


def heading(page):
    return page.locator("h2")


def focused(page):
    return page.locator(":focus")


@both_sizes
def test_the_first_view_shows_a_few_main_parts_legibly(visit, size):
    page = visit(size)
    drawn = boxes(page)
    assert {"app/db", "app/lib", "app/web", "tests", "main.py"} <= drawn.keys()
    assert drawn["app"]["open"] and not drawn["tests"]["open"]
    assert drawn["tests"]["y2"] < drawn["app/lib"]["y1"]
    assert is_legible(page)
    for part in page.locator("footer span, nav button, #search").all():
        expect(part).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(("size", "seed"), [(WIDE, 0), (NARROW, 1)], ids=["wide", "narrow"])
def test_a_tangle_opens_with_few_links_and_no_overlap(visit, size, seed):
    chance = random.Random(seed)
    folders = ["/".join(chance.choices(["src", "core", "io"], k=chance.randint(1, 3))) for _ in range(8)]
    files = tuple(f"{chance.choice(folders)}/file_{number}.py" for number in range(150))
    edges = tuple(sorted({tuple(chance.sample(files, 2)) for _ in range(1500)}))
    page = visit(size, FileGraph(files, edges, ()))
    closed = [box for box in boxes(page).values() if not box["open"]]
    assert 2 <= len(closed) <= 26 and 0 < len(arrows(page)) <= 45 and is_legible(page)
    for number, a in enumerate(closed):
        for b in closed[:number]:
            assert a["x2"] < b["x1"] or b["x2"] < a["x1"] or a["y2"] < b["y1"] or b["y2"] < a["y1"]


@both_sizes
def test_clicks_open_folders_and_choose_files(visit, size):
    page = visit(size)
    click(page, "tests")
    expect(heading(page)).to_have_text("tests")
    assert len([path for path in boxes(page) if path.startswith("tests/")]) == 10
    click(page, "tests/test_3.py")
    expect(heading(page)).to_have_text("tests/test_3.py")
    assert page.locator(".row span").all_text_contents() == ["m3.py"]
    assert len(arrows(page)) == 1
    click(page, "tests/+")
    assert set(TESTS) <= boxes(page).keys()
    assert boxes(page)["tests/test_3.py"]["font"] >= READABLE_PIXELS
    page.get_by_text("Fit", exact=True).click()
    assert all(box["inView"] for box in boxes(page).values())
    page.get_by_text("Start again").click()
    assert not boxes(page)["tests"]["open"] and is_legible(page)


def test_an_open_folders_name_acts_on_that_folder(visit):
    page = visit(fragment="#at=app/web/views.py")
    click(page, "app/web")
    expect(heading(page)).to_have_text("app/web")
    assert boxes(page)["app/web"]["open"]


@pytest.mark.parametrize(
    ("gap", "counts", "closes"),
    [(0.3, (1, 1), True), (0.6, (1, 2), True), (0.6, (1, 1), False)],
    ids=["slow", "slower by the system's setting", "two single clicks"],
)
def test_a_double_click_closes_a_folder(visit, gap, counts, closes):
    page = visit(NARROW, fragment="#at=app/web/views.py")
    click(page, "app/web", [gap], counts)
    drawn = boxes(page)
    assert drawn["app"]["open"] and drawn["app/web"]["open"] is not closes


def test_a_double_click_on_a_closed_folder_only_opens_it(visit):
    page = visit()
    click(page, "tests", [0.3], (1, 2))
    expect(heading(page)).to_have_text("tests")
    assert boxes(page)["tests"]["open"]


def test_a_finger_opens_a_folder(visit):
    page = visit(NARROW)
    page.touchscreen.tap(*boxes(page)["tests"]["name"])
    expect(heading(page)).to_have_text("tests")
    assert boxes(page)["tests"]["open"]


def test_the_search_box_takes_keys(visit):
    page = visit()
    press(page, "/", "Enter")
    expect(heading(page)).to_have_count(0)
    page.keyboard.type("lib/tx")
    press(page, "ArrowLeft", "a")
    expect(page.locator("#search")).to_have_value("lib/tax")
    assert page.locator(".row span").all_text_contents() == ["tax.py"]
    press(page, "Tab")
    expect(focused(page)).to_contain_text("tax.py")
    press(page, "Escape")
    expect(page.locator("#search")).to_have_value("")
    find(page, "no such name")
    expect(page.locator("h3")).to_have_text("Nothing matches")


def test_a_found_symbol_is_in_view_with_its_file(visit):
    page = visit(NARROW)
    for query, name in [("rate", "Tax.rate"), ("Rate", "Rate")]:
        find(page, query)
        expect(page.locator(".found span")).to_have_text(name)
    expect(page.locator(".found")).to_be_in_viewport(ratio=0.9)
    expect(heading(page)).to_have_text(TAX)
    expect(heading(page)).to_be_in_viewport(ratio=1)
    assert boxes(page)[TAX]["inView"] and boxes(page)[TAX]["font"] >= READABLE_PIXELS


def test_keys_alone_walk_the_graph(visit):
    page = visit()
    press(page, "ArrowDown", "ArrowDown", "ArrowUp")
    expect(focused(page)).to_contain_text("rows.py")
    press(page, "Enter", "ArrowDown")
    expect(focused(page)).to_contain_text("views.py")
    press(page, "Enter", "ArrowLeft")
    expect(heading(page)).to_have_text("app/web")
    press(page, "ArrowLeft")
    assert not boxes(page)["app/web"]["open"]
    press(page, "ArrowRight")
    assert boxes(page)["app/web"]["open"]
    press(page, "Escape")
    expect(heading(page)).to_have_count(0)
    press(page, *["ArrowDown"] * 12)
    expect(focused(page)).to_contain_text("more…")
    press(page, "Enter")
    expect(page.locator(".row").nth(12)).to_be_focused()
    expect(focused(page)).to_contain_text(".py")


@both_sizes
def test_a_chosen_cycle_is_lit_and_its_chain_is_shown(visit, size):
    page = visit(size)
    page.locator(".row", has_text="3 files").click()
    assert page.locator(".row span").all_text_contents() == [
        "rows.py",
        "→ views.py",
        "→ forms.py",
        "→ rows.py",
    ]
    lit = {path: box["inView"] for path, box in boxes(page).items() if "lit" in box["classes"]}
    assert lit == dict.fromkeys(RING, True)
    assert arrows(page) == set(SHOP.edges[:3])


def test_back_and_reload_keep_the_place(visit):
    page = visit()
    first = boxes(page)
    click(page, "tests")
    click(page, "tests/+")
    opened = boxes(page)
    find(page, "Tax.rate")
    page.mouse.move(*boxes(page)[TAX]["name"])
    zoom = page.evaluate("history.state.zoom")
    # Cytoscape ignores the wheel for a moment after any part of the page has scrolled.
    eventually(page, lambda: page.mouse.wheel(0, -50) or page.evaluate("canvas.cy.zoom()") > zoom)
    eventually(page, lambda: page.evaluate("history.state.zoom === canvas.cy.zoom()"))
    zoomed = boxes(page)
    page.reload()
    expect(page.locator(".found span")).to_have_text("Tax.rate")
    assert boxes(page) == zoomed
    page.go_back()
    expect(page.locator("#search")).to_have_value("Tax.rate")
    assert boxes(page) == opened
    page.go_back()
    page.go_back()
    expect(heading(page)).to_have_count(0)
    eventually(page, lambda: boxes(page) == first)
    page.go_forward()
    expect(heading(page)).to_have_text("tests")


def test_an_address_from_another_graph_shows_what_it_can(visit):
    page = visit(
        fragment="#cycle=main.py&at=gone.py&symbol=%zz&open=gone&open=main.py&open=app&whole=main.py"
    )
    expect(heading(page)).to_have_text("main.py")
    assert [path for path, box in boxes(page).items() if box["open"]] == ["app"]


def test_a_resize_refits(visit):
    page = visit()
    wide = boxes(page)
    page.set_viewport_size(NARROW)
    eventually(page, lambda: is_legible(page) and boxes(page) != wide)
    page.set_viewport_size(WIDE)
    eventually(page, lambda: boxes(page) == wide)


def test_long_folders_are_not_cut(visit):
    page = visit(NARROW)
    press(page, "/")
    page.keyboard.type("twin")
    remarks = page.locator(".row small")
    expect(remarks).to_have_text([path.removesuffix("/twin.py") for path in TWINS])
    for remark in remarks.all():
        expect(remark).to_be_in_viewport(ratio=1)
        assert remark.evaluate("(text) => text.scrollWidth <= text.clientWidth")


def test_names_stay_text(visit):
    name, path = (
        "</script><b>bold</b>",
        'z #%41&at=+/<!--<script>"]; $x &amp;\\N\n<img src=x onerror=alert(1)>.py',
    )
    symbols = {path: [Symbol(name, name, "class", path, 1, 1, "")]}
    page = visit(WIDE, FileGraph(("__proto__", path), ((path, "__proto__"),), ()), name, symbols)
    find(page, "bold")
    page.reload()
    assert [page.text_content(part) for part in ("h1", "h2", ".found span")] == [name, path, name]
    assert page.locator("b, img").count() == 0


def test_an_empty_graph(visit):
    page = visit(graph=FileGraph((), (), ()))
    page.get_by_text("Fit", exact=True).click()
    expect(page.locator("#totals")).to_contain_text("0 files")
