"""Everything that lodemap does differently on Linux, macOS and Windows.

No other module tests which system it runs on. `bench/windows.py` runs the Windows branches under wine.
"""

import contextlib
import errno
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lodemap import lazy

if TYPE_CHECKING:
    import faulthandler
    import shlex
    import signal
    import unicodedata
    from urllib import request
else:
    faulthandler = lazy.module("faulthandler")
    request = lazy.module("urllib.request")
    shlex = lazy.module("shlex")
    signal = lazy.module("signal")
    unicodedata = lazy.module("unicodedata")

if sys.platform == "win32":
    import _winapi
    import msvcrt

HAS_INOTIFY = sys.platform == "linux"

# The arguments of CreateFileW that `_winapi` has no names for.
_FILE_READ_ATTRIBUTES = 0x80
_FILE_SHARE_ALL = 0x7
_FILE_FLAG_OPEN_REPARSE_POINT = 0x00200000
_FILE_FLAG_BACKUP_SEMANTICS = 0x02000000  # Without this, a folder cannot be opened.


# Files and folders.

if sys.platform == "win32":

    def open_for_reading(path: str | Path, *, follow: bool) -> int:
        """Return a descriptor that, unlike one from `os.open`, lets an editor rename or delete the file."""
        if not follow and os.path.islink(path):
            raise OSError(errno.ELOOP, "it is a symbolic link", path)
        return _open_shared(path, _winapi.GENERIC_READ, 0)

    def stat(path: str | Path, *, follow_symlinks: bool = True) -> os.stat_result:
        """Like `os.stat`, but `st_ctime` is the time of the last change, as on other systems.

        Python gives the time of creation for a path, and NTFS's change time only for an open file.
        """
        flags = _FILE_FLAG_BACKUP_SEMANTICS | (0 if follow_symlinks else _FILE_FLAG_OPEN_REPARSE_POINT)
        try:
            descriptor = _open_shared(path, _FILE_READ_ATTRIBUTES, flags)
        except PermissionError:
            return os.stat(path, follow_symlinks=follow_symlinks)  # This can ask the parent folder instead.
        try:
            return os.fstat(descriptor)
        finally:
            os.close(descriptor)

    def _open_shared(path: str | Path, access: int, flags: int) -> int:
        handle = _winapi.CreateFile(
            os.fspath(path), access, _FILE_SHARE_ALL, 0, _winapi.OPEN_EXISTING, flags, 0
        )
        return msvcrt.open_osfhandle(handle, os.O_RDONLY | os.O_NOINHERIT)

else:

    def open_for_reading(path: str | Path, *, follow: bool) -> int:
        """Return a descriptor. Opening a FIFO does not block."""
        return os.open(path, os.O_RDONLY | os.O_NONBLOCK | (0 if follow else os.O_NOFOLLOW))

    stat = os.stat


def is_link(item: os.DirEntry[str] | Path) -> bool:
    """Whether it is a symbolic link or a Windows junction, which otherwise passes for a plain folder."""
    return item.is_symlink() or item.is_junction()


def is_in_use(error: OSError) -> bool:
    """Whether renaming a folder may have failed because a file in it is open, which only Windows minds."""
    return getattr(error, "winerror", None) in (5, 32)  # ERROR_ACCESS_DENIED and ERROR_SHARING_VIOLATION.


def real_path(path: str | Path, known: Path | None = None) -> Path:
    """Resolve links, and spell each name as the disk does. The folder `known` is spelt so already.

    macOS opens `SRC` for `src`, and either form of an accented letter, but `realpath` keeps what was typed.
    """
    resolved = Path(os.path.realpath(path))
    spelt = known if known and resolved.is_relative_to(known) else Path(resolved.anchor)
    for name in resolved.parts[len(spelt.parts) :]:
        spelt /= _name_on_disk(spelt, name)
    return spelt


