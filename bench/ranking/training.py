"""Fit one stage, so that a softmax over a task's candidates puts its mass on the edited places."""

from dataclasses import replace
from itertools import pairwise

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax.scipy.linalg import block_diag

from bench.ranking.examples import LEVELS
from lodemap.context_builder.model.scorer import LIMIT, SUM_MARK, Network, TermWeights, forward

_ROWS, _BATCH = 144, 32
_TERM_WIDTH, _SUMS = 32, 8
_TERM_STEP = 18
"""A batch has tasks with about as many terms, padded to a multiple of this."""


def fit_stage(
    tables, task_weights, signals, term_prefix="", *, widths, epochs, rate=3e-3, decay=0.1, noise=0.15, seed=0
):
    """A network over `signals` and, with a `term_prefix`, the weights of terms, fitted together."""
    kept = [(table, weight) for table, weight in zip(tables, task_weights, strict=True) if table.target.any()]
    tables, shares = [table for table, _ in kept], np.array([weight for _, weight in kept], float)
    rng = np.random.default_rng(seed)
    rows = [_fitted_rows(table) for table in tables]
    columns = [tables[0].names.index(name) for name in signals]
    values = _padded([table.values[own][:, columns] for table, own in zip(tables, rows, strict=True)], _ROWS)
    targets = _padded(
        [table.target[own] / table.target[own].sum() for table, own in zip(tables, rows, strict=True)], _ROWS
    )
    weights = _padded([table.weight[own] for table, own in zip(tables, rows, strict=True)], _ROWS)
    # A sampled row stands for several, which the log of its weight accounts for.
    log_weights = np.where(weights > 0, np.log(np.maximum(weights, 1)), -1e4).astype(np.float32)
    sums = _SUMS if term_prefix else 0
    scorer = _blank(signals, values[::8][weights[::8] > 0], [len(signals) + sums, *widths, 1], rng)
    traits, kinds = tables[0].trait_names, tables[0].kinds
    sizes = [len(traits), _TERM_WIDTH, len(kinds) * _SUMS]
    weigher = _blank(traits, np.concatenate([table.traits for table in tables]), sizes, rng, last_scale=0.1)
    steps = int(epochs * len(tables) / _BATCH)
    optimiser = optax.adamw(
        optax.warmup_cosine_decay_schedule(0, rate, steps // 20, steps), weight_decay=decay
    )

    def loss(layers, values, kept, target, log_weight, *terms):
        inputs = jnp.clip((values.astype(np.float32) - scorer.mean) / scorer.deviation, -LIMIT, LIMIT) * kept
        if terms:
            traits, matches = terms
            worth = forward(layers[1], traits).reshape(_BATCH, -1, _SUMS) / LEVELS
            totals = matches.reshape(_BATCH, _ROWS, -1).astype(np.float32) @ worth
            inputs = jnp.concatenate([inputs, totals.clip(-LIMIT, LIMIT)], axis=2)
        scores = forward(layers[0], inputs)[..., 0]
        return -(target * jax.nn.log_softmax(scores + log_weight)).sum(axis=1).mean()

    @jax.jit
    def step(layers, state, *batch):
        updates, state = optimiser.update(jax.grad(loss)(layers, *batch), state, layers)
        return optax.apply_updates(layers, updates), state

    layers = [scorer.layers, weigher.layers]
    state = optimiser.init(layers)
    lengths = np.array(
        [-(-max(1, len(table.traits)) // _TERM_STEP) * _TERM_STEP if sums else 0 for table in tables]
    )
    for length, batch in _batches(lengths, shares, steps, rng):
        # Each task loses a few signals, for all of its rows, so that no one signal is relied on.
        keep = (rng.random((_BATCH, 1, len(signals))) > noise).astype(np.float32) / np.float32(1 - noise)
        terms = (
            (
                _padded([weigher.standardised(tables[n].traits) for n in batch], length),
                _padded([tables[n].matches[rows[n]] for n in batch], _ROWS, length),
            )
            if sums
            else ()
        )
        layers, state = step(layers, state, values[batch], keep, targets[batch], log_weights[batch], *terms)
    layers = jax.tree.map(np.asarray, layers)
    if not sums:
        return replace(scorer, layers=layers[0]), None
    names = [f"{term_prefix}{SUM_MARK}{number}" for number in range(sums)]
    mean, deviation = (
        np.append(scorer.mean, np.zeros(sums, np.float32)),
        np.append(scorer.deviation, np.ones(sums, np.float32)),
    )
    return Network([*signals, *names], mean, deviation, layers[0]), TermWeights(
        replace(weigher, layers=layers[1]), kinds, names
    )


def averaged(networks):
    """One network whose score is the mean of theirs, which stand side by side in it. It errs less than each.

    They must have been fitted on the same tables, so that they standardise their signals alike.
    """
    first, *middle, last = zip(*(network.layers for network in networks), strict=True)
    layers = [(np.hstack([weights for weights, _ in first]), np.hstack([biases for _, biases in first]))]
    for layer in middle:
        layers.append(
            (
                np.asarray(block_diag(*(weights for weights, _ in layer))),
                np.hstack([biases for _, biases in layer]),
            )
        )
    layers.append((np.vstack([weights for weights, _ in last]) / len(networks), np.zeros(1, np.float32)))
    return replace(networks[0], layers=layers)


def _fitted_rows(table):
    rows = np.argsort(-table.target, kind="stable")
    return rows[table.weight[rows] > 0][:_ROWS]


def _blank(signals, sample, sizes, rng, last_scale=1):
    """A network with random weights, that standardises rows like those of the sample."""
    sample = sample.astype(np.float32)
    layers = [
        (rng.normal(0, inputs**-0.5, (inputs, outputs)).astype(np.float32), np.zeros(outputs, np.float32))
        for inputs, outputs in pairwise(sizes)
    ]
    layers[-1][0][:] *= last_scale
    return Network(signals, sample.mean(axis=0), np.maximum(sample.std(axis=0), 0.1), layers)


def _batches(lengths, shares, count, rng):
    """Tasks are drawn by their shares, and those of a batch have the same length."""
    for first in rng.choice(len(shares), count, p=shares / shares.sum()):
        own = np.flatnonzero(lengths == lengths[first])
        yield lengths[first], rng.choice(own, _BATCH, p=shares[own] / shares[own].sum())


def _padded(arrays, *sizes):
    """The arrays as one, with their first axes filled up with zeros to these sizes."""
    whole = np.zeros((len(arrays), *sizes, *arrays[0].shape[len(sizes) :]), arrays[0].dtype)
    for part, array in zip(whole, arrays, strict=True):
        part[tuple(map(slice, array.shape))] = array
    return whole
