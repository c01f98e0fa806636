"""Make a client pass the user's variables on to the server. An entry holds only their names."""

import contextlib
import re
from collections.abc import Mapping
from typing import Any

from lodemap.errors import ConfigError
from lodemap.mcp_server.environment import VARIABLES
from lodemap.workspace.config import load_settings
from lodemap.workspace.paths import user_config_file


def by_list(entry: Mapping[str, Any]) -> dict[tuple[str, ...], Any]:
    """Codex passes on a few variables of its own choice, and those in `env_vars` that are set."""
    listed = _field(entry, "env_vars", list)
    named = [item.get("name") if isinstance(item, dict) else item for item in listed]
    missing = [name for name in _names() if name not in named]
    return {("env_vars",): [*listed, *missing]} if missing else {}


def by_reference(entry: Mapping[str, Any]) -> dict[tuple[str, ...], Any]:
    """Gemini CLI drops any variable whose name or value looks secret, unless its settings refer to it."""
    given = _field(entry, "env", dict)
    missing = {name: f"${{{name}:-}}" for name in _names() if name not in given}
    return {("env", name): value for name, value in missing.items()} if given else {("env",): missing}


def _names() -> list[str]:
    """The usual variables, and the one that the user's settings name for the embedder's key."""
    key_env = ""
    with contextlib.suppress(ConfigError):  # Every query reports settings that cannot be read.
        key_env = str(load_settings(user_config_file().parent).embedder.get("key_env", ""))
    # Anything else may be a key that was pasted there by mistake.
    is_name = re.fullmatch(r"[A-Z_][A-Z0-9_]*", key_env) and key_env not in VARIABLES
    return [*VARIABLES, key_env] if is_name else list(VARIABLES)


def _field[T](entry: Mapping[str, Any], name: str, kind: type[T]) -> T:
    if not isinstance(value := entry.get(name, kind()), kind):
        raise ConfigError(f'the "{name}" of lodemap\'s entry has the wrong form; run with --remove first')
    return value
