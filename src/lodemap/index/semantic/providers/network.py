"""Run an ONNX network on one text: feed the inputs that it declares, and pool its states into one vector."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from lodemap.errors import EmbedderError
from lodemap.index.semantic.providers.model_files import ModelFiles
from lodemap.index.semantic.vectors.model import Vectors

# The names are those of sentence-transformers.
POOLINGS: dict[str, Callable[[Vectors], Vectors]] = {
    "mean": lambda states: states.mean(axis=0),
    "cls": lambda states: states[0],
    "lasttoken": lambda states: states[-1],
    "max": lambda states: states.max(axis=0),
}
_INPUTS: dict[str, Callable[[Any], Any]] = {
    "input_ids": lambda ids: ids,
    "attention_mask": np.ones_like,
    "token_type_ids": np.zeros_like,
    "position_ids": lambda ids: np.arange(ids.size).reshape(ids.shape),
    "offsets": lambda _: np.zeros(1),
}


class Network:
    """`pooling` is the user's choice, if any. A network that would be misread is refused, with the cause."""

    def __init__(self, files: ModelFiles, session: Any, tokenizer: Any, pooling: str) -> None:
        self._session, self._tokenizer, self._folder = session, tokenizer, files.folder
        self._inputs = {
            wanted.name: np.int32 if wanted.type == "tensor(int32)" else np.int64
            for wanted in session.get_inputs()
        }
        if unknown := [name for name in self._inputs if name not in _INPUTS]:
            raise EmbedderError(
                f"the model in {files.folder} needs the input {unknown[0]!r}, and lodemap can give only "
                f"{', '.join(_INPUTS)}; set `file` to another export, or serve the model with Ollama"
            )
        outputs = [output.name for output in session.get_outputs()]
        self._output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]
        # Decoders take positions, and the mean of their states is seldom what they were trained to give.
        self._pooling = pooling or files.pooling or ("" if "position_ids" in self._inputs else "mean")
        # Model2Vec's static models average a flat list of tokens, which `offsets` splits into texts.
        self._is_static = "offsets" in self._inputs
        self._unknown_id = _unknown_id(files.tokenizer) if self._is_static else None
        self.is_uncased: bool = tokenizer.encode("A").ids == tokenizer.encode("a").ids

    def embed(self, text: str) -> Vectors:
        if not self._is_static:
            return self._run(np.array([self._tokenizer.encode(text).ids]))
        ids = self._tokenizer.encode(text, add_special_tokens=False).ids
        known = [token for token in ids if token != self._unknown_id]
        return self._run(np.array(known)) if known else np.zeros_like(self._run(np.zeros(1)))

    def _run(self, ids: Any) -> Vectors:
        feed = {name: _INPUTS[name](ids).astype(kind) for name, kind in self._inputs.items()}
        states: Vectors = self._session.run([self._output], feed)[0][0]
        if states.ndim == 1:
            return states
        if self._pooling not in POOLINGS:
            asked = f"asks for the pooling {self._pooling!r}" if self._pooling else "names no pooling"
            raise EmbedderError(
                f"the model in {self._folder} {asked}; set `pooling` to one of {', '.join(POOLINGS)}"
            )
        return POOLINGS[self._pooling](states)


def _unknown_id(tokenizer_file: str) -> int | None:
    """A Unigram vocabulary names the unknown token by its id, and the others by its text."""
    model = json.loads(Path(tokenizer_file).read_bytes())["model"]
    found: int | None = model["unk_id"] if "unk_id" in model else model["vocab"].get(model.get("unk_token"))
    return found
