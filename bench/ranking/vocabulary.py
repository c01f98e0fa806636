"""Count which words of commit messages go with which words of code and of paths."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from lodemap.context_builder.model.vocabulary import path_tokens
from lodemap.index.analysis.terms import spaced, terms_of, terms_of_token
from lodemap.index.history.digests import prose_of
from lodemap.workspace.commits import read_commits, read_patches, recent_commits
from lodemap.workspace.git import run_git

_RECENT, _COMMITS, _MAX_FILES, _MAX_PATCH = 1500, 600, 6, 8000
_LEAST_REPOS = 6
"""A word or a pair that fewer repositories have is the habit of some, and is left out."""
_CODE_WORDS, _PATH_TOKENS = 4, 10
_PROSE = re.compile(r"(?i)\.(?:md|rst|txt|po|lock|sum)$|-lock\.")


@dataclass
class Counts:
    """One repository: for each commit, the terms of its subject, of its changed lines and of its paths."""

    subjects: list
    code: list
    paths: list
    edited: Counter
    expected: Counter
    """With `edited`: how often the tasks' files have each path token, and how often random files would."""


def count_repository(clone, tasks):
    """The tasks' own commits are left out, so that no task is answered from its own words."""
    parents = {task.commit for task in tasks}
    keys = [key for key in recent_commits(clone, _RECENT) if key.partition(" ")[2] not in parents]
    commits = zip(keys, read_commits(clone, keys, has_blobs=False), strict=True)
    small = [
        (key, commit)
        for key, commit in commits
        if len(commit.changes) <= _MAX_FILES
        and any(new and not _PROSE.search(new) for _, new in commit.changes)
    ][:_COMMITS]
    files = run_git(clone, "ls-tree", "-r", "-z", "--name-only", "HEAD").decode(errors="replace").split("\0")
    edited = [path for task in tasks for path in task.files]
    held = Counter(token for path in files for token in path_tokens(path))
    return Counts(
        [set(terms_of(prose_of(commit.message)[0])) for _, commit in small],
        list(map(_code_terms, read_patches(clone, [key for key, _ in small]))),
        [{token for _, new in commit.changes if new for token in path_tokens(new)} for _, commit in small],
        Counter(token for path in edited for token in path_tokens(path)),
        Counter({token: count * len(edited) / len(files) for token, count in held.items()}),
    )


def fit_vocabulary(repos):
    """The fields of a `Vocabulary`."""
    words = _widespread([repo.subjects for repo in repos], _LEAST_REPOS)
    said, held = Counter(), Counter()
    for repo in repos:
        for subject, code, paths in zip(repo.subjects, repo.code, repo.paths, strict=True):
            said.update(word if word in words else "" for word in subject)
            held.update(word if word in words else "" for word in subject if word in code or word in paths)
    usual = held[""] / said[""]
    return {
        "necessity": {word: round((held[word] + 5 * usual) / (said[word] + 5), 2) for word in words},
        "rare_necessity": round(usual, 2),
        "code_words": _associations(repos, words, "code", _CODE_WORDS),
        "path_lifts": _associations(repos, words, "paths", _PATH_TOKENS),
        "path_prior": _path_prior(repos),
    }


def _code_terms(patch):
    changed = re.findall(rb"\n(?:[-+](?![-+]{2} )|@@.*@@)(.*)", patch[:_MAX_PATCH])
    tokens = set(spaced(b" ".join(changed).decode(errors="replace")).split())
    return {term for token in tokens for term in _terms_of(token)}


@lru_cache(1 << 18)
def _terms_of(token):
    return [term for term in terms_of_token(token.decode()) if not term.isdigit()]


def _widespread(commits_of_each_repo, least):
    """The terms that enough repositories have, each with a number."""
    repos = Counter(term for commits in commits_of_each_repo for term in set().union(*commits))
    return {term: n for n, term in enumerate(sorted(term for term in repos if repos[term] >= least))}


def _associations(repos, words, side, most):
    """For each word, the terms that its commits hold more often than their repositories' others do."""
    terms = _widespread([getattr(repo, side) for repo in repos], 2 * _LEAST_REPOS)
    seen, support = (np.zeros((len(words), len(terms)), np.float32) for _ in range(2))
    mass, shares = np.zeros((len(repos), len(words))), np.zeros((len(repos), len(terms)))
    said = np.zeros(len(words))
    for number, repo in enumerate(repos):
        cells = [np.zeros(0, int)]
        for subject, held in zip(repo.subjects, getattr(repo, side), strict=True):
            rows = np.array([words[word] for word in subject if word in words], int)
            columns = np.array([terms[term] for term in held if term in terms], int)
            cells.append((rows[:, None] * len(terms) + columns).ravel())
            said[rows] += 1
            mass[number, rows] += len(columns)
            shares[number, columns] += 1
        pairs, counts = np.unique(np.concatenate(cells), return_counts=True)
        seen.flat[pairs] += counts
        support.flat[pairs] += 1
    expected = mass.T @ (shares / np.maximum(shares.sum(axis=1, keepdims=True), 1))
    lift = np.log((seen + 4) / (expected + 4))
    strength = np.maximum(seen - expected, 0) / (said[:, None] + 20) * lift
    strength[(support < _LEAST_REPOS) | (lift < 0.5)] = 0
    names, table = list(terms), {}
    for word, row in words.items():
        best = [
            n for n in np.argsort(-strength[row])[: most + 1] if strength[row, n] > 0.02 and names[n] != word
        ]
        values = strength if side == "code" else lift
        if best:
            table[word] = {names[n]: round(float(values[row, n]), 2) for n in best[:most]}
    return table


def _path_prior(repos):
    edited, expected = (
        sum((getattr(repo, side) for repo in repos), Counter()) for side in ("edited", "expected")
    )
    tokens = _widespread([[repo.expected] for repo in repos], 2 * _LEAST_REPOS)
    lifts = {
        token: round(float(np.log((edited[token] + 20) / (expected[token] + 20))), 2) for token in tokens
    }
    return {token: lift for token, lift in lifts.items() if abs(lift) >= 0.2}
