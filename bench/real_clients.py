"""Check that real clients list lodemap after `lodemap install`, for a project and for the user.

    npm install --prefix DIR @anthropic-ai/claude-code @openai/codex @google/gemini-cli opencode-ai
    python bench/real_clients.py DIR/node_modules/.bin

Each client gets a scratch home and project, needs no account, and runs only its `mcp list`. It needs Node 26.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

# What `mcp list` says of a working entry. Codex lists entries without starting them.
WORKING = {"claude": "Connected", "codex": "enabled", "gemini": "Connected", "opencode": "connected"}
QUIET = dict.fromkeys(
    [
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
        "DISABLE_AUTOUPDATER",
        "DISABLE_TELEMETRY",
        "NO_COLOR",
        "OPENCODE_DISABLE_AUTOUPDATE",
        "OPENCODE_DISABLE_DEFAULT_PLUGINS",
        "OPENCODE_DISABLE_MODELS_FETCH",
    ],
    "1",
)


def prepare_home(home: Path, project: Path) -> None:
    """The settings of a user who trusts the project, and wants no telemetry or update checks."""
    approved = {"hasTrustDialogAccepted": True, "enabledMcpjsonServers": ["lodemap"]}
    gemini = {
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdateNotification": False},
    }
    files = {
        ".claude.json": json.dumps({"projects": {str(project): approved}}),
        ".codex/config.toml": "check_for_update_on_startup = false\n[analytics]\nenabled = false\n"
        f'[projects.{json.dumps(str(project))}]\ntrust_level = "trusted"\n',
        ".gemini/settings.json": json.dumps(gemini),
        ".gemini/trustedFolders.json": json.dumps({str(project): "TRUST_FOLDER"}),
    }
    for name, text in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)


def check(client: Path, scope: list[str]) -> bool:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        home, project = Path(scratch, "home").resolve(), Path(scratch, "my project").resolve()
        prepare_home(home, project)
        project.mkdir()
        (project / "app.py").write_text("def main(): ...\n")

        def run(*command: str | Path) -> str:
            environment = {**QUIET, "PATH": os.environ["PATH"], "HOME": str(home)}
            done = subprocess.run(
                command, cwd=project, env=environment, input="", capture_output=True, text=True, timeout=180
            )
            return re.sub(r"\x1b\[[\d;]*m", "", done.stdout + done.stderr)

        def listed() -> list[str]:
            return [line for line in run(client, "mcp", "list").splitlines() if "lodemap" in line]

        install = [sys.executable, "-m", "lodemap", "install", client.name, *scope]
        run("git", "init", "-q")
        run(*install)
        before = listed()
        run(*install, "--remove")
        passed = any(re.search(rf"\b{WORKING[client.name]}\b", line) for line in before) and not listed()
        version = run(client, "--version").partition("\n")[0]
    print("pass" if passed else "FAIL", client.name, version, *scope, "" if passed else before, flush=True)
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("programs", type=Path, help="the folder that holds the clients' commands")
    parser.add_argument("clients", nargs="*", default=list(WORKING))
    options = parser.parse_args()
    node = subprocess.check_output(
        ["node", "-p", "parseInt(process.versions.node)"], env={"PATH": os.environ["PATH"]}
    )
    if int(node) < 26:
        parser.error("this needs Node 26 or later")
    programs = options.programs.absolute()
    results = [check(programs / name, scope) for name in options.clients for scope in ([], ["--user"])]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
