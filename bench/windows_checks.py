"""The checks that `windows.py` runs under wine. On Windows itself, run `python bench/windows_checks.py`.

Each check gets a new project and cache, and prints `ok`, `FAILED`, or `not run` with what the system lacks.
"""

import _winapi
import contextlib
import json
import os
import queue
import re
import shutil
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from lodemap import Lodemap
from lodemap.workspace import platforms

LODEMAP = [sys.executable, "-P", "-m", "lodemap"]
FILES = {
    "shop/tax.py": 'def add_tax(price):\n    """Add the tax in Zürich to a price."""\n    return price * 2\n',
    "shop/cart.py": "from shop.tax import add_tax\n\n\ndef total(prices):\n    return add_tax(sum(prices))\n",
    "web/price.ts": "export function formatPrice(price: number) {\n  return `${price}`;\n}\n",
    "logs/old.py": "def ignored(): ...\n",
    ".gitignore": "logs/\n",
}
# Python imports this file in each worker, where it makes the parser fail on a marked file.
FAULTY_PARSER = """
import os, sys
if "lodemap.index.analysis.worker" in sys.orig_argv:
    from lodemap.index.analysis import file
    real = file.extract
    def extract(*arguments):
        while "hang_here" in str(arguments):
            pass
        return os._exit(3) if "crash_here" in str(arguments) else real(*arguments)
    file.extract = extract
"""


class UnavailableError(Exception):
    """The system lacks something that a check needs."""


