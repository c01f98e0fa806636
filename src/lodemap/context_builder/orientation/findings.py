"""Gather what the manifests say and where the landmarks are. Each ecosystem declares its own."""

import math
import re
import shlex
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from lodemap.context_builder.orientation.scoped_tree import ScopedTree
from lodemap.index.routes.files import route_files
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.languages.ecosystems import Default, Ecosystem, Fact, Landmark, Manifest, Reader, Topic
from lodemap.parsers.orientation.common import COMMON, ecosystems_of
from lodemap.parsers.orientation.purposes import purpose_of
from lodemap.parsers.registry import declarations
from lodemap.workspace.file_roles import Role
from lodemap.workspace.paths import ancestors, name_of, parent_of

MAX_MANIFESTS = 300
MAX_MANIFEST_BYTES = 300_000
_MAX_FACTS = 500
"""Of one manifest."""
_MAX_LINE = 300
"""A longer command cannot be shown whole, and a part of one must not be run."""
_DEFAULT = 0.8
"""The weight of a tool's default command, against a task that the project named for the purpose."""
_WITHOUT_CODE = 0.001
"""The share of a manifest whose folder has no code in its languages."""
_DEEPER, _HELPER = 0.93, 0.15
"""Discounts for each folder above a landmark, and for one that belongs to a helper of the project."""
_HELPERS = r"(?i)(?:^|/)(?:tools?|tooling|utils?|hack|dev|scripts?|gen|\w*generat\w*)[/.]"


class Finding(NamedTuple):
    topic: Topic
    text: str
    source: str
    """The file that says so. A landmark is its own source."""
    folder: str
    """The folder that it is about. A command runs there."""
    score: float
    ecosystem: str = ""
    detail: str = ""
    task: str = ""
    is_default: bool = False


