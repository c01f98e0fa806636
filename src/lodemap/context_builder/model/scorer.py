"""The learned model: for each stage of ranking, a small neural network over that stage's signals."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np

from lodemap.context_builder.model.vocabulary import Vocabulary

DATA_FILE = os.path.join(os.path.dirname(__file__), "model.npz")
LIMIT = 5
"""A signal counts for at most this many standard deviations, so that an odd tree gets no wild score."""
SUM_MARK = "#"
"""Between the name that a stage's learned sums share, and the number of each."""
_STAGES, _TERM_STAGES = ("files", "chunks", "leaders"), ("file_terms", "chunk_terms")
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

    def outputs(self, values: Mapping[str, Array], rows: int) -> Array:
        return forward(self.layers, self.standardised(matrix(values, self.signals, rows).T))

    def score(self, values: Mapping[str, Array], rows: int) -> Array:
        """The log of each candidate's odds, up to a constant."""
        return self.outputs(values, rows)[:, 0]

    def contributions(self, values: Mapping[str, Array], rows: int, row: int) -> dict[str, float]:
        """What each signal adds to a row's score, on the way from the average candidate to that row.

        These are integrated gradients, taken as differences.
        """
        inputs = self.standardised(matrix(values, self.signals, rows).T)
        step = (inputs[row] - inputs.mean(axis=0)) / _STEPS
        points = inputs[row, None] - np.arange(_STEPS, dtype=np.float32)[:, None, None] * step
        gains = forward(self.layers, points) - forward(self.layers, points - np.diag(step))
        return dict(zip(self.signals, gains.sum(axis=(0, 2)).tolist(), strict=True))

    def standardised(self, inputs: Array) -> Array:
        return np.clip((inputs - self.mean) / self.deviation, -LIMIT, LIMIT)


class Matches(NamedTuple):
    """How some terms match the candidates."""

    traits: Mapping[str, Array]
    """For each trait, its value for each term."""
    tables: Mapping[str, Array]
    """For each kind of match, a row for each candidate and a column for each term."""


@dataclass(frozen=True)
class TermWeights:
    """Signals that are sums over the terms, as BM25 is, but with weights that are learned."""

    network: Network
    """From a term's traits to what each kind of match of it adds to each sum."""
    kinds: Sequence[str]
    sums: Sequence[str]
    """The names of the signals."""

    def signals(self, matches: Iterable[Matches]) -> dict[str, Array]:
        totals: Array = 0
        for traits, tables in matches:
            terms = tables[self.kinds[0]].shape[1]
            weights = self.network.outputs(traits, terms).reshape(terms, len(self.kinds), len(self.sums))
            for number, kind in enumerate(self.kinds):
                totals += np.minimum(tables[kind], 1, dtype=np.float32) @ weights[:, number]
        return dict(zip(self.sums, totals.T, strict=True))


@dataclass(frozen=True)
class Model:
    vocabulary: Vocabulary
    files: Network
    chunks: Network
    leaders: Network
    file_terms: TermWeights
    chunk_terms: TermWeights

    @classmethod
    def load(cls, path: str) -> Self:
        with np.load(path) as data:
            header = json.loads(data["header"].tobytes())

            def network(stage: str) -> Network:
                mean, deviation, *rest = (
                    data[name].astype(np.float32) for name in data if name.startswith(stage)
                )
                layers = list(zip(rest[::2], rest[1::2], strict=True))
                return Network(header[stage]["signals"], mean, deviation, layers)

            files, chunks, leaders = map(network, _STAGES)
            weights = (TermWeights(network(s), header[s]["kinds"], header[s]["sums"]) for s in _TERM_STAGES)
            return cls(Vocabulary(**header["vocabulary"]), files, chunks, leaders, *weights)

    def save(self, path: str) -> None:
        """One NumPy archive: a JSON header with the vocabulary and the signals' names, and the arrays."""
        header: dict[str, Any] = {"vocabulary": asdict(self.vocabulary)}
        arrays: dict[str, Any] = {}
        for stage in (*_STAGES, *_TERM_STAGES):
            part: Network | TermWeights = getattr(self, stage)
            network = part.network if isinstance(part, TermWeights) else part
            header[stage] = {"signals": network.signals}
            if isinstance(part, TermWeights):
                header[stage] |= {"kinds": part.kinds, "sums": part.sums}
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
    return inputs @ layers[-1][0] + layers[-1][1]


def matrix(values: Mapping[str, Array], names: Sequence[str], rows: int) -> Array:
    """A row for each signal, and a column for each candidate."""
    columns = np.empty((len(names), rows), np.float32)
    for column, name in zip(columns, names, strict=True):
        column[:] = values[name]
    return columns
