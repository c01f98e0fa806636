"""Which embedder to use: the one passed, else the environment's, the user's file's, or the default."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, get_type_hints

from lodemap.errors import ConfigError
from lodemap.index.semantic.providers.local import LocalEmbedder
from lodemap.index.semantic.providers.remote import PROVIDERS, HttpEmbedder
from lodemap.index.semantic.unprefixed_vectors import matching_stored_vectors
from lodemap.index.semantic.vectors.embedder import EmbedderLike, require
from lodemap.index.semantic.vectors.model import Model
from lodemap.workspace.config import load_settings
from lodemap.workspace.paths import user_config_file

EMBEDDER_HELP = "local, openai, ollama or gemini, and optionally a model, as in ollama:all-minilm"
_OF_THE_PROVIDER = ("url", "key_env", "timeout", "threads")
"""The settings that still hold when a flag or a variable names another model of the same provider."""


def choose_embedder(root: Path, given: EmbedderLike | None) -> object:
    return matching_stored_vectors(_configured(root, given))


def _configured(root: Path, given: EmbedderLike | None) -> object:
    if given is not None and not isinstance(given, str):
        return given
    settings = {"provider": "local", **load_settings(root).embedder}
    if isinstance(model := settings.get("model"), str) and model.startswith("."):
        settings["model"] = str(user_config_file().parent / model)
    if named := given or os.environ.get("LODEMAP_EMBEDDER"):
        settings = _overridden(settings, named)
    provider = settings.pop("provider")
    if provider == "local":
        return LocalEmbedder(**_checked(settings, LocalEmbedder.__init__, provider))
    if provider not in list(PROVIDERS):
        raise ConfigError(f"there is no embedder {provider!r}; use {EMBEDDER_HELP}")
    if url := os.environ.get("LODEMAP_EMBEDDER_URL"):
        # The file's `key_env` belongs to the file's `url`, and must not be sent to another.
        settings = {key: value for key, value in settings.items() if key != "key_env"} | {"url": url}
    return HttpEmbedder(provider, **_checked(settings, HttpEmbedder.__init__, provider))


def check_embedder(root: Path, given: EmbedderLike | None = None) -> str:
    """Embed one word, and say with what. Raises an error that names the fix."""
    require("faiss")
    model = Model(choose_embedder(root, given))
    return f"{model.name or 'your own'}, {model.question('lodemap').shape[1]} dimensions"


def _overridden(settings: dict[str, Any], named: str) -> dict[str, Any]:
    provider, _, model = named.strip().partition(":")
    if provider != settings["provider"]:
        settings = {}
    elif model and model != settings.get("model"):
        settings = {key: value for key, value in settings.items() if key in _OF_THE_PROVIDER}
    return settings | {"provider": provider} | ({"model": model} if model else {})


def _checked(
    settings: Mapping[str, Any], constructor: Callable[..., None], provider: str
) -> Mapping[str, Any]:
    """Check the `[embedder]` settings against the parameters of the embedder's class."""
    kinds = {
        key: kind for key, kind in get_type_hints(constructor).items() if key not in ("provider", "return")
    }
    for key, value in settings.items():
        if key not in kinds:
            problem = f"has no setting {key!r} for {provider}; it has provider, {', '.join(kinds)}"
        elif kinds[key] is int and (type(value) is not int or value < 1):
            problem = f"{key} must be a whole number, 1 or more"
        elif kinds[key] is not int and not isinstance(value, str):
            problem = f"{key} must be a string"
        else:
            continue
        raise ConfigError(f"{user_config_file()}: [embedder] {problem}")
    return settings
