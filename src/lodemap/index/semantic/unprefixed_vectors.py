"""Keep using vectors that were stored before lodemap knew their model's passage prefix."""

import copy
import dataclasses

from lodemap.index.base.progress import JobControl
from lodemap.index.semantic.providers.local import LocalEmbedder
from lodemap.index.semantic.providers.remote import HttpEmbedder
from lodemap.index.semantic.vectors.identity import identify
from lodemap.index.semantic.vectors.model import Model, retrying
from lodemap.index.semantic.vectors.vector_store import VectorStore, key_of
from lodemap.workspace.paths import cache_folder

_PATIENCE_SECONDS = 2.0


def matching_stored_vectors(embedder: object) -> object:
    """The embedder, or a copy that leaves passages bare if only such vectors are stored for its model."""
    if not isinstance(embedder, HttpEmbedder | LocalEmbedder) or not embedder.prefixes.may_be_stored_bare:
        return embedder
    stem = key_of(embedder.name).hex()[:12]
    vector_stores = [file.parent.name for file in (cache_folder() / "embeddings").glob(f"{stem}-*/data.db")]
    if not vector_stores or _owns_any(embedder, vector_stores):
        return embedder
    bare = copy.copy(embedder)
    bare.prefixes = dataclasses.replace(embedder.prefixes, passage="")
    return bare if _owns_any(bare, vector_stores) else embedder


def _owns_any(embedder: object, vector_stores: list[str]) -> bool:
    job = JobControl()
    identity = retrying(lambda: identify(Model(embedder)), _PATIENCE_SECONDS, job)
    return any(VectorStore(name, identity, job).is_ours for name in vector_stores)
