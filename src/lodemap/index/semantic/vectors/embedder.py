"""The embedder protocol, its errors, and limits on the length of a text."""

import importlib
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Protocol

from lodemap import lazy
from lodemap.errors import EmbedderError

if TYPE_CHECKING:
    import numpy.typing as npt
else:
    npt = lazy.module("numpy.typing")

_SHORTEST_BYTES = 64


class Embedder(Protocol):
    """Anything that turns texts into vectors. It may also have:

    - `embed_query(text)`, for a model that treats a question unlike a passage;
    - `name`, which keeps its vectors apart from those of any embedder with another name;
    - `batch_size`, the most texts that one call takes;
    - `thread_safe = True`, to let a question be embedded while a batch is.
    """

    def embed(self, texts: list[str], /) -> npt.ArrayLike:
        """One vector for each text, in order, all of one length."""


type EmbedderLike = Embedder | Callable[[list[str]], npt.ArrayLike] | str
"""An embedder, a function that does as `Embedder.embed` does, or a name such as `ollama:all-minilm`."""


class TransientError(EmbedderError):
    """A transient failure, to be retried up to `retries` times. `delay` is the server's requested pause."""

    def __init__(self, message: str, retries: int = 1, delay: float = 0) -> None:
        super().__init__(message)
        self.retries, self.delay = retries, delay


class RefusedError(EmbedderError):
    """A refusal that may be due to one of the texts, such as one that is too long for the model."""


def require(*modules: str) -> None:
    for module in modules:
        try:
            importlib.import_module(module)
        except ImportError as error:
            advice = "add the semantic extra, in the checkout: uv tool install --python 3.14 '.[semantic]'"
            raise EmbedderError(f"cannot import {module}; {advice}") from error


def clip(text: str, max_bytes: int) -> str:
    """Cut a text to a number of bytes. That also bounds its tokens, under any tokenizer."""
    return text[:max_bytes].encode(errors="replace")[:max_bytes].decode(errors="ignore")


def ever_shorter(text: str) -> Iterator[str]:
    """The first half of a text, then the first quarter, and so on while enough is left to mean something."""
    while (size := len(text.encode(errors="replace")) // 2) >= _SHORTEST_BYTES:
        yield (text := clip(text, size))