class Collector:
    """`findings` are in no useful order, but always in the same one."""

    def __init__(self, snapshot: Snapshot, tree: ScopedTree) -> None:
        self._snapshot, self._tree = snapshot, tree
        # A package.json may only run tasks, in a tree that has no script.
        managed = (name for name, each in declarations().items() if any(map(tree.has_name, each.manifests)))
        languages = {info.language for info in snapshot.files().values()}.union(managed)
        self._ecosystems = [*ecosystems_of(languages), COMMON]
        self._exists = cache(self._find)
        self._packages: dict[str, set[str]] = {each.name: {""} for each in self._ecosystems}
        """By ecosystem, the folders that have one of its manifests."""
        self.unread: dict[str, str] = {}
        """Why each of some manifests was not read, by its path."""
        self.findings = [*self._from_manifests(), *self._landmarks(), *self._routes()]

    def _find(self, path: str) -> bool:
        snapshot = self._snapshot
        return snapshot.has(path) or bool(self._tree.count_below(path) or snapshot.why_absent(path))

    def _from_manifests(self) -> Iterator[Finding]:
        """The manifests of the largest parts are read first."""
        work = [
            (ecosystem, rule, Manifest(path, home, self._snapshot, self._exists))
            for ecosystem in self._ecosystems
            for patterns, rule in _rules(ecosystem)
            for path, home in self._manifests(ecosystem, patterns, is_default=isinstance(rule, Default))
        ]
        work.sort(key=lambda each: -self._tree.share(each[2].home))
        allowed = set(islice(dict.fromkeys(manifest.path for _, _, manifest in work), MAX_MANIFESTS))
        for ecosystem, rule, manifest in work:
            if manifest.path not in allowed:
                self.unread[manifest.path] = f"past the first {MAX_MANIFESTS} manifests"
            elif self._snapshot.files()[manifest.path].size > MAX_MANIFEST_BYTES:
                self.unread[manifest.path] = f"over {MAX_MANIFEST_BYTES:,} bytes"
            else:
                yield from self._read(ecosystem, rule, manifest)

    def _manifests(
        self, ecosystem: Ecosystem, patterns: str, *, is_default: bool
    ) -> Iterator[tuple[str, str]]:
        tree = self._tree
        found = list(tree.matching(patterns))
        homes = {home for _, home in found}
        for path, home in found:
            has_code = tree.share(home, ecosystem.languages)
            is_relevant = has_code or (not is_default and path in tree.files)
            is_nested = is_default and ecosystem.builds_from_top and not homes.isdisjoint(ancestors(home))
            if is_relevant and not is_nested and not tree.is_aside(home if is_default else parent_of(home)):
                yield path, home

    def _read(self, ecosystem: Ecosystem, rule: Reader | Default, manifest: Manifest) -> list[Finding]:
        is_default = isinstance(rule, Default)
        try:
            facts = _default(ecosystem, rule, manifest) if isinstance(rule, Default) else rule(manifest)
            found = [self._finding(ecosystem, manifest, fact) for fact in islice(facts, _MAX_FACTS)]
        except ValueError, RecursionError:
            if not is_default:
                self.unread[manifest.path] = "does not parse"
            return []
        kept = [each._replace(is_default=is_default) for each in found if each]
        if any(each.topic in (Topic.PACKAGES, Topic.SETUP) for each in kept):
            self._packages[ecosystem.name].add(manifest.home)
            self._packages[COMMON.name].add(manifest.home)
        return kept

    def _finding(self, ecosystem: Ecosystem, manifest: Manifest, fact: Fact) -> Finding | None:
        topic, weight, task = fact.topic, fact.weight, fact.task
        folder = manifest.home if fact.folder is None else fact.folder
        if topic is None:
            is_plain = len(fact.text) <= _MAX_LINE and fact.text.isprintable() and "`" not in fact.text
            if not is_plain or not (purpose := purpose_of(fact, self._ecosystems)):
                return None
            topic, weight, task = purpose.topic, weight * purpose.weight, task or purpose.task
            ecosystem = purpose.ecosystem or ecosystem
        share = self._tree.share(folder, ecosystem.languages)
        is_relevant = share or manifest.path in self._tree.files
        if self._tree.is_aside(folder):
            # A package such as `apps/docs` is named, but its commands are not the project's.
            is_wanted = topic is Topic.PACKAGES and bool(fact.text)
        else:
            is_wanted = topic is Topic.PACKAGES or bool(fact.text)
        if not is_relevant or not is_wanted:
            return None
        score = _score(topic, weight, share)
        return Finding(topic, fact.text, manifest.path, folder, score, ecosystem.name, fact.detail, task)

    def _landmarks(self) -> Iterator[Finding]:
        tree = self._tree
        for ecosystem in self._ecosystems:
            for landmark in ecosystem.landmarks:
                for path, home in self._places(ecosystem, landmark):
                    info = tree.files.get(path)
                    if (
                        info
                        and info.role in (Role.SOURCE, Role.DATA, Role.DOC)
                        and not tree.is_aside(home)
                        and (not landmark.text or re.search(landmark.text, self._snapshot.text(path)))
                    ):
                        yield self._landmark(ecosystem, landmark, path, home)

    def _landmark(self, ecosystem: Ecosystem, landmark: Landmark, path: str, home: str) -> Finding:
        package = next(filter(self._packages[ecosystem.name].__contains__, ancestors(path)))
        score = _score(landmark.topic, landmark.weight, self._tree.share(package, ecosystem.languages))
        if re.search(_HELPERS, path.removeprefix(self._tree.top)):
            score *= _HELPER
        shown = f"{parent_of(path)}/" if landmark.is_folder else path
        return Finding(landmark.topic, shown, shown, parent_of(path), score * _DEEPER ** home.count("/"))

    def _places(self, ecosystem: Ecosystem, landmark: Landmark) -> Iterable[tuple[str, str]]:
        """The files that may be a landmark, each with its home."""
        snapshot = self._snapshot
        if landmark.files:
            homes = self._packages[ecosystem.name] if landmark.in_package else None
            return self._tree.matching(landmark.files, homes)
        if landmark.defines:
            paths = {path for path, _ in snapshot.defined(landmark.defines)}
        else:
            paths = {path for name in landmark.mentions.split() for path in snapshot.mentioning(name)}
        ours = (path for path in sorted(paths) if snapshot.files()[path].language in ecosystem.languages)
        return [(path, parent_of(path)) for path in ours]

    def _routes(self) -> Iterator[Finding]:
        for path in route_files(self._snapshot, self._tree.files.values()):
            if not self._tree.is_aside(parent_of(path)):
                yield Finding(Topic.ROUTES, path, path, parent_of(path), _DEEPER ** path.count("/"))


def _rules(ecosystem: Ecosystem) -> list[tuple[str, Reader | Default]]:
    """Each way of reading a file, after the patterns of its files."""
    return [*ecosystem.readers.items(), *((each.files, each) for each in ecosystem.defaults)]


def _score(topic: Topic, weight: float, share: float) -> float:
    """The size of its package counts for less with a program, which is often a thin one."""
    return weight * math.pow(share or _WITHOUT_CODE, 0.25 if topic in (Topic.ENTRY, Topic.RUN) else 0.5)


def _default(ecosystem: Ecosystem, default: Default, manifest: Manifest) -> Iterator[Fact]:
    has_company = not default.beside or any(map(manifest.has, default.beside.split()))
    if (
        has_company
        and not any(map(manifest.has, default.unless.split()))
        and re.search(default.text, manifest.text)
    ):
        tool = ecosystem.tool(manifest) if "{tool}" in default.command else ""
        command = default.command.format(tool=tool, file=shell_word(name_of(manifest.path)))
        yield Fact(default.topic, command, weight=_DEFAULT * default.weight)


def shell_word(path: str) -> str:
    """A relative path that no shell expands, and that no program takes for an option."""
    return shlex.quote(f"./{path}" if path.startswith(("-", "@", "+")) else path)
