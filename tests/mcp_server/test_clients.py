"""What particular clients send or set."""

import os
from urllib.request import getproxies_environment

import pytest
from mcp import types

from lodemap.mcp_server.client_roots import _folders
from lodemap.mcp_server.environment import drop_empty_variables


@pytest.mark.parametrize(
    ("system", "uri", "folder"),
    [
        ("nt", "file:///c%3A/My%20Work/shop", r"c:\My Work\shop"),
        ("nt", "file:///D%3a/shop", r"D:\shop"),
        ("nt", "file:///C:/shop", r"C:\shop"),
        ("posix", "file:///c%3A/100%2525", "/c:/100%25"),
    ],
)
def test_a_root_with_a_drive(monkeypatch, system, uri, folder):
    roots = [types.Root(uri=uri)]
    with monkeypatch.context() as patched:
        patched.setattr(os, "name", system)
        found = _folders(roots)
    assert found == [folder]


def test_a_variable_that_gemini_cli_left_empty_does_not_switch_the_proxy_off(monkeypatch):
    monkeypatch.setattr(os, "environ", {"HTTPS_PROXY": "http://proxy.test", "https_proxy": ""})
    drop_empty_variables()
    assert getproxies_environment() == {}
    os.environ["GEMINI_CLI"] = "1"
    drop_empty_variables()
    assert getproxies_environment() == {"https": "http://proxy.test"}
