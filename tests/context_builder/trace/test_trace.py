import random

import pytest

from tests.trees import write

APP = {
    "web/client.js": 'export function placeOrder() {\n  fetch("/api/orders", {method: "POST"});\n}\n',
    "app/api.py": """
        from fastapi import FastAPI

        from app.service import submit

        app = FastAPI()


        @app.post("/api/orders")
        def create_order(order):
            return submit(order)
    """,
    "app/service.py": """
        from app.stores import Store

        store: Store


        def submit(order):
            store.save(order)
            order.announce()


        def dispatch(order, handler):
            handler(order)


        class Order:
            def announce(self):
                return 1
    """,
    "app/stores.py": """
        from abc import abstractmethod


        class Store:
            @abstractmethod
            def save(self, order): ...


        class SqlStore(Store):
            def save(self, order):
                execute(order)


        def execute(statement):
            return statement
    """,
}


@pytest.fixture
def app(root, repo):
    write(root, APP)
    return repo


def test_a_chain_crosses_a_route_and_an_interface(app):
    (chain,) = app.trace("placeOrder", "execute").paths
    assert [(step.path, step.line, step.qualified_name, step.via) for step in chain] == [
        ("web/client.js", 2, "placeOrder", ""),
        ("app/api.py", 10, "create_order", "POST /api/orders"),
        ("app/service.py", 7, "submit", ""),
        ("app/stores.py", 6, "Store.save", ""),
        ("app/stores.py", 11, "SqlStore.save", "implementation"),
        ("app/stores.py", 14, "execute", ""),
    ]
    assert {step.confidence for step in chain} == {"resolved"}
    assert "app/service.py:7 submit: store.save(order)" in app.trace("POST /api/orders", "execute").text


def test_without_a_goal_the_main_calls_form_a_tree_with_guesses_marked(app):
    found = app.trace("POST /api/orders")
    assert {chain[-1].qualified_name: chain[-1].confidence for chain in found.paths} == {
        "execute": "resolved",
        "Order.announce": "guess",
    }
    assert "  L8 → app/service.py:16 Order.announce (guess)\n" in found.text


def test_a_goal_may_be_a_librarys_name(root, app):
    write(
        root,
        {"app/stores.py": "import json\n\n\nclass Store:\n    def save(self, x):\n        json.dumps(x)\n"},
    )
    (chain,) = app.trace("create_order", "json.dumps").paths
    assert [(step.qualified_name, step.line) for step in chain[-2:]] == [("Store.save", 6), ("json.dumps", 6)]


def test_a_chain_that_breaks_says_where(app):
    found = app.trace("dispatch", "execute")
    assert not found.paths and found.text.startswith("No chain of calls found")
    assert "breaks at app/service.py:12 dispatch: handler is a variable or a parameter" in found.text
    assert "reached from app/stores.py:10 SqlStore.save" in found.text
    assert "breaks: L12 handler" in app.trace("dispatch").text


def test_chains_are_real_shortest_and_within_the_budget(root, repo):
    """The graph has cycles, and is larger than what a search reads unguided."""
    rng = random.Random(5)
    calls = {n: rng.sample(range(120), 2) for n in range(120)}
    write(root, {"m.py": "".join(f"def f{n}():\n    f{a}()\n    f{b}()\n" for n, (a, b) in calls.items())})
    steps, queue = {0: 0}, [0]
    for node in queue:
        fresh = [each for each in calls[node] if each not in steps]
        steps |= dict.fromkeys(fresh, steps[node] + 1)
        queue += fresh
    for goal in range(1, 120, 7):
        found = repo.trace("f0", f"f{goal}", max_bytes=600)
        assert bool(found.paths) == (goal in steps) and len(found.text.encode()) <= 600
        for chain in ([int(step.qualified_name[1:]) for step in path] for path in found.paths):
            assert chain[-1] == goal and all(chain[n + 1] in calls[chain[n]] for n in range(len(chain) - 1))
        assert not found.paths or len(found.paths[0]) - 1 == steps[goal]
    for limit in (200, 900):
        text = repo.trace("f0", max_bytes=limit).text
        assert len(text.encode()) <= limit and "calls not shown" in text
