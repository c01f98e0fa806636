"""Fit one stage's network, so that a softmax over a task's candidates puts its mass on the edited places."""

from dataclasses import replace
from itertools import pairwise

import jax
import jax.numpy as jnp
import numpy as np
import optax

from lodemap.context_builder.model.scorer import Network, forward

ROWS = 160
_BATCH = 32


def fit_network(
    tables, task_weights, signals, *, widths=(96, 32), epochs=6, rate=3e-3, decay=0.1, noise=0.15, seed=0
):
    kept = [(table, weight) for table, weight in zip(tables, task_weights, strict=True) if table.target.any()]
    rng = np.random.default_rng(seed)
    values, target, log_weight = _padded([table for table, _ in kept], signals, rng)
    sample = values[:: max(1, len(values) // 2000)][log_weight[:: max(1, len(values) // 2000)] > -1].astype(
        np.float32
    )
    blank = Network(signals, sample.mean(axis=0), np.maximum(sample.std(axis=0), 0.1), [])
    sizes = [len(signals), *widths, 1]
    layers = [
        (rng.normal(0, inputs**-0.5, (inputs, outputs)).astype(np.float32), np.zeros(outputs, np.float32))
        for inputs, outputs in pairwise(sizes)
    ]
    shares = np.array([weight for _, weight in kept], float)
    steps = int(epochs * len(kept) / _BATCH)
    optimiser = optax.adamw(
        optax.warmup_cosine_decay_schedule(0, rate, steps // 20, steps), weight_decay=decay
    )

    def loss(layers, inputs, target, log_weight):
        # A sampled row stands for several, which the log of its weight accounts for.
        return -(target * jax.nn.log_softmax(forward(layers, inputs) + log_weight)).sum(axis=1).mean()

    @jax.jit
    def step(layers, state, *batch):
        updates, state = optimiser.update(jax.grad(loss)(layers, *batch), state, layers)
        return optax.apply_updates(layers, updates), state

    state = optimiser.init(layers)
    for batch in rng.choice(len(kept), (steps, _BATCH), p=shares / shares.sum()):
        # Each task loses a few signals, for all of its rows, so that no one signal is relied on.
        keep = (rng.random((_BATCH, 1, len(signals))) > noise).astype(np.float32) / np.float32(1 - noise)
        inputs = blank.standardised(values[batch].astype(np.float32)) * keep
        layers, state = step(layers, state, jnp.asarray(inputs), target[batch], log_weight[batch])
    return replace(blank, layers=jax.tree.map(np.asarray, layers))


def scores_of(network, table):
    columns = [table.names.index(name) for name in network.signals]
    return forward(network.layers, network.standardised(table.values[:, columns].astype(np.float32)))


def _padded(tables, signals, rng):
    values = np.zeros((len(tables), ROWS, len(signals)), np.float16)
    target, log_weight = (
        np.zeros((len(tables), ROWS), np.float32),
        np.full((len(tables), ROWS), -1e4, np.float32),
    )
    for number, table in enumerate(tables):
        rows = np.argsort(-table.target, kind="stable")[:ROWS]
        values[number, : len(rows)] = table.values[rows][:, [table.names.index(name) for name in signals]]
        target[number, : len(rows)] = table.target[rows] / table.target[rows].sum()
        log_weight[number, : len(rows)] = np.log(table.weight[rows])
    return values, target, log_weight
