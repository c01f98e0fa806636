import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.trees import write


@pytest.fixture
def lodemap(root, tmp_path):
    """Run the real program in `root`, for a user with an empty home folder."""

    def run(*arguments, **variables):
        elsewhere = ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME")
        inherited = {name: value for name, value in os.environ.items() if name not in elsewhere}
        environment = {**inherited, "HOME": str(tmp_path / "home"), **variables}
        command = [sys.executable, "-P", "-m", "lodemap", *arguments]
        return subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)

    return run


def test_install_says_what_it_does_and_a_dry_run_does_nothing(lodemap, root):
    assert '+    "lodemap": {' in lodemap("install", "claude", "--dry-run").stdout
    assert os.listdir(root) == []
    assert f"Wrote {root / '.mcp.json'}" in lodemap("install", "claude").stdout
    write(root, {".mcp.json": "{"})
    refused = lodemap("install", "claude")
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)


def test_doctor_shakes_hands_and_names_the_fix_for_a_stale_entry(lodemap, root):
    write(
        root,
        {"a.py": "def f(): ...\n", ".cursor/mcp.json": '{"mcpServers": {"lodemap": {"command": "/gone"}}}'},
    )
    lodemap("install", "codex", "--user")
    done = lodemap("doctor", "--json")
    findings = {finding["check"]: finding for finding in json.loads(done.stdout)}
    assert [check for check, finding in findings.items() if finding["state"] == "fail"] == ["cursor"]
    assert (done.returncode, findings["cursor"]["fix"]) == (1, "run `lodemap install cursor`")
    assert findings["codex"]["state"] == "ok" and "tools over MCP" in findings["server"]["detail"]


def test_doctor_goes_on_after_a_failure(lodemap, root):
    write(root, {".lodemap.toml": "exclud = []\n", "file": ""})
    done = lodemap("doctor", LODEMAP_CACHE_DIR=str(root / "file"))
    assert (done.returncode, done.stderr) == (1, "")
    assert all(text in done.stdout for text in ("mean 'exclude'", "set LODEMAP_CACHE_DIR", "lodemap install"))


def test_config_names_each_source_and_no_secret(lodemap, root, tmp_path):
    users = write(tmp_path, {"user.toml": 'poll_ms = 50\n[embedder]\nurl = "http://me:pw@localhost/?k=pw"\n'})
    write(root, {".lodemap.toml": "max_tokens = 99\n"})
    done = lodemap("config", "--json", LODEMAP_CONFIG=str(users / "user.toml"), LODEMAP_EMBEDDER_KEY="pw")
    settings = {key: tuple(each.values()) for key, each in json.loads(done.stdout)["settings"].items()}
    assert settings["max_tokens"] == (99, str(root / ".lodemap.toml"))
    assert settings["poll_ms"] == (50, str(users / "user.toml"))
    assert settings["watch"] == ("auto", "default")
    assert settings["embedder.url"][0] == "http://***@localhost/?***"
    assert settings["embedder.key"] == ("***", "LODEMAP_EMBEDDER_KEY")


def test_clean_frees_this_root_and_vanished_ones(lodemap, root, tmp_path):
    for name in ("project", "gone", "other"):
        lodemap("-C", str(write(tmp_path / name, {"a.py": ""})), "index")
    shutil.rmtree(tmp_path / "gone")
    freed = {each["what"] for each in json.loads(lodemap("clean", "--json").stdout)}
    assert freed == {f"index of {root}", f"index of {tmp_path / 'gone'}"}
    assert f"index of {tmp_path / 'other'}" in lodemap("clean", "--all").stdout


def test_doctor_names_the_fallback_for_a_read_only_cache(lodemap, root, tmp_path):
    write(root, {"a.py": "def f(): ...\n"})
    (cache := tmp_path / "locked").mkdir(mode=0o500)
    (temporary := tmp_path / "temporary").mkdir()
    if os.access(cache, os.W_OK):
        pytest.skip("this user can write anywhere")
    done = lodemap("doctor", "--json", LODEMAP_CACHE_DIR=str(cache), TMPDIR=str(temporary))
    findings = {finding["check"]: finding for finding in json.loads(done.stdout)}
    (fallback,) = temporary.glob("lodemap-*")
    assert (findings["cache"]["state"], findings["index"]["state"]) == ("warn", "ok")
    assert f"kept in {fallback}" in findings["cache"]["detail"]
    assert list(fallback.glob("indexes/*/data.db"))
