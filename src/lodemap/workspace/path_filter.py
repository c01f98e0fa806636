"""The part of a workspace that one question is about."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.errors import NotFoundError, UsageError
from lodemap.workspace import platforms
from lodemap.workspace.paths import printable, relative_path

if TYPE_CHECKING:
    from lodemap.workspace import globs
else:
    globs = lazy.module("lodemap.workspace.globs")

MAX_ALTERNATIVES = 1000
_BRACES = r"\\.|\{\{[^{},]*\}\}|\{([^{}]*)\}"
# No one writes a class with three dots, or one that spells a word and stands for a whole name.
_ROUTE = r"\[+(?:\.\.\.\w+|[A-Za-z_]{2,})\]+"


class Scope:
    """Files under `paths` and in `languages`, but not under `exclude`. A false scope admits every file."""

    def __init__(
        self,
        root: Path,
        paths: Iterable[str] = (),
        exclude: Iterable[str] = (),
        languages: Iterable[str] = (),
    ) -> None:
        self.languages = frozenset(languages)
        self._paths = _Selection(root, paths, must_exist=True)
        self._exclude = _Selection(root, exclude, must_exist=False)

    def __bool__(self) -> bool:
        return bool(self._paths or self._exclude or self.languages)

    def admits(self, path: str, language: str) -> bool:
        if self.languages and language not in self.languages:
            return False
        return (not self._paths or self._paths.covers(path)) and not self._exclude.covers(path)


class _Selection:
    """Files and folders that exist, such as `app/[id]`, are taken literally; the rest are patterns."""

    def __init__(self, root: Path, given: Iterable[str], *, must_exist: bool) -> None:
        prefixes, patterns = [], []
        for typed in map(platforms.with_slashes, given):
            items = [typed] if os.path.lexists(root / relative_path(root, typed)) else _alternatives(typed)
            for item in items:
                path = relative_path(root, item)
                if os.path.lexists(root / path):
                    prefixes.append(f"{path}/" if path else "")
                elif must_exist and items == [typed] and not set(path) & set("*?["):
                    raise NotFoundError(
                        f"there is no {printable(path)} in {root}; "
                        "a pattern such as **/NAME matches at any depth"
                    )
                else:
                    patterns += _readings(
                        root, path if os.path.isabs(item) or item.startswith("./") else item
                    )
        self._prefixes, self._globs = tuple(prefixes), None
        if patterns:
            self._globs = globs.Globs(patterns, "the request", ignore_case=platforms.ignores_case(root))

    def __bool__(self) -> bool:
        return bool(self._prefixes or self._globs)

    def covers(self, path: str) -> bool:
        return f"{path}/".startswith(self._prefixes) or bool(self._globs and self._globs.covers(path))


def _alternatives(pattern: str) -> list[str]:
    """`*.{ts,tsx}` gives `*.ts` and `*.tsx`. Braces may nest, and `{{name}}` is a name as it stands."""
    pending, done = [pattern], []
    while pending:
        item = pending.pop()
        found = next((each for each in re.finditer(_BRACES, item) if each[1] is not None), None)
        if found:
            pending += [item[: found.start()] + part + item[found.end() :] for part in found[1].split(",")]
        else:
            done.append(item)
        if len(pending) + len(done) > MAX_ALTERNATIVES:
            raise UsageError(f"the braces of a pattern may give at most {MAX_ALTERNATIVES:,} alternatives")
    return list(dict.fromkeys(reversed(done)))


def _readings(root: Path, pattern: str) -> list[str]:
    """Web frameworks name folders and files `[id]` or `[...slug]`, and a pattern may hold such a name.

    If that name exists, it alone is meant. After a wildcard, brackets are read both as a name and as a class.
    """
    if "[" not in pattern:
        return [pattern]
    parts = pattern.split("/")
    real = 0
    while real < len(parts) and os.path.lexists(root.joinpath(*parts[: real + 1])):
        real += 1
    literal = [re.sub(r"\\.|(\[)", lambda found: "\\[" if found[1] else found[0], part) for part in parts]
    rest = [
        quoted if re.fullmatch(_ROUTE, part) else part
        for part, quoted in zip(parts[real:], literal[real:], strict=True)
    ]
    return list(dict.fromkeys(["/".join(literal[:real] + rest), "/".join(literal)]))
