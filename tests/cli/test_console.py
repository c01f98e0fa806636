"""The program as a process: pipes, terminals, signals and locales."""

import contextlib
import json
import os
import pty
import re
import signal
import subprocess
import sys

import psutil
import pytest

from lodemap.cli.progress_bar import ProgressBar
from lodemap.records import Progress
from tests.shop import LODEMAP, lodemap, make_shop
from tests.trees import write
from tests.waiting import eventually, has_ended, workers_of

ESCAPE = re.compile(r"\x1b\[[\d;]*m")


@pytest.fixture
def shop(tmp_path):
    return make_shop(tmp_path / "shop")


def on_a_terminal(*arguments, **variables):
    screen, device = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
    with subprocess.Popen([*LODEMAP, *map(str, arguments)], stdout=device, env=environment):
        os.close(device)
        shown = b""
        with contextlib.suppress(OSError), open(screen, "rb", 0) as file:
            while chunk := file.read(4096):
                shown += chunk
    return shown.decode().replace("\r\n", "\n")


@pytest.mark.parametrize("command", ["show Cart", "context tax_rate"])
def test_a_terminal_gets_the_same_text_in_colour(shop, command):
    arguments = ("-C", shop, *command.split())
    plain, coloured = lodemap(*arguments)[1], on_a_terminal(*arguments)
    assert re.search(r"\x1b\[[\d;]+mreturn\x1b", coloured)
    assert ESCAPE.sub("", coloured) == plain == on_a_terminal(*arguments, NO_COLOR="1")


def test_the_progress_bar_waits_for_long_work(capsys, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    bar = ProgressBar()
    bar(Progress("indexing", 1, 40))
    assert capsys.readouterr().err == ""
    eventually(
        lambda: (
            bar(Progress("indexing", 17, 40, 200))
            or re.search("17/40.*about 3 min left", capsys.readouterr().err)
        )
    )
    bar.clear()


def test_pipes_carry_utf8_in_any_locale(shop):
    ascii_only = {**os.environ, "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": "ascii"}
    status, out, err = lodemap("-C", shop, "context", "-", stdin="\ufeffgröße".encode(), env=ascii_only)
    assert (status, err) == (0, "")
    assert "# größe ✓" in out
    assert lodemap("-C", shop, "context", "-", stdin="größe\r\n".encode("utf-16"))[1] == out


def test_a_reader_that_leaves_ends_it_quietly(shop):
    write(shop, {"long.txt": "a line of text\n" * 50_000})
    command = [*LODEMAP, "-C", shop, "show", "long.txt"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"long.txt:1-50000\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_output_that_cannot_be_written_is_a_failure(shop):
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [*LODEMAP, "-C", shop, "outline"], stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert done.returncode == 1
    assert done.stderr.count("\n") == 1 and "No space" in done.stderr


def test_ctrl_c_ends_a_build_and_its_workers(tmp_path):
    write(tmp_path, {f"m{n}.py": f"def f{n}(): return g(1)\n" * 2000 for n in range(200)})
    with psutil.Popen([*LODEMAP, "-C", tmp_path, "index"], stderr=subprocess.PIPE) as process:
        workers = eventually(lambda: workers_of(process.pid))
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"", 130)
    eventually(lambda: all(map(has_ended, workers)))


def test_watch_reports_each_change(shop):
    with subprocess.Popen([*LODEMAP, "-C", shop, "watch", "--json"], stdout=subprocess.PIPE) as process:
        try:
            assert json.loads(process.stdout.readline())["files"] == 6
            write(shop, {"late.py": "def late(): ...\n"})
            assert json.loads(process.stdout.readline())["files"] == 7
        finally:
            process.terminate()
    assert process.returncode == 0


def test_a_lookup_loads_nothing_heavy(shop):
    lodemap("-C", shop, "index")
    command = [sys.executable, "-X", "importtime", "-m", "lodemap", "-C", shop, "symbols", "Cart"]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = set(re.findall(r"\| +(\w+)", report))
    assert "typer" in loaded
    assert not loaded & {"asyncio", "mcp", "numpy", "pydantic", "rich", "tree_sitter"}


def test_completion():
    def complete(line):
        words = {"COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
        return lodemap(env={**os.environ, "_LODEMAP_COMPLETE": "complete_bash", **words})[1].split()

    assert complete("lodemap call") == ["callers", "callees"]
    assert complete("lodemap context --max-t") == ["--max-tokens"]


@pytest.mark.parametrize(
    "arguments",
    [["symbols", "total", "-n", "3", "--path", "."], ["context", "tax", "--max-tokens", "900"], ["graph"]],
)
def test_a_valid_command_line_loads_neither_pydantic_nor_urllib(root, arguments):
    command = [sys.executable, "-X", "importtime", "-m", "lodemap", "-C", make_shop(root), *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "lodemap.facade" in done.stderr
    assert "pydantic" not in done.stderr
    assert "urllib.request" not in done.stderr


def test_the_cache_folder_may_hold_characters_that_are_special_in_a_uri(root, tmp_path):
    environment = {**os.environ, "LODEMAP_CACHE_DIR": str(tmp_path / "a b%41?c#é")}
    assert "Cart.total" in lodemap("-C", make_shop(root), "symbols", "total", env=environment)[1]