def ignores_case(folder: Path) -> bool:
    """Whether names in this folder match in any case. That depends on the volume, not on the system."""
    try:
        names = os.listdir(folder)
    except OSError:
        return False
    probes = {name.swapcase() for name in names if name.isascii()}.difference(names)
    return bool(probes) and os.path.lexists(folder / min(probes))


def _name_on_disk(folder: Path, name: str) -> str:
    # If the name is unknown in the opposite case, then case matters here, and no listing is needed.
    probe = name.swapcase() if name.isascii() else name
    if os.path.lexists(folder / probe) and os.path.lexists(folder / name):
        with contextlib.suppress(OSError):
            if name not in (names := os.listdir(folder)):
                return next((other for other in names if _caseless(other) == _caseless(name)), name)
    return name


def _caseless(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()


def with_slashes(pattern: str) -> str:
    """In a pattern typed on Windows, a backslash separates folders. Elsewhere it escapes a wildcard."""
    return pattern.replace("\\", "/") if sys.platform == "win32" else pattern


def path_from_uri(uri_path: str) -> str:
    """Convert the path of a `file:` URI."""
    # VS Code escapes the colon of a drive, and `url2pathname` looks for a drive before it unescapes.
    return request.url2pathname(re.sub(r"(?i)^(/[a-z])%3A", r"\1:", uri_path))


# Users and owners.


def user_id() -> int:
    """Windows has no numeric ids, and needs none in a name: each user has a temporary folder."""
    return 0 if sys.platform == "win32" else os.getuid()


def is_private(info: os.stat_result) -> bool:
    """Whether only this user can enter a folder among the temporary files."""
    return sys.platform == "win32" or (info.st_uid == user_id() and not info.st_mode & 0o077)


def copy_owner(original: os.stat_result, path: Path) -> None:
    """Give a file the owner of the one that it replaces. Only root may, and Windows has no such call."""
    if sys.platform != "win32":
        with contextlib.suppress(PermissionError):
            os.chown(path, original.st_uid, original.st_gid)


# Processes.


def find_program(name: str) -> str | None:
    """Search the absolute folders of `PATH`, so that a program in the current folder is never run.

    Given a bare name, Windows looks in the current folder first, and so does `shutil.which` there.
    """
    file = f"{name}.exe" if sys.platform == "win32" else name
    folders = (folder.strip('"') for folder in os.get_exec_path())  # Windows allows quotes around each.
    candidates = (os.path.join(folder, file) for folder in folders if os.path.isabs(folder))
    return next((path for path in candidates if os.path.isfile(path) and os.access(path, os.X_OK)), None)


def ignoring_ctrl_c() -> dict[str, Any]:
    """Return the options of `Popen` that keep the terminal's Ctrl-C from reaching the child."""
    if sys.platform == "win32":
        return {"creationflags": _winapi.CREATE_NEW_PROCESS_GROUP | _winapi.CREATE_NO_WINDOW}
    return {"start_new_session": True}


def exit_after(seconds: float) -> None:
    """End this process after so many seconds, even inside native code. Zero cancels the timer.

    It counts processor time, so that a busy machine is not taken for a hang. Windows counts elapsed time.
    """
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)
    elif seconds:
        faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()


def timeout_status() -> int:
    """Return the exit status of a process that `exit_after` has ended."""
    if sys.platform == "win32":
        return 1
    return -signal.SIGPROF


# Shells.


def shell_line(words: Sequence[str]) -> str:
    """Quote a command for this system's shells. On Windows those are cmd, PowerShell and Git Bash."""
    if sys.platform != "win32":
        return shlex.join(words)
    return " ".join(_windows_word(word.replace("\\", "/")) for word in words)


def needs_call_operator(line: str) -> bool:
    """PowerShell takes a line that starts with a quote for a string, unless `&` comes before it."""
    return sys.platform == "win32" and line.startswith(("'", '"'))


def _windows_word(word: str) -> str:
    if re.fullmatch(r"[\w./:-]+", word):
        return word
    # Between double quotes, PowerShell and Git Bash would expand these characters.
    return f"'{word}'" if re.search(r"[$`]", word) else f'"{word}"'
