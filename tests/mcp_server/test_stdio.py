"""`lodemap serve`, as the SDK's client sees it, and on the bare wire."""

import asyncio
import contextlib
import itertools
import json
import os
import signal
import sqlite3
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from mcp import Client, MCPError, StdioServerParameters, types

from lodemap import Lodemap
from tests.shop import CALLS, LODEMAP, lodemap, make_shop
from tests.trees import write
from tests.waiting import eventually, has_ended, workers_of


@pytest.fixture
def shop(tmp_path):
    return make_shop(tmp_path / "my shop")


def client(*arguments, cwd=None, **options):
    command, *rest = *LODEMAP, *map(str, arguments)
    return Client(StdioServerParameters(command=command, args=rest, env=dict(os.environ), cwd=cwd), **options)


async def text(session, name, **arguments):
    return (await session.call_tool(name, arguments)).content[0].text


class Wire:
    """A client of revision 2025-06-18 that insists that each line of stdout is a message."""

    def __init__(self, process):
        self.process, self._ids = process, itertools.count()
        hello = {
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": {"name": "t", "version": "1"},
        }
        self.greeting = self.result(self.ask("initialize", **hello))
        self.send(method="notifications/initialized")

    def send(self, **message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}) + "\n")
        self.process.stdin.flush()

    def ask(self, method, **params):
        self.send(id=(number := next(self._ids)), method=method, params=params)
        return number

    def receive(self):
        return json.loads(self.process.stdout.readline())

    def result(self, number):
        while "id" not in (message := self.receive()):
            pass
        assert message["id"] == number
        return message["result"]

    def call(self, name, **arguments):
        return self.result(self.ask("tools/call", name=name, arguments=arguments))["content"][0]["text"]


