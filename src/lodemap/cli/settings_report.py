"""The settings in force, each with its source."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from lodemap.workspace.config import load_settings
from lodemap.workspace.masking import MASK, mask
from lodemap.workspace.paths import cache_folder

_EMBEDDER_VARIABLES = {
    "embedder": "LODEMAP_EMBEDDER",
    "embedder.url": "LODEMAP_EMBEDDER_URL",
    "embedder.key": "LODEMAP_EMBEDDER_KEY",
}


@dataclass(frozen=True, slots=True)
class Setting:
    value: object
    source: str
    """A file, an environment variable, or `default`."""


def settings_in_force(root: Path) -> dict[str, Setting]:
    values = load_settings(root)._asdict()
    origins, embedder = values.pop("origins"), values.pop("embedder")
    settings = {key: Setting(value, origins.get(key, "default")) for key, value in values.items()}
    for key, value in embedder.items():
        settings[f"embedder.{key}"] = Setting(_without_secrets(key, value), origins["embedder"])
    for key, variable in _EMBEDDER_VARIABLES.items():
        if value := os.environ.get(variable):
            settings[key] = Setting(_without_secrets(key, value), variable)
    moved = os.environ.get("LODEMAP_CACHE_DIR")
    return settings | {"cache": Setting(str(cache_folder()), "LODEMAP_CACHE_DIR" if moved else "default")}


def _without_secrets(key: str, value: object) -> object:
    """Mask secrets, including any in a URL's user name, password or query."""
    if key.endswith(("key", "token")):
        return MASK
    if isinstance(value, int | float):
        return value
    return mask(re.sub(r"(?<=://)[^/]*(?=@)|(?<=\?).+", MASK, str(value)))
