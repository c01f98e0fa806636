"""Keep using vectors that were stored before lodemap knew their model's passage prefix."""

import copy
import dataclasses

from lodemap.index.oversight import Oversight
from lodemap.index.semantic.identity import identify
from lodemap.index.semantic.local import LocalEmbedder
from lodemap.index.semantic.model import Model, retrying
from lodemap.index.semantic.remote import HttpEmbedder
from lodemap.index.semantic.vault import Vault, key_of
from lodemap.workspace.places import cache_folder

_PATIENCE_SECONDS = 2.0


def matching_stored_vectors(embedder: object) -> object:
    """The embedder, or a copy that leaves passages bare if only such vectors are stored for its model."""
    if not isinstance(embedder, HttpEmbedder | LocalEmbedder) or not embedder.prefixes.may_be_stored_bare:
        return embedder
    stem = key_of(embedder.name).hex()[:12]
    vaults = [file.parent.name for file in (cache_folder() / "embeddings").glob(f"{stem}-*/data.db")]
    if not vaults or _owns_any(embedder, vaults):
        return embedder
    bare = copy.copy(embedder)
    bare.prefixes = dataclasses.replace(embedder.prefixes, passage="")
    return bare if _owns_any(bare, vaults) else embedder


def _owns_any(embedder: object, vaults: list[str]) -> bool:
    job = Oversight()
    identity = retrying(lambda: identify(Model(embedder)), _PATIENCE_SECONDS, job)
    return any(Vault(name, identity, job).is_ours for name in vaults)