@contextlib.contextmanager
def wire(*arguments, program=LODEMAP, **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with psutil.Popen([*program, *map(str, arguments)], text=True, **pipes, **options) as process:
        yield Wire(process)


@contextlib.contextmanager
def held_up(root):
    """Keep the next update of an index waiting, as another process's long build would."""
    with Lodemap(root) as repo:
        (file,) = Path(repo.status().index).glob("*.db")
    write(root, {"late.py": "def late(): ...\n"})
    with contextlib.closing(sqlite3.connect(file)) as db:
        db.execute("BEGIN IMMEDIATE")
        yield


@pytest.mark.parametrize("mode", ["legacy", "2026-07-28"])
def test_every_tool_in_each_era(shop, mode):
    async def scenario():
        async with client("-C", shop, "serve", mode=mode) as session:
            listed = (await session.list_tools()).tools
            assert {tool.name for tool in listed} == {name for name, _, _ in CALLS}
            assert all(tool.annotations.read_only_hint and not tool.output_schema for tool in listed)
            assert "Cart" in await text(session, "search", query="Cart")
            replies = await asyncio.gather(*(session.call_tool(name, given) for name, given, _ in CALLS * 2))
            for reply, (name, _, expected) in zip(replies, CALLS * 2, strict=True):
                (content,) = reply.content
                assert expected in content.text and not reply.is_error and not reply.structured_content, name
            assert (await session.call_tool("read", {"target": "nowhere"})).is_error
            with pytest.raises(MCPError, match="the tools are"):
                await session.call_tool("find", {})
            for n in range(30):
                write(shop, {"edit.py": f"def edit(): return {n}\n"})
                assert f"return {n}" in await text(session, "read", target="edit")

    asyncio.run(scenario())


@pytest.mark.filterwarnings("ignore::mcp.MCPDeprecationWarning")
@pytest.mark.parametrize("mode", ["legacy", "2026-07-28"])
def test_the_clients_roots_are_served(shop, tmp_path, mode):
    other = write(tmp_path / "other", {"b.py": "class Cart: ...\n"})
    started_in = write(tmp_path / "elsewhere", {"c.py": "class Cart: ...\n"})
    roots = [shop, other, tmp_path / "gone"]

    async def list_roots(_):
        return types.ListRootsResult(roots=[types.Root(uri=root.as_uri()) for root in roots])

    async def scenario():
        async with client("serve", cwd=started_in, mode=mode, list_roots_callback=list_roots) as session:
            found = await text(session, "search", query="Cart")
            assert "shop/cart.py:6" in found and "b.py:1" in found and "c.py" not in found
            if mode == "legacy":
                roots.remove(shop)
                await session.send_roots_list_changed()
                assert (await text(session, "search", query="Cart")).startswith("b.py:1")

    asyncio.run(scenario())


def test_the_working_folder_is_the_root_and_the_listing_is_small(shop):
    with wire("serve", cwd=shop / "web") as server:
        assert server.greeting["protocolVersion"] == "2025-06-18"
        assert "`context`" in server.greeting["instructions"]
        server.ask("tools/list")
        assert len(server.process.stdout.readline().encode()) < 6000
        assert "shop/cart.py:6" in server.call("search", query="Cart")


def test_started_in_the_home_folder(shop, tmp_path):
    at_home = {**os.environ, "HOME": str(tmp_path), "CLAUDE_PROJECT_DIR": ""}
    with wire("serve", cwd=tmp_path, env=at_home) as server:
        assert '["-C", "/path/to/project", "serve"]' in server.call("search", query="Cart")
    with wire("serve", cwd=tmp_path, env={**at_home, "CLAUDE_PROJECT_DIR": str(shop)}) as server:
        assert "shop/cart.py:6" in server.call("search", query="Cart")


def test_broken_settings_are_reported_until_they_are_mended(shop):
    write(shop, {".lodemap.toml": "exclud = []"})
    with wire("-C", shop, "serve") as server:
        assert "did you mean 'exclude'" in server.call("search", query="Cart")
        (shop / ".lodemap.toml").unlink()
        assert "shop/cart.py:6" in server.call("search", query="Cart")


def test_calls_during_a_build(shop):
    late = {"name": "search", "arguments": {"query": "late"}}
    with contextlib.ExitStack() as hold:
        hold.enter_context(held_up(shop))
        with wire("-C", shop, "serve", "--patience", "1") as server:
            cancelled = server.ask("tools/call", **late)
            server.send(method="notifications/cancelled", params={"requestId": cancelled})
            assert server.result(server.ask("tools/list"))["tools"]

            waiting = server.ask("tools/call", **late, _meta={"progressToken": "p"})
            step = server.receive()["params"]
            assert step["progressToken"] == "p" and step["message"].startswith("my shop: ")
            reply = server.result(waiting)
            assert reply["isError"] and "still being built" in reply["content"][0]["text"]
            eventually(lambda: "waiting for another process" in server.call("search", query="late"))

            hold.close()
            eventually(lambda: "late.py:1" in server.call("search", query="late"))


def test_a_slow_call_holds_up_no_other_and_stops_when_it_is_cancelled(shop):
    endless = """
import sys, lodemap.cli
def spin(view):
    print("started", file=sys.stderr, flush=True)
    try:
        while True:
            view.lines("shop/cart.py")
    finally:
        print("stopped", file=sys.stderr, flush=True)
lodemap.Lodemap.show = lambda self, _: self._read(spin)
lodemap.cli.main()
"""
    with wire("-C", shop, "serve", program=[sys.executable, "-c", endless]) as server:
        slow = server.ask("tools/call", name="read", arguments={"target": "Cart"})
        assert server.process.stderr.readline() == "started\n"
        write(shop, {"late.py": "def late(): ...\n"})
        assert "late.py:1" in server.call("search", query="late")
        server.send(method="notifications/cancelled", params={"requestId": slow})
        assert server.process.stderr.readline() == "stopped\n"
        assert "shop/cart.py:6" in server.call("search", query="Cart")


@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGTERM])
def test_it_ends_in_mid_build_and_leaves_no_worker(tmp_path, ending):
    write(tmp_path, {f"m{n}.py": f"def f{n}(): return g(1)\n" * 2000 for n in range(200)})
    with wire("-C", tmp_path, "serve") as server:
        process = server.process
        server.ask("tools/call", name="overview")
        workers = eventually(lambda: workers_of(process.pid))
        process.send_signal(ending) if ending else process.stdin.close()
        assert (process.stderr.read(), process.wait()) == ("", 130 if ending == signal.SIGINT else 0)
    eventually(lambda: all(map(has_ended, workers)))


def test_stdout_carries_protocol_only(shop):
    noisy = """
import os, lodemap.cli
from lodemap import Lodemap
show = Lodemap.show
Lodemap.show = lambda *given: (print("noise"), os.write(1, b"more noise\\n"), show(*given))[-1]
lodemap.cli.main()
"""
    with wire("-C", shop, "serve", program=[sys.executable, "-c", noisy]) as server:
        assert "class Cart" in server.call("read", target="Cart")
        out, err = server.process.communicate()
        assert out == "" and err.count("noise") == 2


def test_a_git_that_reads_stdin_gets_none(shop, tmp_path):
    real = subprocess.check_output(["sh", "-c", "command -v git"], text=True).strip()
    greedy = write(tmp_path / "bin", {"git": f'#!/bin/sh\ncat >/dev/null\nexec {real} "$@"\n'})
    (greedy / "git").chmod(0o755)
    with wire("-C", shop, "serve", env={**os.environ, "PATH": f"{greedy}:{os.environ['PATH']}"}) as server:
        assert "tests to run: 0" in server.call("impact")


def test_two_servers_and_a_command_share_a_root(shop):
    with wire("-C", shop, "serve") as first, wire("-C", shop, "serve") as second:
        for n in range(3):
            write(shop, {"edit.py": f"def edit(): return {n}\n"})
            assert f"return {n}" in first.call("read", target="edit")
            assert f"return {n}" in second.call("read", target="edit")
            assert f"return {n}" in lodemap("-C", shop, "show", "edit")[1]
