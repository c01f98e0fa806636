"""The learned model: for each stage of ranking, a small neural network over that stage's signals."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any, Self

import numpy as np

from lodemap.context_builder.model.vocabulary import Vocabulary

STAGES = ("files", "chunks", "leaders")
DATA_FILE = os.path.join(os.path.dirname(__file__), "model.npz")
_LIMIT = 5
"""A signal counts for at most this many standard deviations, so that an odd tree gets no wild score."""
_STEPS = 8

type Array = Any
type Layers = Sequence[tuple[Array, Array]]


@dataclass(frozen=True)
class Network:
    signals: Sequence[str]
    mean: Array
    deviation: Array
    layers: Layers
    """The weights and biases of each. All but the last are followed by a rectifier."""

    def score(self, values: Mapping[str, Array], rows: int) -> Array:
        """The log of each candidate's odds, up to a constant."""
        return forward(self.layers, self.standardised(matrix(values, self.signals, rows).T))

    def contributions(self, values: Mapping[str, Array], rows: int, row: int) -> dict[str, float]:
        """What each signal adds to a row's score, on the way from the average candidate to that row.

        These are integrated gradients, taken as differences.
        """
        inputs = self.standardised(matrix(values, self.signals, rows).T)
        step = (inputs[row] - inputs.mean(axis=0)) / _STEPS
        points = inputs[row] - np.arange(_STEPS, dtype=np.float32)[:, None] * step
        gains = forward(self.layers, points)[:, None] - forward(self.layers, points[:, None] - np.diag(step))
        return dict(zip(self.signals, gains.sum(axis=0).tolist(), strict=True))

    def standardised(self, inputs: Array) -> Array:
        return np.clip((inputs - self.mean) / self.deviation, -_LIMIT, _LIMIT)


@dataclass(frozen=True)
class Model:
    vocabulary: Vocabulary
    files: Network
    chunks: Network
    leaders: Network

    @classmethod
    def load(cls, path: str) -> Self:
        with np.load(path) as data:
            header = json.loads(data["header"].tobytes())
            networks = []
            for stage in STAGES:
                arrays = [data[name].astype(np.float32) for name in data if name.startswith(stage)]
                networks.append(
                    Network(
                        header[stage],
                        arrays[0],
                        arrays[1],
                        list(zip(arrays[2::2], arrays[3::2], strict=True)),
                    )
                )
        return cls(Vocabulary(**header["vocabulary"]), *networks)

    def save(self, path: str) -> None:
        """One NumPy archive: a JSON header with the vocabulary and the signals' names, and the arrays."""
        header: dict[str, Any] = {"vocabulary": asdict(self.vocabulary)}
        arrays: dict[str, Any] = {}
        for stage in STAGES:
            network: Network = getattr(self, stage)
            header[stage] = list(network.signals)
            own = [network.mean, network.deviation, *(array for layer in network.layers for array in layer)]
            arrays |= {f"{stage}{number}": np.asarray(array, np.float16) for number, array in enumerate(own)}
        text = json.dumps(header, separators=(",", ":"))
        np.savez_compressed(path, header=np.frombuffer(text.encode(), np.uint8), **arrays)


@cache
def shipped_model() -> Model:
    return Model.load(DATA_FILE)


def forward(layers: Layers, inputs: Array) -> Array:
    """The fit calls this too, on JAX's arrays."""
    for weights, biases in layers[:-1]:
        inputs = (inputs @ weights + biases).clip(0)
    return (inputs @ layers[-1][0] + layers[-1][1])[..., 0]


def matrix(values: Mapping[str, Array], names: Sequence[str], rows: int) -> Array:
    """A row for each signal, and a column for each candidate."""
    columns = np.empty((len(names), rows), np.float32)
    for column, name in zip(columns, names, strict=True):
        column[:] = values[name]
    return columns
