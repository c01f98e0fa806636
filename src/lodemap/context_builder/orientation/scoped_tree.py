"""The files that a map is about: finding them by pattern, and weighing folders by their code."""

import posixpath
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from functools import cache

from lodemap.index.base.rows import FileInfo
from lodemap.parsers.registry import is_code
from lodemap.workspace.file_roles import Role, role_of
from lodemap.workspace.paths import bounds_below, name_of, parent_of, path_and_ancestors

_ASIDE = (
    r"(?i)(?:^|/)(?:\.[^/]*|(?:[^/]*[_-])?(?:examples?|samples?|demos?|fixtures?|templates?|tests?|testing)"
    r"|(?:example|sample)s?[_-][^/]*|docs?|document(?:ation)?|website|bench(?:es|marks?)?|playgrounds?|scripts?|deps)/"
)


class ScopedTree:
    """`files` are those in the scope, and `everything` all that are indexed."""

    def __init__(self, everything: Mapping[str, FileInfo], files: Mapping[str, FileInfo]) -> None:
        self.files, self._paths = files, sorted(everything)
        is_part = len(files) < len(everything)
        self.top = parent_of(posixpath.commonprefix(list(files))) if is_part else ""
        """The deepest folder that holds the whole scope."""
        self._by_name: dict[str, list[str]] = {}
        self._by_folder: dict[str, list[str]] = {}
        for path in everything:
            folder, _, name = path.rpartition("/")
            self._by_name.setdefault(name, []).append(path)
            self._by_folder.setdefault(folder, []).append(path)
        self._folders_named: dict[str, list[str]] = {}
        for folder in self._by_folder:
            self._folders_named.setdefault(name_of(folder), []).append(folder)
        own = (info for info in files.values() if info.role <= Role.TEST and is_code(info.language))
        self._code: dict[str, Counter[str]] = {}
        """By language, the number of files in and below each folder."""
        counts = Counter((info.language, parent_of(info.path)) for info in own)
        for (language, folder), count in counts.items():
            below = self._code.setdefault(language, Counter())
            for each in path_and_ancestors(folder):
                below[each] += count
        self.is_aside = cache(self._is_aside)
        self._ending_with = cache(self._find_ending_with)

    def share(self, folder: str, languages: tuple[str, ...] = ()) -> float:
        """How much of the scope's code is below a folder and, if any are given, in some languages."""
        inside = sum(
            below[folder] for name, below in self._code.items() if not languages or name in languages
        )
        return inside and inside / sum(below[""] for below in self._code.values())

    def is_above(self, folder: str) -> bool:
        """Whether a folder holds the scope and more."""
        return folder != self.top and folder in path_and_ancestors(self.top)

    def has_name(self, name: str) -> bool:
        return name in self._by_name

    def _paths_in(self, folder: str) -> list[str]:
        return self._by_folder.get(folder, [])

    def count_below(self, folder: str) -> int:
        """The number of indexed files in and below a folder."""
        first, last = (bisect_left(self._paths, bound) for bound in bounds_below(folder))
        return last - first

    def matching(self, patterns: str, homes: Collection[str] | None = None) -> Iterator[tuple[str, str]]:
        """The path and the home of each indexed file that matches, in the order of the patterns.

        With `homes`, a pattern starts in one of those folders only.
        """
        seen = set()
        for pattern in patterns.split():
            inner, _, name = pattern.rpartition("/")
            start, star, end = name.partition("*")
            ending, depth = f"/{inner}".removeprefix("/*") if inner else "", pattern.count("/")
            if not star:
                paths = self._by_name.get(name, [])
            elif homes is not None:
                paths = [path for home in homes for path in self._paths_in(f"{home}{ending}".lstrip("/"))]
            elif inner:
                paths = [
                    path
                    for each in self._folders_named.get(name_of(inner), ())
                    for path in self._paths_in(each)
                ]
            else:
                paths = self._ending_with(end)
            fitting = (each for each in paths if each.endswith(end) and name_of(each).startswith(start))
            for path in sorted(fitting, key=lambda each: (len(each), each)):
                home = "/".join(path.split("/")[: -depth - 1])
                is_placed = f"/{parent_of(path)}".endswith(ending) and path.count("/") >= depth
                if is_placed and path not in seen and (homes is None or home in homes):
                    seen.add(path)
                    yield path, home

    def _find_ending_with(self, end: str) -> list[str]:
        return [path for name, paths in self._by_name.items() if name.endswith(end) for path in paths]

    def _is_aside(self, folder: str) -> bool:
        """Whether a folder holds examples, tests, docs or others' code, by its path within the scope."""
        if self.is_above(folder):
            return False
        inside = f"{folder}/".removeprefix(f"{self.top}/")
        # Below `src`, folders are the names of packages, such as `com/example`.
        outer = inside.partition("src/")[0]
        role = role_of(f"{inside}file", is_code=True, says_generated=False)
        return role is not Role.SOURCE or bool(re.search(_ASIDE, outer))
