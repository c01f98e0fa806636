"""Change a file of the user's, and keep its byte order mark, line ends, mode, owner and links."""

import difflib
import os
import stat
from dataclasses import dataclass
from pathlib import Path

from lodemap.errors import ConfigError
from lodemap.workspace import platforms
from lodemap.workspace.masking import mask
from lodemap.workspace.text import read_file

MAX_SETTINGS_BYTES = 64 << 20
_BOM = "\ufeff"


@dataclass(frozen=True, slots=True)
class Original:
    """A file as it was read; one that does not exist is empty."""

    path: Path
    raw: str

    @property
    def newline(self) -> str:
        """The file's line ending. Mixed ones are left as they are."""
        return "\r\n" if self.raw.count("\r\n") == self.raw.count("\n") > 0 else "\n"

    @property
    def text(self) -> str:
        return self.raw.removeprefix(_BOM).replace(self.newline, "\n")

    def styled(self, text: str) -> bytes:
        return ((_BOM if self.raw.startswith(_BOM) else "") + text.replace("\n", self.newline)).encode()


@dataclass(frozen=True, slots=True)
class Edit:
    """The new text of a file. A file that is left with none is deleted."""

    original: Original
    text: str

    def diff(self) -> str:
        """A masked diff with no context lines, since those may hold other servers' keys."""
        name = str(self.original.path)
        before, after = self.original.text.splitlines(), self.text.splitlines()
        return mask("\n".join(difflib.unified_diff(before, after, name, name, n=0, lineterm="")))

    def apply(self) -> str:
        """Make the change, and say what it was."""
        path = self.original.path
        if read(path) != self.original:
            raise ConfigError(f"{path} was changed by another program just now; try again")
        try:
            if self.text or path.is_symlink():
                _replace(Path(os.path.realpath(path)), self.original.styled(self.text))
                return f"{'Changed' if self.original.raw else 'Wrote'} {path}"
            path.unlink()
        except OSError as error:
            raise ConfigError(f"cannot write {path}: {error.strerror}") from error
        return f"Deleted {path}, which held nothing else"


def read(path: Path) -> Original:
    try:
        raw = read_file(path, MAX_SETTINGS_BYTES, follow=True).decode()
    except FileNotFoundError:
        raw = ""
    except OSError as error:
        raise ConfigError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise ConfigError(f"{path} is not UTF-8, which clients expect; save it as UTF-8") from error
    return Original(path, raw)


def _replace(path: Path, data: bytes) -> None:
    """Replace the file atomically."""
    before = path.stat() if path.exists() else None
    if before and not os.access(path, os.W_OK):
        raise OSError(0, "it is read-only")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(6).hex()}")
    mode = 0o600 if before else 0o666
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if before:
            platforms.copy_owner(before, draft)
            draft.chmod(stat.S_IMODE(before.st_mode))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
