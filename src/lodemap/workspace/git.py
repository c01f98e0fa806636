"""Ask git about a work tree, in such a way that the repository's own settings start no program."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lodemap import lazy
from lodemap.errors import LodemapError
from lodemap.workspace import platforms
from lodemap.workspace.paths import config_home
from lodemap.workspace.text import read_file

if TYPE_CHECKING:
    import subprocess
else:
    subprocess = lazy.module("subprocess")

TIMEOUT_SECONDS = 60
_SAFE = ("core.fsmonitor=false", f"core.hooksPath={os.devnull}", "protocol.allow=never", "safe.directory=*")
# A git hook exports these, and they would point us at another repository.
_OVERRIDES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")


class GitError(LodemapError):
    """Git is missing, or refused."""


def run_git(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    if (program := platforms.find_program("git")) is None:
        raise GitError("cannot run git: it is not on PATH")
    environment = {name: value for name, value in os.environ.items() if name not in _OVERRIDES}
    environment |= {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
    options = [word for setting in _SAFE for word in ("-c", setting)]
    command = [program, "--no-pager", *options, "-C", str(folder), *arguments]
    try:
        done = subprocess.run(
            command, input=stdin, capture_output=True, env=environment, timeout=TIMEOUT_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise GitError(f"cannot run git: {error}") from error
    if done.returncode:
        raise GitError("git: " + done.stderr.decode(errors="replace").strip().partition("\n")[0])
    return done.stdout


def _ask(folder: Path, *arguments: str) -> list[str]:
    """The NUL-separated answer."""
    return os.fsdecode(run_git(folder, *arguments)).split("\0")[:-1]


def list_tracked(folder: Path) -> list[str]:
    """Raises `GitError` if git cannot say."""
    return _ask(folder, "ls-files", "-z")


class GitConfig(NamedTuple):
    excludes_file: Path
    ignore_case: bool = False
    files: tuple[Path, ...] = ()
    is_bare: bool = False
    """Linked work trees share this setting with their repository, though they are not bare themselves."""


def default_config() -> GitConfig:
    return GitConfig(config_home() / "git" / "ignore")


def default_config_files() -> list[Path]:
    chosen = os.environ.get("GIT_CONFIG_GLOBAL")
    home = Path(os.path.expanduser("~"))
    return [Path(chosen)] if chosen else [home / ".gitconfig", config_home() / "git" / "config"]


def read_config(folder: Path) -> GitConfig:
    """Raises `GitError` if git cannot say."""
    words = _ask(folder, "config", "-z", "--show-origin", "--list")
    values = {key: value for key, _, value in (entry.partition("\n") for entry in words[1::2])}
    excludes = values.get("core.excludesfile", default_config().excludes_file)
    origins = [folder / origin[5:] for origin in dict.fromkeys(words[::2]) if origin.startswith("file:")]
    ignore_case, is_bare = (
        values.get(key, "no").lower() in ("", "1", "on", "true", "yes")
        for key in ("core.ignorecase", "core.bare")
    )
    return GitConfig(folder / os.path.expanduser(excludes), ignore_case, tuple(origins), is_bare)


def git_folders(work_tree: Path) -> tuple[Path, Path]:
    """A work tree's own git folder and the one that it shares: they differ for a linked work tree."""
    own = _follow(work_tree / ".git", "gitdir:") or work_tree / ".git"
    return own, _follow(own / "commondir", "") or own


def _follow(pointer: Path, label: str) -> Path | None:
    try:
        target = os.fsdecode(read_file(pointer, 1 << 16))
    except OSError:
        return None
    return None if "\0" in target else pointer.parent / target.removeprefix(label).strip()
