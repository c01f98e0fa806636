import os

import pytest


@pytest.fixture(autouse=True)
def no_chosen_embedder(monkeypatch):
    """Whatever the developer has set up, no test reaches a real provider."""
    for name in list(os.environ):
        if name.startswith(("LODEMAP_EMBEDDER", "OPENAI_", "GEMINI_", "OLLAMA_")):
            monkeypatch.delenv(name)
