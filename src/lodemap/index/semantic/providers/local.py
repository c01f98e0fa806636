"""An ONNX model that runs in this process."""

import functools
import os
import re
import threading
from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.errors import ConfigError, EmbedderError
from lodemap.index.semantic.providers.model_files import DEFAULT_MODEL, find_model
from lodemap.index.semantic.providers.network import POOLINGS, Network
from lodemap.index.semantic.providers.prefixes import prefixes_of
from lodemap.index.semantic.vectors.embedder import require
from lodemap.index.semantic.vectors.model import Vectors, one_line

if TYPE_CHECKING:
    from concurrent import futures

    import onnxruntime
    import tokenizers
else:
    futures = lazy.module("concurrent.futures")
    onnxruntime = lazy.module("onnxruntime")
    tokenizers = lazy.module("tokenizers")

_MAX_THREADS = 8
_BETWEEN_WORDS = re.compile(r"[ -/:-@\[-`{-~]+|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


class LocalEmbedder:
    """`model` is a folder or a name on the Hugging Face hub, with a `tokenizer.json` and an ONNX `file`.

    `pooling` is "mean", "cls", "lasttoken" or "max"; by default, what the model's own files say.
    """

    thread_safe = True

    def __init__(
        self,
        model: str | os.PathLike[str] = DEFAULT_MODEL,
        *,
        file: str = "",
        pooling: str = "",
        max_tokens: int = 128,
        query_prefix: str = "",
        passage_prefix: str = "",
        threads: int = 0,
    ) -> None:
        if pooling and pooling not in POOLINGS:
            raise ConfigError(f"pooling must be one of {', '.join(POOLINGS)}")
        # A bare name never means a folder, or a repository could plant a model under the default's name.
        if not isinstance(model, str) or os.path.isabs(model) or model.startswith((".", "~")):
            model = os.path.abspath(os.path.expanduser(model))
        self._model, self._file, self._pooling, self._max_tokens = model, file, pooling, max_tokens
        self.prefixes = prefixes_of(os.path.basename(model), query_prefix, passage_prefix)
        self._threads = threads or min(os.cpu_count() or 1, _MAX_THREADS)
        self._loading = threading.Lock()
        self._loaded: Network | None = None
        self.name = f"{os.path.basename(model)} ({max_tokens} tokens)"
        self.batch_size = 32 * self._threads

    def embed(self, texts: list[str]) -> list[Vectors]:
        embed_one = functools.partial(_embed_one, self._load(), self.prefixes.passage)
        if len(texts) <= self._threads * 2 or self._threads == 1:
            return list(map(embed_one, texts))
        with futures.ThreadPoolExecutor(self._threads) as pool:
            return list(pool.map(embed_one, texts))

    def embed_query(self, text: str) -> Vectors:
        return _embed_one(self._load(), self.prefixes.query, text)

    def _load(self) -> Network:
        with self._loading:
            self._loaded = self._loaded or self._read_model()
            return self._loaded

    def _read_model(self) -> Network:
        require("onnxruntime", "tokenizers")
        files = find_model(self._model, self._file)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        try:
            tokenizer = tokenizers.Tokenizer.from_file(files.tokenizer)
            session = onnxruntime.InferenceSession(files.network, options, ["CPUExecutionProvider"])
        except Exception as error:  # Both libraries raise plain exceptions.
            raise EmbedderError(f"cannot load the model in {files.folder}: {one_line(error)}") from error
        tokenizer.padding, tokenizer.truncation = None, tokenizers.Truncation(max_length=self._max_tokens)
        return Network(files, session, tokenizer.compile(), self._pooling)


def _embed_one(network: Network, prefix: str, text: str) -> Vectors:
    """Embed one text at a time: a quantised network scales by batch, so other texts would affect it."""
    if network.is_uncased:
        # A model trained on prose does not split `parseURL` into words, and punctuation wastes its tokens.
        text = _BETWEEN_WORDS.sub(" ", text)
    return network.embed(prefix + text)
