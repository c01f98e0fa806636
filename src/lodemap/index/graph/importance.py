"""Rank symbols for the repository map, by how widely other files import and mention them.

A file casts a vote for a symbol if it mentions the name, and its imports have the words of the symbol's
module. Both are read from the postings, so no import is resolved and only a shortlist of files is decoded.
Resolving would take seconds, and the map needs only rough counts.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, reduce
from itertools import batched, compress, pairwise
from typing import NamedTuple

import numpy as np

from lodemap.index.analysis.terms import mention_id, module_parts
from lodemap.index.base.rows import FileInfo
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.facts import Definition
from lodemap.parsers.modules import import_words
from lodemap.parsers.registry import declarations
from lodemap.parsers.uses import FUNCTION_KINDS, NAMESPACE_KINDS, TYPE_KINDS, import_key
from lodemap.workspace.file_roles import Role
from lodemap.workspace.paths import ancestors, name_of, parent_of

_VOTES = {Role.SOURCE: 4, Role.TEST: 1}
"""The weight of a vote, by the voting file's role."""
_FOLDER_DAMPING = 0.6
"""Each folder's votes are raised to this power, so that one folder of similar files cannot dominate."""
_NOT_SOURCE, _PRIVATE, _MEMBER = 0.005, 0.15, 0.5
"""Discounts for a file that is not source code, for a private symbol, and for the votes of a method."""
_UNCOUNTED_METHOD = 0.05
"""A discount in the choice of the names to look up, since few methods get into a map."""
_SOURCE_FOLDERS = ("src", "lib")
_NAMES_PER_FILE = 5
_BATCH = 500
"""How many names are looked up at once, which bounds the memory for their postings."""

type Files = frozenset[int]
"""Files, by their numbers in the corpus."""


class Ranked(NamedTuple):
    score: float
    path: str
    ordinal: int


def rank_symbols(snapshot: Snapshot, files: list[FileInfo], most_files: int) -> list[Ranked]:
    """The symbols of the `most_files` most imported of `files`, best first."""
    usage = snapshot.memoised(_Usage, lambda: _Usage(snapshot))
    sources = [info for info in files if info.role is Role.SOURCE]
    reach = usage.reach(sources if len(sources) >= most_files else files)
    chosen = sorted(reach, key=lambda info: -reach[info] * info.size**0.7 * _role_weight(info))[:most_files]
    priors = {info: _priors(info, snapshot.definitions(info.path)) for info in chosen}
    likeliest = sorted(
        (-math.sqrt(reach[info]) * prior * (_UNCOUNTED_METHOD if each.kind == "method" else 1), each.name)
        for info in chosen
        for _, each, prior in priors[info]
    )
    counted = set(list(dict.fromkeys(name for _, name in likeliest))[: _NAMES_PER_FILE * most_files])
    usage.look_up(counted)
    same_named = Counter(each.name.lower() for info in chosen for _, each, _ in priors[info])
    ranked: list[Ranked] = []
    for info in chosen:
        if symbols := [symbol for symbol in priors[info] if symbol[1].name in counted]:
            votes = usage.votes(info, {each.name for _, each, _ in symbols})
            ranked += _ranked(info, symbols, votes, same_named)
    return sorted(ranked, key=lambda symbol: (-symbol.score, symbol.path, symbol.ordinal))


def _priors(info: FileInfo, definitions: list[Definition]) -> list[tuple[int, Definition, float]]:
    """Each symbol that other files could use, between its ordinal and its score before any vote."""
    language = declarations()[info.language]
    found = []
    for ordinal in _top_level_symbols(definitions):
        each = definitions[ordinal]
        is_private = not each.name[:1].isupper() if language.capitals_export else each.name.startswith("_")
        size = min(each.end_line - each.start_line + 1, 1000) ** 0.4
        if each.qualified_name.partition(".")[0] != language.inline_test_module:
            found.append((ordinal, each, size * (_PRIVATE if is_private else 1)))
    return found