def run(root: Path, *arguments: str) -> str:
    done = subprocess.run([*LODEMAP, *arguments], cwd=root, input="", capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def prints_a_pack(root: Path) -> None:
    print(pack := run(root, "context", "The tax on the cart's total is wrong"))
    assert "shop/tax.py" in pack and "Zürich" in pack and "\r" not in pack


def sees_an_edit_that_keeps_the_size_and_mtime(root: Path) -> None:
    file = root / "shop/tax.py"
    time.sleep(2.2)  # A file that changed more recently is read again whatever its times say.
    assert "price * 2" in run(root, "show", "add_tax")
    before = file.stat()
    file.write_bytes(file.read_bytes().replace(b"* 2", b"* 3"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "price * 3" in run(root, "show", "add_tax")


def finds_callers(root: Path) -> None:
    assert "shop/cart.py" in run(root, "callers", "add_tax")


def greps_in_paths_as_windows_users_type_them(root: Path) -> None:
    assert "logs/" not in run(root, "grep", "def ")
    for path in ("shop", "SHOP", ".\\shop\\", "Shop\\*.PY", str(root / "shop").upper()):
        found = run(root, "grep", "price", "--path", path)
        assert "shop/tax.py" in found and "web/" not in found, (path, found)


def cleans(root: Path) -> None:
    run(root, "index")
    indexes = Path(os.environ["LODEMAP_CACHE_DIR"], "indexes")
    assert any(indexes.iterdir())
    run(root, "clean")
    assert not any(indexes.iterdir())


@contextlib.contextmanager
def index_held_open(root: Path) -> Iterator[Path]:
    run(root, "index")
    (file,) = Path(os.environ["LODEMAP_CACHE_DIR"]).glob("indexes/*/data.db")
    with file.open("rb"):
        try:
            file.parent.rename(file.parent.with_name("probe")).rename(file.parent)
        except PermissionError:
            yield file
        else:
            raise UnavailableError("this system renames a folder that holds an open file")


def says_why_an_open_index_cannot_be_cleaned(root: Path) -> None:
    with index_held_open(root):
        done = subprocess.run([*LODEMAP, "clean"], cwd=root, input=b"", capture_output=True)
    assert done.returncode and b"another process has open" in done.stderr, done


def answers_while_a_damaged_index_is_open_elsewhere(root: Path) -> None:
    with index_held_open(root) as file:
        file.write_bytes(b"damage" * 1000)
        assert "price * 2" in run(root, "show", "add_tax")


def installs_a_note_whose_commands_run_in_cmd(root: Path) -> None:
    for _ in range(2):
        run(root, "install", "claude", "--note")
    assert json.loads((root / ".mcp.json").read_bytes())["mcpServers"]["lodemap"]["command"] == sys.executable
    advised = re.search(r"`(.+) symbols NAME`", (root / "CLAUDE.md").read_text("utf-8"))[1]
    found = subprocess.run(f"{advised} symbols add_tax", shell=True, cwd=root, input=b"", capture_output=True)
    assert b"shop/tax.py" in found.stdout, found


def follows_the_disk_unasked(root: Path) -> None:
    sizes: queue.SimpleQueue[int] = queue.SimpleQueue()
    with Lodemap(root) as repo, repo.watch(lambda report: sizes.put(report.symbols)):
        before = sizes.get(timeout=20)
        time.sleep(1)  # The watch starts after the first build.
        (root / "shop").rename(root / "store")
        (root / "store/new.py").write_text("def added(): ...\n")
        while sizes.get(timeout=20) != before + 1:
            pass
        assert repo.status().freshness.startswith("file events"), repo.status().freshness


def tells_a_timeout_from_a_crash(root: Path) -> None:
    (root.parent / "sitecustomize.py").write_text(FAULTY_PARSER)
    (root / "hangs.py").write_text("hang_here = 1\n")
    (root / "crashes.py").write_text("crash_here = 1\n")
    os.environ["PYTHONPATH"] = str(root.parent)
    try:
        status = run(root, "status")
    finally:
        del os.environ["PYTHONPATH"]
    assert "ran out of time" in status and "crashed" in status, status


def never_runs_the_projects_own_git(root: Path) -> None:
    (root / ".git").mkdir()
    # Run with git's arguments, this program would end without an error, and so pass for git.
    shutil.copy(Path(os.environ["SYSTEMROOT"], "system32", "cmd.exe"), root / "git.exe")
    if platforms.find_program("git"):
        raise UnavailableError("a real git is on PATH, so the two cannot be told apart")
    assert "cannot run git" in run(root, "status")


def stays_out_of_junctions(root: Path) -> None:
    (outside := root.parent / "outside").mkdir()
    (outside / "private.py").write_text("def private(): ...\n")
    try:
        _winapi.CreateJunction(str(outside), str(root / "linked"))
    except OSError as error:
        raise UnavailableError(error) from None
    assert "private" not in run(root, "grep", "def ")


def serves_mcp_for_a_root_as_vs_code_spells_it(root: Path) -> None:
    uri = f"file:///{root.drive[0].lower()}%3A{quote(root.as_posix()[2:])}"
    client = {"capabilities": {"roots": {}}, "clientInfo": {"name": "smoke run", "version": "1"}}
    (elsewhere := root.parent / "elsewhere").mkdir()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*LODEMAP, "serve"], cwd=elsewhere, encoding="utf-8", **pipes) as server:

        def send(**message: object) -> None:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        send(id=1, method="initialize", params={"protocolVersion": "2025-06-18", **client})
        server.stdout.readline()
        send(method="notifications/initialized")
        send(id=2, method="tools/call", params={"name": "grep", "arguments": {"pattern": "add_tax"}})
        while "method" in (reply := json.loads(server.stdout.readline())):
            if reply["method"] == "roots/list":
                send(id=reply["id"], result={"roots": [{"uri": uri}]})
    assert "shop/cart.py" in str(reply) and server.returncode == 0, reply


CHECKS = (
    prints_a_pack,
    sees_an_edit_that_keeps_the_size_and_mtime,
    finds_callers,
    greps_in_paths_as_windows_users_type_them,
    cleans,
    says_why_an_open_index_cannot_be_cleaned,
    answers_while_a_damaged_index_is_open_elsewhere,
    installs_a_note_whose_commands_run_in_cmd,
    follows_the_disk_unasked,
    tells_a_timeout_from_a_crash,
    never_runs_the_projects_own_git,
    stays_out_of_junctions,
    serves_mcp_for_a_root_as_vs_code_spells_it,
)


def main() -> int:
    sys.stdout.reconfigure(encoding="utf-8")
    print(f"Python {sys.version}; git: {platforms.find_program('git') or 'not on PATH'}")
    failures = 0
    for check in CHECKS:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            root = Path(folder, "my shop")
            for path, text in FILES.items():
                (root / path).parent.mkdir(parents=True, exist_ok=True)
                (root / path).write_text(text, "utf-8", newline="\r\n")
            os.environ["LODEMAP_CACHE_DIR"] = os.path.join(folder, "cache")
            try:
                check(root)
                outcome = "ok"
            except UnavailableError as error:
                outcome = f"not run ({error})"
            except Exception:
                outcome, failures = f"FAILED\n{traceback.format_exc()}", failures + 1
        print(f"{check.__name__.replace('_', ' ')}: {outcome}")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
