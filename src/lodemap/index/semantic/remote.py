"""An OpenAI-compatible embeddings endpoint: OpenAI, Ollama, Gemini, or any other."""

import functools
import os
import re
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlsplit

from lodemap.errors import ConfigError, EmbedderError
from lodemap.index.semantic.embedder import PassingError, clip, require
from lodemap.index.semantic.model import one_line
from lodemap.index.semantic.passages import MAX_TEXT_BYTES

if TYPE_CHECKING:
    import httpx2

OWN_KEY = "LODEMAP_EMBEDDER_KEY"
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_CONNECT_SECONDS = 5


class Provider(NamedTuple):
    url: str
    model: str
    key_env: str
    batch_size: int


PROVIDERS = {
    "openai": Provider("https://api.openai.com/v1", "text-embedding-3-small", "OPENAI_API_KEY", 128),
    "gemini": Provider(
        "https://generativelanguage.googleapis.com/v1beta/openai",
        "gemini-embedding-001",
        "GEMINI_API_KEY",
        100,
    ),
    "ollama": Provider("http://localhost:11434/v1", "nomic-embed-text", "", 32),
}
_PREFIXES = {"nomic-embed-text": ("search_query: ", "search_document: ")}
"""What a model was trained to find before a question, and before a passage."""


class HttpEmbedder:
    """`provider` gives the defaults. Its key goes only to its own host, unless `key_env` names that key."""

    thread_safe = True

    def __init__(
        self,
        provider: str = "openai",
        model: str = "",
        *,
        url: str = "",
        key_env: str = "",
        dimensions: int = 0,
        batch_size: int = 0,
        max_bytes: int = MAX_TEXT_BYTES,
        query_prefix: str = "",
        passage_prefix: str = "",
        timeout: int = 120,
    ) -> None:
        if provider not in PROVIDERS:
            raise ConfigError(f"the HTTP providers are {', '.join(PROVIDERS)}")
        if key_env and not re.fullmatch(r"[A-Z_][A-Z0-9_]*", key_env):
            raise ConfigError("key_env must be the name of an environment variable, not a key")
        defaults = PROVIDERS[provider]
        # Whoever has set this for OpenAI's own clients does not expect their code to go to OpenAI.
        url = url or (provider == "openai" and os.environ.get("OPENAI_BASE_URL")) or defaults.url
        self._origin, self._url = _origin_of(url), _endpoint_of(url)
        home = next((known for known in PROVIDERS.values() if _origin_of(known.url) == self._origin), None)
        self._key_env = key_env or (home and home.key_env) or OWN_KEY
        self._needs_key = self._key_env != OWN_KEY
        self._max_bytes, self._timeout = max_bytes, timeout
        self.name = model or defaults.model
        usual = _PREFIXES.get(self.name.partition(":")[0], ("", ""))
        self._query_prefix, self._passage_prefix = query_prefix or usual[0], passage_prefix or usual[1]
        self._options = {"model": self.name} | ({"dimensions": dimensions} if dimensions else {})
        self.batch_size = batch_size or (home or defaults).batch_size

    def embed(self, texts: list[str]) -> list[list[float]]:
        size, passages = self.batch_size, [self._passage_prefix + text for text in texts]
        return [
            vector for at in range(0, len(texts), size) for vector in self._request(passages[at : at + size])
        ]

    def embed_query(self, text: str) -> list[float]:
        return self._request([self._query_prefix + text])[0]

    @functools.cached_property
    def _client(self) -> httpx2.Client:
        """It follows no redirect, so neither key nor code can be led to another host."""
        import weakref

        import httpx2

        timeout = httpx2.Timeout(self._timeout, connect=_CONNECT_SECONDS)
        client = httpx2.Client(timeout=timeout, trust_env=urlsplit(self._url).hostname not in _LOOPBACK)
        weakref.finalize(self, client.close)
        return client

    def _request(self, texts: list[str]) -> list[list[float]]:
        require("httpx2")
        import httpx2

        key = self._key()
        body = self._options | {"input": [clip(text, self._max_bytes) for text in texts]}
        try:
            reply = self._client.post(
                self._url, json=body, headers={"Authorization": f"Bearer {key}"} if key else {}
            )
        except httpx2.ConnectError as error:
            raise PassingError(f"cannot reach {self._origin} ({one_line(error)}); is it running?") from None
        except httpx2.HTTPError as error:
            raise PassingError(f"{self._origin} did not answer ({type(error).__name__})", retries=2) from None
        if not reply.is_success:
            raise self._refusal(reply, key)
        try:
            # Gemini leaves out an index of 0.
            items = sorted(reply.json()["data"], key=lambda item: item.get("index") or 0)
            return [item["embedding"] for item in items]
        except ValueError, LookupError, TypeError, AttributeError:
            raise EmbedderError(f"{self._origin} did not answer with embeddings; check the url") from None

    def _key(self) -> str:
        key = os.environ.get(self._key_env, "").strip()
        if self._needs_key and not key:
            raise EmbedderError(f"set {self._key_env} to the key for {self._origin}")
        if not (key.isascii() and key.isprintable()):
            raise EmbedderError(f"{self._key_env} holds characters that no key has")
        return key

    def _refusal(self, reply: httpx2.Response, key: str) -> EmbedderError:
        status, said = reply.status_code, f"{self._origin} answered {reply.status_code}"
        if status in (401, 403):
            return EmbedderError(
                f"{said}; check the key in {self._key_env}"
            )  # The reply may quote part of it.
        if 300 <= status < 400:
            return EmbedderError(f"{said}, a redirect, which is not followed; set the url that it leads to")
        reason = _reason_in(reply)
        message = f"{said}: {one_line(reason.replace(key, '***') if key else reason)}"
        if status == 429 and "insufficient_quota" not in reply.text:
            return PassingError(message, retries=8, delay=_delay_in(reply))
        if status in (408, 409) or status >= 500:
            return PassingError(message, retries=4, delay=_delay_in(reply))
        return EmbedderError(message)


def _origin_of(url: str) -> str:
    """All of a url that messages show, since the rest may hold a secret."""
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}"
    except ValueError:
        pass
    raise ConfigError("the embedder's url must look like http://localhost:8080/v1")


def _endpoint_of(url: str) -> str:
    parts = urlsplit(url)
    path = parts.path.rstrip("/").removesuffix("/embeddings") or "/v1"
    return parts._replace(path=f"{path}/embeddings").geturl()


def _reason_in(reply: httpx2.Response) -> str:
    try:
        body: Any = reply.json()
        error = (body[0] if isinstance(body, list) else body)["error"]  # Gemini wraps it in a list.
        return str(error["message"] if isinstance(error, dict) else error)
    except ValueError, LookupError, TypeError:
        return reply.text or reply.reason_phrase


def _delay_in(reply: httpx2.Response) -> float:
    """The pause that a server asks for: in `Retry-After` or, from Gemini, in the body."""
    number = r"(\d+(?:\.\d+)?)"
    asked = re.fullmatch(number, reply.headers.get("retry-after", ""))
    asked = asked or re.search(rf'"retryDelay":\s*"{number}s"', reply.text)
    return float(asked[1]) if asked else 0
