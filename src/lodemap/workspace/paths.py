"""Where things are: the root, paths inside it, and the user's cache and settings."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.errors import NotFoundError, RootError
from lodemap.workspace import platforms

if TYPE_CHECKING:
    import platformdirs
else:
    platformdirs = lazy.module("platformdirs")


def enclosing_work_tree(folder: Path) -> Path | None:
    return next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), None)


def find_root(named: str | os.PathLike[str] | None) -> Path:
    """Exactly the named folder; else the enclosing git work tree; else the current folder."""
    try:
        root = platforms.real_path(os.path.expanduser("." if named is None else named))
    except (OSError, ValueError) as error:
        raise RootError(f"cannot find the root folder: {error}") from error
    if named is None and (top := enclosing_work_tree(root)) and not _holds_home(top):
        root = top
    check_root(root)
    if _holds_home(root):
        raise RootError(
            f"{root} is a home folder or the top of a disk, not a project: "
            "run lodemap inside the project, or name its folder with -C ROOT"
        )
    return root


def check_root(root: Path) -> None:
    if not os.path.isdir(root):
        problem = "is not a folder" if os.path.lexists(root) else "does not exist"
        raise RootError(f"the root {root} {problem}")
    if not os.access(root, os.R_OK | os.X_OK):
        raise RootError(f"the root {root} cannot be read")


def _holds_home(folder: Path) -> bool:
    return folder == folder.parent or platforms.real_path(os.path.expanduser("~")).is_relative_to(folder)


def relative_path(root: Path, path: str | os.PathLike[str]) -> str:
    """A user's path as the index spells it: from the root, with `/`, links resolved. The root is ``""``."""
    typed = os.fspath(path)
    try:
        typed.encode()
        inside = platforms.real_path(root / typed, known=root).relative_to(root).as_posix()
    except ValueError:
        raise NotFoundError(f"{typed!r} is not a path inside the root {root}") from None
    if "\\" in inside and not os.path.lexists(root / inside):
        return relative_path(root, typed.replace("\\", "/")) if "\\" in typed else inside
    return "" if inside == "." else inside


def parent_of(path: str) -> str:
    return path.rpartition("/")[0]


def ancestors(path: str) -> Iterator[str]:
    """The folders that hold `path`, nearest first, ending with the root."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def path_and_ancestors(path: str) -> tuple[str, ...]:
    return path, *ancestors(path)


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def bounds_below(folder: str) -> tuple[str, str]:
    """The bounds between which the paths below a folder sort."""
    return (f"{folder}/", f"{folder}0") if folder else ("", "\U0010ffff")


def printable(path: str) -> str:
    """`path` on one line and harmless to a terminal: quoted and escaped, if it has to be."""
    return path if path.isprintable() else repr(path)


def cache_folder() -> Path:
    if chosen := os.environ.get("LODEMAP_CACHE_DIR"):
        return Path(os.path.realpath(os.path.expanduser(chosen)))
    return Path(os.path.realpath(platformdirs.user_cache_dir("lodemap", appauthor=False)))


def private_folder(*parts: str) -> Path:
    """A folder of the cache, made if need be, that only this user can enter."""
    folder = cache_folder()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for part in parts:
        folder /= part
        folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def config_home() -> Path:
    """The folder in which git and lodemap look for the user's settings, on every platform."""
    return Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"))


def user_config_file() -> Path:
    return Path(os.environ.get("LODEMAP_CONFIG") or config_home() / "lodemap" / "config.toml")
