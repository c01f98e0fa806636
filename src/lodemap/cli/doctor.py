"""Try each thing that lodemap relies on, and name the fix for what fails."""

import asyncio
import contextlib
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from lodemap import lazy
from lodemap.cli.install import files
from lodemap.cli.install.clients import LODEMAP, Client, command_of, known_clients
from lodemap.cli.install.entries import ServerList
from lodemap.errors import LodemapError
from lodemap.facade import Lodemap
from lodemap.index.storage.cache_folders import fallback_cache, is_refusal
from lodemap.index.storage.cleanup import folder_size
from lodemap.parsers import pack
from lodemap.parsers.extract import extract
from lodemap.parsers.registry import declarations, has_parser
from lodemap.workspace import platforms
from lodemap.workspace.config import load_settings
from lodemap.workspace.paths import cache_folder, private_folder

if TYPE_CHECKING:
    import mcp

    from lodemap.index.semantic import choice
else:
    mcp = lazy.module("mcp")
    choice = lazy.module("lodemap.index.semantic.choice")

HANDSHAKE_SECONDS = 30
_LOW_DISK_BYTES = 500_000_000
_MOVE_CACHE = "set LODEMAP_CACHE_DIR to a folder that you can write"
_REINSTALL = "reinstall lodemap into a new virtual environment"


@dataclass(frozen=True, slots=True)
class Finding:
    """A `warn` costs speed or an optional part; a `fail` has to be fixed."""

    check: str
    state: Literal["ok", "warn", "fail"]
    detail: str
    fix: str = ""


def examine(root: Path) -> Iterator[Finding]:
    """The findings, as they are made. One check's failure stops no other."""
    checks: list[tuple[str, Callable[[Path], Iterator[Finding]], str]] = [
        ("settings", _settings, "correct that file"),
        ("grammars", _grammars, _REINSTALL),
        ("cache", _cache, _MOVE_CACHE),
        ("index", _index_and_watcher, "fix the failures above, or run `lodemap clean`"),
        ("embedder", _embedder, "correct the [embedder] settings, or remove them"),
        ("clients", _clients, "check that your home folder can be read"),
        ("server", _handshake, f"run `{platforms.shell_line([*LODEMAP, 'serve'])}` to see the fault"),
    ]
    for name, check, fix in checks:
        try:
            yield from check(root)
        except (LodemapError, OSError) as error:
            yield Finding(name, "fail", str(error), fix)


def _settings(root: Path) -> Iterator[Finding]:
    sources = sorted(set(load_settings(root).origins.values()))
    yield Finding("settings", "ok", "from " + ", ".join(sources) if sources else "all defaults")


def _grammars(_: Path) -> Iterator[Finding]:
    loaded, absent = [], []
    for name, language in declarations().items():
        if language.is_downloaded and not has_parser(name):
            absent.append(name)
        elif language.grammar and (fault := _grammar_fault(name)):
            yield Finding("grammars", "fail", f"{name}: {fault}", _REINSTALL)
        elif language.grammar:
            loaded.append(name)
    extra = "" if pack.is_installed() else "with the `languages` extra, "
    optional = f"; {extra}`lodemap grammars --download` adds {', '.join(absent)}" if absent else ""
    yield Finding("grammars", "ok", f"{len(loaded)} languages load{optional}")


def _grammar_fault(language: str) -> str:
    try:
        extract(language, "")
    except (ImportError, LookupError, ValueError) as error:
        return str(error)
    return "" if has_parser(language) else "its grammar is not installed"


def _cache(_: Path) -> Iterator[Finding]:
    try:
        with tempfile.TemporaryFile(dir=private_folder()):
            folder = cache_folder()
    except OSError as error:
        if not is_refusal(error):
            raise
        detail = f"{cache_folder()} is read-only, so {_fallback()}, and semantic search cannot store vectors"
        yield Finding("cache", "warn", detail, _MOVE_CACHE)
        return
    used, free = folder_size(folder), shutil.disk_usage(folder).free
    detail = f"{folder} holds {used / 1e6:,.0f} MB; {free / 1e6:,.0f} MB are free"
    if free < _LOW_DISK_BYTES:
        yield Finding("cache", "warn", detail, "run `lodemap clean --all`, or move it with LODEMAP_CACHE_DIR")
    else:
        yield Finding("cache", "ok", detail)


