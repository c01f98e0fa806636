"""The optional grammars. The language pack is pointed at a server on the loopback that has nothing."""

import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.trees import write

pytest.importorskip("tree_sitter_language_pack")


@pytest.fixture
def requests(monkeypatch):
    paths = []

    class NotFound(BaseHTTPRequestHandler):
        def do_GET(self):
            paths.append(self.path)
            self.send_error(404)

        do_CONNECT = do_GET

    with HTTPServer(("127.0.0.1", 0), NotFound) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("TREE_SITTER_LANGUAGE_PACK_MANIFEST_URL", f"{address}/manifest.json")
        for name in ("HTTPS_PROXY", "https_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, address)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield paths
        server.shutdown()


def lodemap(root, *arguments):
    command = [sys.executable, "-m", "lodemap", "-C", root, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=30)


def test_only_the_download_command_uses_the_network(root, requests):
    write(root, {"cart.erl": "-module(cart).\ntotal(Items) -> Items.\n"})
    failed = lodemap(root, "grammars", "--download")
    assert failed.returncode == 1
    assert "cannot download the grammars" in failed.stderr
    assert set(requests) == {"/manifest.json"}
    requests.clear()
    assert "erlang   missing" in lodemap(root, "grammars").stdout
    assert "cart.erl" in lodemap(root, "search", "total").stdout
    assert requests == []
