"""Fit the signals' weights: a softmax over each task's candidates, by Newton's method."""

from collections import Counter

import numpy as np

_GROUP_WEIGHTS = {"issues": 1.0, "titles": 0.25, "questions": 2.0, "own questions": 1.0}
_FILE_SHARE = 1.5
"""How much an issue's file counts, beside its edited chunks."""
_SHRINKAGE = 0.7
_COUPLING = 6.0
"""Holds a signal's weight for questions near its weight for reports."""
_DAMPING = 1 / 3
"""A task counts for less by this power of its repo's tasks, so that no one repo decides."""
_NEGLIGIBLE_PROBABILITY = 2e-4


def fit(examples, start, free):
    """`start`, with the weights of the signals in `free` fitted."""
    fixed = {name: pair for name, pair in start.items() if name not in free}
    cases = [case for example in examples if (case := _Case(example, fixed, free)).gold.size]
    sizes = Counter((case.task.group, case.task.repo) for case in cases)
    for group, weight in _GROUP_WEIGHTS.items():
        own = [case for case in cases if case.task.group == group]
        total = sum(sizes[group, case.task.repo] ** -_DAMPING for case in own)
        for case in own:
            case.weight = weight * sizes[group, case.task.repo] ** -_DAMPING * len(own) / total
    penalty = np.kron(
        [[_SHRINKAGE + _COUPLING, -_COUPLING], [-_COUPLING, _COUPLING + 0.1]], np.eye(len(free))
    )
    weights = _minimise(cases, np.array([start[name] for name in free], float).T.ravel(), penalty)
    return start | {
        name: tuple(pair) for name, pair in zip(free, weights.reshape(2, -1).T.tolist(), strict=True)
    }


def fit_without_each_repo(examples, start, free):
    """For each repo, the weights that the other repos' tasks give."""
    repos = sorted({example.task.repo for example in examples})
    return {repo: fit([each for each in examples if each.task.repo != repo], start, free) for repo in repos}


class _Case:
    """Only source is fitted: no task's answer is a test or a document, which would teach it to hide them."""

    def __init__(self, example, fixed, free):
        kept = example.is_preferred
        self.task, self.weight = example.task, 1.0
        self.blend = np.array([1 - example.brevity, example.brevity])
        self.values = example.values[kept][:, [example.signals.index(name) for name in free]]
        self.offset = example.scores(fixed)[kept]
        self.gold = (np.cumsum(kept) - 1)[example.gold[kept[example.gold]]]
        is_right_file = np.array([path in self.task.files for path in example.paths])
        self.in_gold_file = np.flatnonzero(is_right_file[example.file][kept])

    def derivatives(self, weights):
        """Some chunk of a right file should be likely and, for an issue, every edited chunk."""
        scores = self.offset + self.values @ (self.blend @ weights.reshape(2, -1)).astype(np.float32)
        probability = np.exp(scores - scores.max()) + 1e-30
        probability /= probability.sum()
        expected, likely = probability @ self.values, probability > _NEGLIGIBLE_PROBABILITY
        spread, of_file = self.values[likely] - expected, probability[self.in_gold_file]
        curvature = (spread.T * probability[likely]) @ spread
        loss, slope = (
            -np.log(of_file.sum()),
            expected - of_file @ self.values[self.in_gold_file] / of_file.sum(),
        )
        if not self.task.lines:
            return loss, slope, curvature
        return (
            _FILE_SHARE * loss - np.log(probability[self.gold]).mean(),
            _FILE_SHARE * slope + expected - self.values[self.gold].mean(axis=0),
            (1 + _FILE_SHARE) * curvature,
        )


def _minimise(cases, weights, penalty):
    def measure(weights):
        losses, slopes, curvatures = map(
            np.array, zip(*(case.derivatives(weights) for case in cases), strict=True)
        )
        shares, blends = np.array([case.weight for case in cases]), np.array([case.blend for case in cases])
        curvature = np.block(
            [[np.tensordot(shares * a * b, curvatures, 1) for b in blends.T] for a in blends.T]
        )
        slope = ((blends.T * shares) @ slopes).ravel() + penalty @ weights
        return shares @ losses + weights @ penalty @ weights / 2, np.linalg.solve(curvature + penalty, slope)

    loss, step = measure(weights)
    for _ in range(30):
        next_loss, next_step = measure(weights - step)
        if next_loss > loss + 0.01:
            step = step / 2
            continue
        weights, gain, loss, step = weights - step, loss - next_loss, next_loss, next_step
        if gain < 0.2:
            break
    return weights