def _fallback() -> str:
    """Say where the index is kept when the cache is read-only."""
    if folder := fallback_cache(create=True):
        with contextlib.suppress(OSError), tempfile.TemporaryFile(dir=folder):
            return f"the index is kept in {folder}"
    return "each process keeps its own index in memory"


def _index_and_watcher(root: Path) -> Iterator[Finding]:
    with Lodemap(root) as repo, repo.watch():
        status = repo.status()
    skipped = f"; `lodemap status` lists {len(status.skipped):,} left out" if status.skipped else ""
    yield Finding("index", "ok", f"{status.files:,} files, {status.symbols:,} symbols{skipped}")
    if status.polling in ("", "settings"):
        yield Finding("watching", "ok", status.freshness)
    elif status.polling == "events_failed":
        yield Finding("watching", "warn", status.freshness, "work on a local disk, or reinstall watchfiles")
    elif status.polling == "inotify_limit":
        limits = "fs.inotify.max_user_watches=524288 fs.inotify.max_user_instances=1024"
        yield Finding("watching", "warn", status.freshness, f"raise the limits: sudo sysctl {limits}")
    else:
        yield Finding("watching", "warn", status.freshness, "for quicker answers, work on a local disk")


def _embedder(root: Path) -> Iterator[Finding]:
    """Test the embedder only if the user has configured one, since the test may use the network."""
    if load_settings(root).embedder or os.environ.get("LODEMAP_EMBEDDER"):
        yield Finding("embedder", "ok", choice.check_embedder(root))
    elif find_spec("faiss"):
        yield Finding("embedder", "ok", "none is set; --semantic would use the default local model")
    else:
        yield Finding("embedder", "ok", "none is set; the `semantic` extra adds search by meaning")


def _clients(root: Path) -> Iterator[Finding]:
    """Check each client's entry without running it, since a repository's settings could name any command."""
    found = [
        finding
        for name, client in known_clients().items()
        for project in (root, None)
        for path in client.files(project)
        if (finding := _entry(name, client, project, path))
    ]
    fix = f"run `lodemap install {'|'.join(known_clients())}`"
    yield from found or [Finding("clients", "warn", "no client is set up to use lodemap", fix)]


def _entry(name: str, client: Client, root: Path | None, path: Path) -> Finding | None:
    install = f"run `lodemap install {name}{' --user' if root is None else ''}`"
    try:
        entry = ServerList(client, files.read(path)).entry
        lacks_variables = entry is not None and bool(client.forwarding(entry))
    except LodemapError as error:
        return Finding(name, "warn", str(error), f"correct the file, then {install}")
    if entry is None:
        return None
    command, expected = command_of(entry), client.server_command(root)
    if entry.get("enabled") is False or entry.get("disabled") is True:
        return Finding(name, "warn", f"{path} turns lodemap off", "turn it on in that entry")
    is_ours = command[: len(expected)] == expected
    if is_ours and lacks_variables:
        return Finding(name, "warn", f"{path} does not pass your variables on to the server", install)
    if is_ours or not command:
        return Finding(name, "ok", str(path))
    if os.path.isabs(command[0]) and not shutil.which(command[0]):
        return Finding(name, "fail", f"{path} names {command[0]!r}, which is gone", install)
    return Finding(name, "warn", f"{path} starts another installation or folder", install)


def _handshake(root: Path) -> Iterator[Finding]:
    try:
        tools, seconds = asyncio.run(asyncio.wait_for(_list_tools(root), HANDSHAKE_SECONDS))
    except Exception as error:  # The SDK raises anything from a time-out to a group of faults.
        cause: BaseException = error
        while isinstance(cause, BaseExceptionGroup):
            cause = cause.exceptions[0]
        raise LodemapError(f"no MCP handshake: {str(cause) or type(cause).__name__}") from error
    yield Finding("server", "ok", f"listed {tools} tools over MCP in {seconds:.1f} s")


async def _list_tools(root: Path) -> tuple[int, float]:
    program, *arguments = *LODEMAP, "-C", str(root), "serve"
    server = mcp.StdioServerParameters(command=program, args=arguments, env=dict(os.environ))
    started = time.perf_counter()
    with open(os.devnull, "w") as quiet:
        async with mcp.Client(mcp.stdio_client(server, quiet), mode="legacy") as client:
            return len((await client.list_tools()).tools), time.perf_counter() - started
