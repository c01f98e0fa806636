"""An OpenAI-compatible embeddings endpoint: OpenAI, Ollama, Gemini, or any other."""

import contextlib
import functools
import ipaddress
import os
import re
import weakref
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlsplit

from lodemap import lazy
from lodemap.errors import ConfigError, EmbedderError
from lodemap.index.semantic.providers.prefixes import prefixes_of
from lodemap.index.semantic.vectors.embedder import RefusedError, TransientError, clip, require
from lodemap.index.semantic.vectors.model import one_line
from lodemap.index.semantic.vectors.passages import MAX_TEXT_BYTES

if TYPE_CHECKING:
    import httpx2
else:
    httpx2 = lazy.module("httpx2")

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
_OLLAMA_PORT = 11434
# Ollama and llama.cpp answer a text that is too long with 500 in some releases.
_TOO_LONG = re.compile(r"context length|too large to process")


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
        url = url or _url_in_environment(provider) or defaults.url
        self._origin, self._url = _origin_of(url), _endpoint_of(url)
        home = next((known for known in PROVIDERS.values() if _origin_of(known.url) == self._origin), None)
        self._key_env = key_env or (home and home.key_env) or OWN_KEY
        self._needs_key = self._key_env != OWN_KEY
        self._max_bytes, self._timeout = max_bytes, timeout
        self.name = model or defaults.model
        self.prefixes = prefixes_of(self.name, query_prefix, passage_prefix)
        self._options = {"model": self.name} | ({"dimensions": dimensions} if dimensions else {})
        self.batch_size = batch_size or (home or defaults).batch_size

    def embed(self, texts: list[str]) -> list[list[float]]:
        size, passages = self.batch_size, [self.prefixes.passage + text for text in texts]
        return [
            vector for at in range(0, len(texts), size) for vector in self._request(passages[at : at + size])
        ]

    def embed_query(self, text: str) -> list[float]:
        return self._request([self.prefixes.query + text])[0]

    def __getstate__(self) -> dict[str, Any]:
        """A copy opens connections of its own, since these close when this embedder is collected."""
        return {name: value for name, value in vars(self).items() if name != "_client"}

    @functools.cached_property
    def _client(self) -> httpx2.Client:
        """The HTTP client. It follows no redirects, so neither the key nor code can reach another host."""
        timeout = httpx2.Timeout(self._timeout, connect=_CONNECT_SECONDS)
        client = httpx2.Client(timeout=timeout, trust_env=urlsplit(self._url).hostname not in _LOOPBACK)
        weakref.finalize(self, client.close)
        return client

    def _request(self, texts: list[str]) -> list[list[float]]:
        require("httpx2")
        key = self._key()
        body = self._options | {"input": [clip(text, self._max_bytes) for text in texts]}
        try:
            reply = self._client.post(
                self._url, json=body, headers={"Authorization": f"Bearer {key}"} if key else {}
            )
        except httpx2.ConnectError as error:
            raise TransientError(f"cannot reach {self._origin} ({one_line(error)}); is it running?") from None
        except httpx2.HTTPError as error:
            raise TransientError(
                f"{self._origin} did not answer ({type(error).__name__})", retries=2
            ) from None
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
            return TransientError(message, retries=8, delay=_delay_in(reply))
        if status in (400, 413, 422) or (status == 500 and _TOO_LONG.search(reason)):
            return RefusedError(message)
        if status in (408, 409) or status >= 500:
            return TransientError(message, retries=4, delay=_delay_in(reply))
        return EmbedderError(message)


def _url_in_environment(provider: str) -> str:
    """The URL set for the provider's own clients, so that code goes only where the user expects."""
    if provider == "openai":
        return os.environ.get("OPENAI_BASE_URL", "")
    host = os.environ.get("OLLAMA_HOST", "").strip("\"' \t\r\n")
    return _ollama_url(host) if provider == "ollama" and host else ""


def _ollama_url(host: str) -> str:
    """As Ollama reads `OLLAMA_HOST`: the port is 11434 only if neither a port nor a scheme is given."""
    has_scheme = "://" in host
    with contextlib.suppress(ValueError):
        host = f"[{ipaddress.IPv6Address(host)}]"
    try:
        parts = urlsplit(host if has_scheme else f"http://{host}")
        port = parts.port if has_scheme or parts.port is not None else _OLLAMA_PORT
    except ValueError:
        raise ConfigError("OLLAMA_HOST must look like localhost:11434 or https://example.com") from None
    # The variable also tells the server where to listen, and "everywhere" includes this machine.
    name = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(
        parts.hostname or "", parts.hostname or ""
    )
    user, at, _ = parts.netloc.rpartition("@")
    address = user + at + (f"[{name}]" if ":" in name else name) + ("" if port is None else f":{port}")
    return f"{parts.scheme}://{address}{parts.path.rstrip('/').removesuffix('/v1')}/v1"


def _origin_of(url: str) -> str:
    """The scheme, host and port. Messages show only these, since the rest of a URL may hold a secret."""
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
