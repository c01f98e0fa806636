"""The environment variables that a server needs from its client, in order to act as the command line does."""

import os

VARIABLES = (
    # Where the settings and the index are.
    "LODEMAP_CONFIG",
    "LODEMAP_CACHE_DIR",
    "XDG_CONFIG_HOME",
    "XDG_CACHE_HOME",
    "GIT_CONFIG_GLOBAL",
    # Where code is sent to be embedded. A key must never arrive without the address that goes with it.
    "LODEMAP_EMBEDDER",
    "LODEMAP_EMBEDDER_URL",
    "LODEMAP_EMBEDDER_KEY",
    "OPENAI_BASE_URL",
    "OPENAI_API_KEY",
    "GEMINI_API_KEY",
    "OLLAMA_HOST",
    # Proxies and certificates for those requests.
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "ALL_PROXY",
    "NO_PROXY",
    "http_proxy",
    "https_proxy",
    "all_proxy",
    "no_proxy",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    # Where local models come from.
    "HF_HOME",
    "HF_HUB_CACHE",
    "HF_HUB_OFFLINE",
    "HF_ENDPOINT",
    "HF_TOKEN",
)


def drop_empty_variables() -> None:
    """Gemini CLI, which marks its servers with `GEMINI_CLI`, forwards an unset variable as an empty one.

    The two differ: an empty `https_proxy`, for one, switches `HTTPS_PROXY` off.
    """
    if os.environ.get("GEMINI_CLI"):
        for name in VARIABLES:
            if os.environ.get(name) == "":
                del os.environ[name]
