"""Find a local model's files: in a folder, or on the Hugging Face hub."""

import contextlib
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lodemap import lazy
from lodemap.errors import EmbedderError
from lodemap.index.semantic.vectors.embedder import require
from lodemap.index.semantic.vectors.model import one_line
from lodemap.index.semantic.vectors.vector_store import key_of
from lodemap.workspace.paths import private_folder

if TYPE_CHECKING:
    import huggingface_hub as hub
else:
    hub = lazy.module("huggingface_hub")

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_REVISIONS = {DEFAULT_MODEL: "751bff37182d3f1213fa05d7196b954e230abad9"}
_NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_TOKENIZER, _POOLING = "tokenizer.json", "1_Pooling/config.json"
# A mean that is scaled by the text's length has the same direction as the plain one.
_MODES = {"cls_token": "cls", "max_tokens": "max", "mean_tokens": "mean", "mean_sqrt_len_tokens": "mean"}


class ModelFiles(NamedTuple):
    folder: Path
    network: str
    tokenizer: str
    pooling: str


def find_model(model: str, file: str) -> ModelFiles:
    """`model` is an absolute path, or a name on the hub."""
    networks = (file,) if file else _NETWORKS
    folder = Path(model) if os.path.isabs(model) else _from_hub(model, networks)
    if not (network := _network_in(folder, networks)):
        raise EmbedderError(f"{folder} must hold {_TOKENIZER} and one of: {', '.join(networks)}")
    return ModelFiles(folder, str(folder / network), str(folder / _TOKENIZER), _pooling_in(folder))


def _network_among(exists: Callable[[str], bool], networks: tuple[str, ...]) -> str | None:
    return next(filter(exists, networks), None) if exists(_TOKENIZER) else None


def _network_in(folder: Path, networks: tuple[str, ...]) -> str | None:
    return _network_among(lambda name: os.path.isfile(folder / name), networks)


def _pooling_in(folder: Path) -> str:
    """What the model's settings for sentence-transformers say, in their new form or their old one."""
    if not (folder / _POOLING).is_file():
        return ""
    try:
        settings = json.loads((folder / _POOLING).read_bytes())
        flags = [key for key, is_on in settings.items() if key.startswith("pooling_mode_") and is_on]
        modes = settings.get("pooling_mode") or [flag.removeprefix("pooling_mode_") for flag in flags]
        return "+".join(_MODES.get(mode, mode) for mode in ([modes] if isinstance(modes, str) else modes))
    except (OSError, ValueError, AttributeError, TypeError) as error:
        raise EmbedderError(f"cannot read {folder / _POOLING}: {one_line(error)}") from error


def _from_hub(model: str, networks: tuple[str, ...]) -> Path:
    """The model's folder. It is cached, since the hub's client is slower to import than the model to load."""
    pointer = private_folder("models") / key_of(ascii((model, networks, _REVISIONS.get(model)))).hex()
    with contextlib.suppress(OSError, ValueError):
        if (folder := Path(os.fsdecode(pointer.read_bytes()))).is_absolute() and _network_in(
            folder, networks
        ):
            return folder
    require("huggingface_hub")
    try:
        folder = _download(model, networks)
    except EmbedderError:
        raise
    except Exception as error:  # The client raises its own errors, those of its HTTP library, and OSError.
        raise EmbedderError(
            f"cannot get {model} from the Hugging Face hub ({one_line(error)}); "
            "check the name and the network, or name a folder, as in LODEMAP_EMBEDDER=local:./model"
        ) from error
    pointer.write_bytes(os.fsencode(folder))
    return folder


def _download(model: str, networks: tuple[str, ...]) -> Path:
    revision = _REVISIONS.get(model)
    cached = hub.try_to_load_from_cache(model, _TOKENIZER, revision=revision)
    if isinstance(cached, str) and _network_in(Path(cached).parent, networks):
        return Path(cached).parent
    listing = hub.model_info(model, revision=revision)
    names = {sibling.rfilename for sibling in listing.siblings or ()}
    if not (network := _network_among(names.__contains__, networks)):
        raise EmbedderError(f"{model} has no {_TOKENIZER} or none of {', '.join(networks)}; set `file`")
    # The tokenizer comes last, so that a folder which has it is complete.
    for name in filter(names.__contains__, (f"{network}_data", network, _POOLING, _TOKENIZER)):
        path = hub.hf_hub_download(model, name, revision=listing.sha)
    return Path(path).parent
