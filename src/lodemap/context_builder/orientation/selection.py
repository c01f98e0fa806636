"""Choose and order the findings of each topic."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from lodemap.context_builder.orientation.findings import Finding
from lodemap.context_builder.orientation.scoped_tree import ScopedTree
from lodemap.parsers.languages.ecosystems import COMMANDS, Topic
from lodemap.workspace.paths import ancestors, name_of, path_and_ancestors

_FURTHER = 0.6
"""A discount for each further command of one ecosystem in one folder, so that every part gets a turn."""
_NESTED = 0.3
"""A discount for the command of a member of a workspace, if the workspace has one for the same purpose."""
_RUN_BY_CI = 1.3
_WORTH_SHOWING = 0.2
"""The least score of a command, an entry point or a file of settings, as a share of the best."""
_ALIKE = 0.6
"""Two descriptions say the same if they share this much of the words of the shorter."""
_SHORT_LIST = 250
"""In characters."""
_LEAST_GROUP, _LEAST_NAMESAKES = 4, 7
_DENSE = 0.3
"""A folder stands for the files that it holds if they are this share of all its files."""


class Section(NamedTuple):
    findings: list[Finding]
    """Those worth showing, best first."""
    total: int


def sections(findings: Iterable[Finding], tree: ScopedTree) -> dict[Topic, Section]:
    by_topic: dict[Topic, list[Finding]] = {topic: [] for topic in Topic}
    for finding in _best_first(findings):
        by_topic[finding.topic].append(finding)
    chosen = {topic: _section(topic, _nearest(found, tree), tree) for topic, found in by_topic.items()}
    return {topic: section for topic, section in chosen.items() if section.findings}


def _best_first(findings: Iterable[Finding]) -> list[Finding]:
    """Ties stay in the order in which they were declared."""
    return sorted(findings, key=lambda each: -each.score)


def _nearest(found: list[Finding], tree: ScopedTree) -> list[Finding]:
    """The findings within the scope or, if there are none, those of the nearest folder that holds it."""
    inside = [each for each in found if not tree.is_above(each.folder)]
    if not found or found[0].topic is Topic.ENTRY or (inside and found[0].topic is not Topic.ABOUT):
        return inside
    for folder in path_and_ancestors(tree.top):
        if here := [each for each in found if each.folder == folder]:
            return here
    return inside[:1]


def _section(topic: Topic, found: list[Finding], tree: ScopedTree) -> Section:
    if topic is Topic.ABOUT:
        return Section(found := _descriptions(found), len(found))
    if topic in COMMANDS:
        found = _commands(found)
    elif topic is Topic.ENTRY:
        stated = {each.detail for each in found}
        found = _distinct(each for each in found if each.text not in stated)
    elif topic is Topic.PACKAGES:
        found = list({(each.folder, each.ecosystem): each for each in reversed(found)}.values())[::-1]
        found = _best_first(found)
    else:
        found = _grouped(_distinct(found), tree)
    if topic in (*COMMANDS, Topic.ENTRY, Topic.SETTINGS):
        return Section([each for each in found if each.score >= _WORTH_SHOWING * found[0].score], len(found))
    return Section(found, len(found))


def _distinct(found: Iterable[Finding]) -> list[Finding]:
    first: dict[str, Finding] = {}
    for each in found:
        first.setdefault(each.text, each)
    return list(first.values())


def _descriptions(found: list[Finding]) -> list[Finding]:
    """The best manifest's and the README's, unless one repeats the other."""
    kinds = {name_of(each.source).lower().startswith("readme"): each for each in reversed(found)}
    both = _best_first(kinds.values())
    words = [set(re.findall(r"\w+", each.text[:300].lower())) for each in both]
    repeats = len(both) == 2 and len(words[0] & words[1]) >= _ALIKE * min(map(len, words))
    return both[:1] if repeats else both


def _commands(found: list[Finding]) -> list[Finding]:
    merged: dict[tuple[str, str], Finding] = {}
    tasks = {(each.folder, each.task): each for each in found if each.task and each.detail}
    # What the project states comes first, to be named as the source of a command that is also a default.
    for each in sorted(found, key=lambda each: each.is_default):
        stated = each if each.detail else tasks.get((each.folder, each.task), each)
        known = merged.setdefault((stated.folder, stated.text), stated)
        if each is not known and not (each.is_default and known.is_default):
            score = max(each.score, known.score, stated.score * _RUN_BY_CI)
            merged[stated.folder, stated.text] = known._replace(score=min(score, 1))
    projects = {(each.ecosystem, each.folder) for each in merged.values()}
    best_body: dict[str, str] = {}
    places: Counter[tuple[str, str]] = Counter()
    scored = []
    for each in _best_first(merged.values()):
        is_nested = any((each.ecosystem, above) in projects for above in ancestors(each.folder))
        body = best_body.setdefault(each.folder, each.detail)
        is_shown_already = not each.task and f"{body} ".startswith(f"{each.text} ")
        if not is_shown_already and not (each.is_default and is_nested):
            discount = _FURTHER ** places[each.ecosystem, each.folder] * (_NESTED if is_nested else 1)
            places[each.ecosystem, each.folder] += 1
            scored.append(each._replace(score=each.score * discount))
    return _best_first(scored)


def _grouped(found: list[Finding], tree: ScopedTree) -> list[Finding]:
    """In a long list, a folder stands for its files, and a pattern for the many files of one name."""
    if sum(len(each.text) for each in found) <= _SHORT_LIST:
        return found
    listed = Counter(folder for each in found for folder in ancestors(each.text))
    crowded = {folder for folder, count in listed.items() if count >= _LEAST_GROUP and folder}
    dense = {folder for folder in crowded if listed[folder] >= _DENSE * tree.count_below(folder)}
    groups: dict[str, list[Finding]] = {}
    for each in found:
        holders = [folder for folder in ancestors(each.text) if folder in dense]
        if each.folder in crowded and not holders:
            holders = [each.folder]
        groups.setdefault(f"{holders[-1]}/" if holders else name_of(each.text), []).append(each)
    chosen = []
    for key, members in groups.items():
        if len(members) < (_LEAST_GROUP if key.endswith("/") else _LEAST_NAMESAKES):
            chosen += members
        else:
            shared = posixpath.commonpath([each.folder for each in members])
            text = f"{shared}/" if key.endswith("/") else posixpath.join(shared, "**", key)
            score = members[0].score * len(members) ** 0.1
            first = ", ".join(each.text.removeprefix(f"{shared}/") for each in members[:2])
            detail = f"{len(members)} files, such as {first}" if len(first) < 50 else f"{len(members)} files"
            chosen.append(members[0]._replace(text=text, source=text, detail=detail, score=score))
    return _best_first(chosen)
