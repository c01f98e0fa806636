"""Tell what a command is for, from the name of its task or from the program that it runs."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from lodemap.parsers.languages.ecosystems import Ecosystem, Fact, Topic

_WORDS = {
    Topic.TEST: {"test tests": 1, "spec specs unit unittest unittests": 0.8, "e2e": 0.5, "coverage": 0.3},
    Topic.LINT: {"lint linter linting": 1, "typecheck analyze analyse vet": 0.8, "check checks": 0.7},
    Topic.FORMAT: {"format fmt": 1, "fix": 0.6},
    Topic.BUILD: {"build": 1, "compile all": 0.7, "dist": 0.5},
    Topic.RUN: {"dev start serve": 1, "run runserver": 0.9},
    Topic.SETUP: {"setup bootstrap init": 1, "deps dependencies": 0.7},
}
"""The words of tasks' names, with how surely each means its topic."""
_MEANINGS = {
    word: (topic, weight)
    for topic, groups in _WORDS.items()
    for words, weight in groups.items()
    for word in words.split()
}
_CHORES = (
    r"clean\w*|release|publish|deploy|upload|update|upgrade|(?:un)?install|remove|rm|stop|down|reset|generate|gen"
    r"|prepare|pre|post|(?:pre|post)(?:test|build|lint|start|install|pack)|docs?|bench\w*|watch|debug|staged|docker"
    r"|translations?|i18n|locales?|migrat\w*"
)
"""A task with one of these words in its name does something else, or does it in a way that few want."""
_EXTRA_WORD = 0.5
_BY_BODY = 0.4
_VARIABLES = r"(?:\w++=\S*+ ++)*+"
_FOLDERS = r"(?:[\w.-]*+/)*+"


class Purpose(NamedTuple):
    topic: Topic
    weight: float
    ecosystem: Ecosystem | None = None
    """The one whose program the command line starts."""
    task: str = ""
    """The task that the command line runs."""


def purpose_of(fact: Fact, ecosystems: Iterable[Ecosystem]) -> Purpose | None:
    """None for a command that does none of the things that the map tells of."""
    if not fact.task:
        return _of_line(fact.text, ecosystems)
    words = _words(fact.task)
    if fact.task.startswith(("-", "_", ".")) or _is_chore(words):
        return None
    named = _of_words(words)
    if words == ["all"] and {"test", "tests", "lint"}.intersection(_words(fact.detail[:1000])):
        return None  # Here `all` is not only the build.
    # `check` runs the tests in some projects and the linters in others.
    if named and words != ["check"]:
        return named
    steps = [_of_line(line.strip(), ecosystems) for line in re.split(r";|&&", fact.detail[:1000])]
    topics = {step.topic for step in steps if step}
    if named:
        return named._replace(topic=Topic.TEST) if Topic.TEST in topics else named
    is_check = steps[0] and len(topics) == 1 and topics <= {Topic.TEST, Topic.LINT, Topic.FORMAT}
    return Purpose(topics.pop(), _BY_BODY) if is_check else None


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    return re.findall(r"[a-z0-9]+", re.sub(r"types?\W?check|check\W?types", "typecheck", spaced))


def _is_chore(words: list[str]) -> bool:
    return any(re.fullmatch(_CHORES, word) for word in words)


def _of_words(words: list[str]) -> Purpose | None:
    known = {_MEANINGS[word][0]: _MEANINGS[word][1] for word in reversed(words) if word in _MEANINGS}
    if not known or (len(words) > 1 and set(words) & _MEANINGS.keys() == {"all"}):
        return None
    if "fix" in words:
        topic = Topic.FORMAT
    elif Topic.LINT in known:
        topic = Topic.LINT
    else:
        # In `run-tests` and `dev:build`, the other word says more.
        meant = [_MEANINGS[word][0] for word in words if word in _MEANINGS and word != "all"] or [*known]
        topic = Topic.SETUP if Topic.SETUP in known else min(meant, key=lambda each: each is Topic.RUN)
    return Purpose(topic, known[topic] * _EXTRA_WORD ** (len(words) - 1))


def _of_line(line: str, ecosystems: Iterable[Ecosystem]) -> Purpose | None:
    line = re.sub(rf"^{_VARIABLES}", "", line)
    if re.search(r" --(?:version|help)\b", line):
        return None
    for ecosystem in ecosystems:
        launched = (
            re.sub(rf"^(?:{_FOLDERS}(?:{ecosystem.launchers}) +)*", "", line) if ecosystem.launchers else line
        )
        program = re.sub(rf"^{_FOLDERS}", "", launched)
        for topic, pattern in ecosystem.programs.items():
            if re.match(rf"(?:{pattern})(?![\w-])", program):
                return Purpose(topic, 1, ecosystem)
        if ecosystem.task_calls and (call := re.match(rf"(?:{ecosystem.task_calls})(\w[\w:.-]*)", launched)):
            words = _words(call[1].removesuffix(".sh"))
            if not _is_chore(words) and (named := _of_words(words)):
                return named._replace(ecosystem=ecosystem, task=call[1])
    return None