def _ranked(
    info: FileInfo,
    priors: list[tuple[int, Definition, float]],
    votes: dict[str, float],
    same_named: Counter[str],
) -> Iterator[Ranked]:
    by_name = {each.qualified_name: votes[each.name] for _, each, _ in priors}
    scores = []
    for ordinal, each, prior in priors:
        count = by_name[each.qualified_name]
        if each.kind == "method":
            # Many types may have a method of this name, so share its votes and cap them at its type's.
            container = each.qualified_name.rpartition(".")[0]
            count = _MEMBER * min(count / same_named[each.name.lower()], by_name.get(container, count))
        scores.append(((1 + count) * prior, -ordinal))
    weight = _role_weight(info)
    for place, (score, ordinal) in enumerate(sorted(scores, reverse=True)):
        # Discount each further symbol of one file, so that the map covers many files.
        yield Ranked(score * weight / (1 + place / 6), info.path, -ordinal)


def _role_weight(info: FileInfo) -> float:
    return 1 if info.role is Role.SOURCE else _NOT_SOURCE


class _Usage:
    """Which files probably use which. A *module* is a path without its extension, or a folder."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._corpus = snapshot.corpus()
        by_id = {info.id: info for info in snapshot.files().values()}
        infos = [by_id[file] for file in self._corpus.column("file_ids").tolist()]
        self._weight = [_VOTES.get(info.role, 0) for info in infos]
        self._folder = [parent_of(info.path) for info in infos]
        self._in_folder: defaultdict[str, set[int]] = defaultdict(set)
        """The files that can vote."""
        for number in compress(range(len(infos)), self._weight):
            self._in_folder[self._folder[number]].add(number)
        self._module = cache(_module_of)
        modules = {n: self._module(info.path) for n, info in enumerate(infos) if info.role is Role.SOURCE}
        self._package_file = {
            module: n for n, module in modules.items() if f"{self._folder[n]}/".startswith(f"{module}/")
        }
        """The file that stands for a folder, such as its `__init__.py` or `index.ts`."""
        self._namesakes = Counter(module.rpartition("/")[2] for module in set(modules.values()))
        self._mentioning: dict[str, Files] = {}
        self._naming = cache(self._find_naming)
        self._importers = cache(self._find_importers)

    def look_up(self, names: Iterable[str]) -> None:
        """Read the files that mention each name. Many names at once cost far less than one at a time."""
        for batch in batched(
            sorted(set(names) - self._mentioning.keys(), key=mention_id), _BATCH, strict=False
        ):
            postings = self._corpus.postings(list(map(mention_id, batch)))
            order = np.argsort(postings.term, kind="stable")
            files = self._corpus.file_of[postings.chunk[order]].tolist()
            bounds = np.searchsorted(postings.term[order], np.arange(len(batch) + 1)).tolist()
            for name, (start, end) in zip(batch, pairwise(bounds), strict=True):
                self._mentioning[name] = frozenset(files[start:end])

    def reach(self, files: list[FileInfo]) -> dict[FileInfo, float]:
        """An estimate of how many files use each, made without reading any."""
        modules = {info: self._module(info.path) for info in files}
        parts = {part for module in modules.values() for part in module.split("/")}
        types = {info: _type_name(module) for info, module in modules.items() if _sees_its_package(info)}
        self.look_up([*(key for part in parts for key in _import_keys(part)), *types.values()])
        found = {}
        for info, module in modules.items():
            users = 1.0 + len(self._importers(module))
            if info in types:
                users = max(users, len(self._mentioning[types[info]]) / self._namesakes_of(module))
            for folder in self._packages(info, module):
                users += len(self._importers(folder)) / math.sqrt(len(self._in_folder[folder]) + 1)
            found[info] = users
        return found

    def votes(self, info: FileInfo, names: Iterable[str]) -> dict[str, float]:
        """The votes for some names that a file defines. They must have been looked up."""
        module, sees_package = self._module(info.path), _sees_its_package(info)
        users = self._importers(module).union(*map(self._importers, self._packages(info, module)))
        if sees_package:
            users |= self._in_folder[parent_of(info.path)]
        found = {}
        for name in names:
            mentioning = self._mentioning[name]
            is_own_type = sees_package and name.lower() == _type_name(module)
            voters = mentioning if is_own_type else mentioning & users
            by_folder: dict[str, int] = {}
            for number in voters:
                folder = self._folder[number]
                by_folder[folder] = by_folder.get(folder, 0) + self._weight[number]
            # `fsum` does not depend on the order of the files, which depends on the index's history.
            votes = math.fsum([count**_FOLDER_DAMPING for count in by_folder.values()])
            # Discount a name that other types have, or that is common in files that do not import it.
            share = 1 / self._namesakes_of(module) if is_own_type else len(voters) / (len(mentioning) or 1)
            found[name] = votes * math.sqrt(share)
        return found

    def _namesakes_of(self, module: str) -> int:
        return self._namesakes[name_of(module)] or 1

    def _find_naming(self, part: str) -> Files:
        """The files whose imports have every word of one part of a path."""
        return reduce(frozenset.intersection, [self._mentioning[key] for key in _import_keys(part)])

    def _find_importers(self, module: str) -> Files:
        """Where modules share a name, an importer also names the folder or lies in it."""
        folder, _, name = module.rpartition("/")
        naming = self._naming(name) if name else frozenset()
        if not folder or self._namesakes[name] <= 1:
            return naming
        found = naming & self._naming(name_of(folder)) | naming & self._in_folder[folder]
        if name_of(folder) in _SOURCE_FOLDERS and (package := parent_of(folder)):
            return found | naming & self._naming(name_of(package))
        return found

    def _packages(self, info: FileInfo, module: str) -> list[str]:
        """The folders whose importers can use a file: its package, and those that re-export it."""
        chain = [module]
        for folder in ancestors(module):
            barrel = self._package_file.get(folder)
            if (len(chain) == 1 and _sees_its_package(info)) or (
                barrel is not None and any(barrel in self._naming(name_of(each)) for each in chain)
            ):
                chain.append(folder)
        return chain[1:]


def _module_of(path: str) -> str:
    """A package's main file, such as `cart/src/lib.rs` or `cart/lib/cart.dart`, goes by `cart`."""
    parts = module_parts(path)
    if len(parts) > 2 and parts[-2] in _SOURCE_FOLDERS and parts[-1] == parts[-3]:
        parts.pop()
    while len(parts) > 1 and parts[-1] in _SOURCE_FOLDERS:
        parts.pop()
    return "/".join(parts)


@lru_cache(4096)
def _import_keys(part: str) -> list[str]:
    return [import_key(word) for word in import_words(part)]


def _sees_its_package(info: FileInfo) -> bool:
    """Whether code can use the names of this file with no import of the file itself."""
    language = declarations()[info.language]
    return language.global_names or language.open_types


def _type_name(module: str) -> str:
    """The type that a file is named after, as `cart_item.rb` is after `CartItem`, in lower case."""
    return "".join(import_words(name_of(module))).lower()


def _top_level_symbols(definitions: list[Definition]) -> list[int]:
    """The top-level definitions and the methods of their types. Overloads count once."""
    first: dict[str, int] = {}
    for ordinal, definition in enumerate(definitions):
        container = definitions[definition.parent] if definition.parent >= 0 else None
        is_method = definition.kind in FUNCTION_KINDS and not definition.name.startswith("__")
        is_top = container is None or container.kind in NAMESPACE_KINDS
        if is_top or (
            is_method and container and container.kind in TYPE_KINDS and container.qualified_name in first
        ):
            first.setdefault(definition.qualified_name, ordinal)
    return list(first.values())
