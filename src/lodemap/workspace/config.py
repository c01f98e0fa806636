"""Settings: defaults, then the user's file, then `[tool.lodemap]`, then `.lodemap.toml`."""

import functools
import os
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from lodemap import lazy
from lodemap.errors import ConfigError
from lodemap.workspace.paths import user_config_file
from lodemap.workspace.text import decode, read_file

if TYPE_CHECKING:
    import difflib

    from lodemap.workspace import toml
else:
    difflib = lazy.module("difflib")
    toml = lazy.module("lodemap.workspace.toml")

MAX_CONFIG_BYTES = 1 << 20
_CONFLICT_MARKER = r"(?:<{7,}|\|{7,}|={7,}|>{7,})(?: |$)"
_OWN_TABLE = r"(?m)^[ \t]*\[tool\.lodemap\].*(?:\n(?![ \t]*\[).*)*"
DEFAULT_PACK_BYTES = 8000
"""Editors move a longer reply into a file, and agents cut one short."""


class Settings(NamedTuple):
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    max_file_bytes: int = 10 << 20
    max_tokens: int | None = None
    watch: str = "auto"
    poll_ms: int = 500
    embedder: Mapping[str, Any] = {}
    dependency_folders: tuple[str, ...] = ()
    origins: Mapping[str, str] = {}
    """For each key that a file sets, that file."""


def _whole(low: int, high: int) -> tuple[Callable[[Any], bool], str]:
    return lambda value: type(value) is int and low <= value <= high, f"a number from {low:,} to {high:,}"


_PATTERNS = (
    lambda value: isinstance(value, tuple) and all(isinstance(item, str) for item in value),
    'a list of patterns, such as ["docs/", "*.lock"]',
)
_KEYS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "include": _PATTERNS,
    "exclude": _PATTERNS,
    "max_file_bytes": _whole(1, 32 << 20),
    "max_tokens": _whole(1, 10_000_000),
    "watch": (lambda value: value in ("auto", "poll"), '"auto" or "poll"'),
    "poll_ms": _whole(10, 3_600_000),
    "embedder": (lambda value: isinstance(value, dict), "a table"),
    "dependency_folders": (
        lambda value: _PATTERNS[0](value) and all(os.path.isabs(os.path.expanduser(item)) for item in value),
        'a list of absolute paths, such as ["~/.virtualenvs/shop"]',
    ),
}
_USERS_OWN = {"embedder": "choose an embedder", "dependency_folders": "open folders outside itself"}
"""The keys that only the user's file may set, each with what it does."""


def settings_files(root: Path) -> tuple[Path, Path, Path]:
    """The files that may hold settings, weakest first."""
    return user_config_file(), root / "pyproject.toml", root / ".lodemap.toml"


def pack_budget(root: Path, max_tokens: int | None, max_bytes: int | None) -> tuple[int | None, int | None]:
    """A pack's limits in tokens and in bytes: those of the request, else the setting, else the default."""
    max_tokens = load_settings(root).max_tokens if max_tokens is None else max_tokens
    return max_tokens, DEFAULT_PACK_BYTES if max_tokens is None and max_bytes is None else max_bytes


def load_settings(root: Path) -> Settings:
    values: dict[str, Any] = {}
    origins = {}
    users, *_ = files = settings_files(root)
    for file in files:
        for key, value in _read(file, trusted=file == users).table.items():
            if key in _USERS_OWN and file != users:
                raise ConfigError(f"{file}: a repository cannot {_USERS_OWN[key]}; set it in {users}")
            values[key] = _checked(file, key, tuple(value) if isinstance(value, list) else value)
            origins[key] = str(file)
    return Settings(**values, origins=origins)


def settings_notes(root: Path) -> list[str]:
    """A line for each settings file that is not valid TOML, and is obeyed as far as it can be."""
    users, *_ = files = settings_files(root)
    return [note for file in files if (note := _read(file, trusted=file == users).note)]


class _Reading(NamedTuple):
    table: Mapping[str, Any] = {}
    note: str = ""


def _read(file: Path, *, trusted: bool) -> _Reading:
    shared = file.name == "pyproject.toml" and not trusted
    try:
        data = read_file(file, MAX_CONFIG_BYTES, follow=trusted or file.resolve().is_relative_to(file.parent))
    except (OSError, RuntimeError) as error:
        if shared or isinstance(error, FileNotFoundError | NotADirectoryError):
            return _Reading()
        raise ConfigError(f"{file}: {getattr(error, 'strerror', error)}") from error
    if shared and b"tool.lodemap" not in data.replace(b"\0", b""):
        return _Reading()  # Other tools' settings, even broken ones, are no concern of ours.
    return _parse(data, file, shared)


@functools.lru_cache(16)
def _parse(data: bytes, file: Path, shared: bool) -> _Reading:
    first_error = None
    for text, trouble in _versions(decode(data), shared):
        try:
            table = toml.loads(text)
        except toml.TomlError as error:
            first_error = first_error or error
            continue
        note = trouble and f"{file.name} {trouble}"
        if isinstance(tools := table.get("tool"), dict) and isinstance(tools.get("lodemap"), dict):
            return _Reading(tools["lodemap"], note)
        return _Reading({} if shared else table, note)
    raise ConfigError(f"{file} is not valid TOML: {first_error}") from first_error


def _versions(text: str, shared: bool) -> Iterator[tuple[str, str]]:
    """Texts to try parsing, each with a warning: as is, without merge conflicts, then our table alone."""
    yield text, ""
    if (ours := _before_merge(text)) != text:
        trouble = "has conflict markers, so the settings from before the merge hold"
        yield ours, trouble
    else:
        trouble = "is not valid TOML outside [tool.lodemap], whose settings hold"
    if shared and (found := re.search(_OWN_TABLE, ours)):
        yield found[0], trouble


def _before_merge(text: str) -> str:
    """The first side of each conflict, which git takes from the files as they were checked out."""
    kept, is_ours = [], True
    for line in text.split("\n"):
        if re.match(_CONFLICT_MARKER, line):
            is_ours = line[0] in "<>"
        elif is_ours:
            kept.append(line)
    return "\n".join(kept)


def _checked(file: Path, key: str, value: Any) -> Any:
    if key not in _KEYS:
        near = difflib.get_close_matches(key, _KEYS, 1)
        advice = f"did you mean {near[0]!r}?" if near else f"the settings are {', '.join(_KEYS)}"
        raise ConfigError(f"{file}: unknown setting {key!r}; {advice}")
    is_valid, expected = _KEYS[key]
    if not is_valid(value):
        raise ConfigError(f"{file}: {key} must be {expected}")
    return value
