"""Search by meaning. Nothing here loads a model, faiss or an HTTP client until it is used."""

from lodemap.index.semantic.choice import EMBEDDER_HELP, check_embedder
from lodemap.index.semantic.providers.local import LocalEmbedder
from lodemap.index.semantic.providers.remote import HttpEmbedder
from lodemap.index.semantic.search import Semantic, Similarity
from lodemap.index.semantic.vectors.embedder import Embedder, EmbedderLike

__all__ = [
    "EMBEDDER_HELP",
    "Embedder",
    "EmbedderLike",
    "HttpEmbedder",
    "LocalEmbedder",
    "Semantic",
    "Similarity",
    "check_embedder",
]
