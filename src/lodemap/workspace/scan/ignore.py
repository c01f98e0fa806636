"""The one place that decides whether a path belongs in the index, and says why not."""

import hashlib
import os
from bisect import bisect_left
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from lodemap.errors import ConfigError
from lodemap.workspace import git
from lodemap.workspace.build_records import BUILD_RECORDS
from lodemap.workspace.config import load_settings, settings_files
from lodemap.workspace.file_roles import Role, declaration, why_leave_out_folder
from lodemap.workspace.globs import Globs
from lodemap.workspace.paths import bounds_below, cache_folder, enclosing_work_tree, name_of
from lodemap.workspace.scan.attributes import Attributes
from lodemap.workspace.scan.fingerprints import changed, stamp_to_keep
from lodemap.workspace.text import TooLargeError, read_file, rule_lines

IGNORE_FILES = (".gitignore", ".lodemapignore")
ATTRIBUTES_FILE = ".gitattributes"
MAX_RULE_BYTES = 32 << 20
_VERSION_CONTROL = (".git", ".hg", ".svn", ".jj")


class Layer(NamedTuple):
    """Patterns, and the absolute folder, with its final `/`, that they are relative to."""

    globs: Globs
    base: str


class Sources:
    """Reads what a folder's rules come from, and notes each file's stamp so that a change is noticed."""

    def __init__(self, inherited: bytes = b"") -> None:
        self.stamps: dict[str, int] = {}
        self.digest = hashlib.sha256(inherited)

    def note(self, *files: Path) -> None:
        for file in files:
            self.stamps.setdefault(str(file), stamp_to_keep(file, follow=True))

    def depend_on(self, value: object) -> None:
        self.digest.update(ascii(value).encode())

    def lines(self, file: Path, *, follow: bool = False) -> list[str]:
        """None for a file that cannot be read, as in git."""
        self.note(file)
        try:
            data = read_file(file, MAX_RULE_BYTES, follow=follow)
        except TooLargeError as error:
            raise ConfigError(f"{file} is {error.strerror}, so its rules cannot be obeyed") from error
        except OSError:
            return []
        self.depend_on((file.name, data))
        return rule_lines(data)

    def layer(self, file: Path, base: Path, ignore_case: bool, *, follow: bool = False) -> tuple[Layer, ...]:
        lines = self.lines(file, follow=follow)
        return (Layer(Globs(lines, str(file), ignore_case=ignore_case), _base(base)),) if lines else ()


class Rules(NamedTuple):
    """The rules in force inside one folder. Layers are listed strongest first."""

    folder: Path
    names: Collection[str]
    sources: Sources
    ours: tuple[Layer, ...]
    gits: tuple[Layer, ...]
    tracked: list[str]
    """The sorted, root-relative paths that the nearest repository tracks."""
    in_repository: bool
    ignore_case: bool
    ignored_by: str = ""
    """The rule that ignores the whole folder, which then holds its tracked files only."""
    reason: str = ""
    """Why the folder is left out after all, given what it holds."""
    attributes: tuple[tuple[Attributes, str], ...] = ()
    """The attributes files, weakest first, each with the absolute folder that it is relative to."""
    git_failure: str = ""
    """Why git could not say what the repository at this very folder tracks."""

    def digest(self, path: str) -> bytes:
        """Of all that decides what belongs below this folder, whose path is `path`, apart from the disk."""
        low, high = (bisect_left(self.tracked, bound) for bound in bounds_below(path))
        digest = self.sources.digest.copy()
        digest.update(os.fsencode("\0".join(self.tracked[low:high])))
        return digest.digest()[:8]

    def is_tracked(self, path: str) -> bool:
        """Whether the path, or anything below it, is tracked."""
        exact, below = bisect_left(self.tracked, path), bisect_left(self.tracked, path + "/")
        nearest = self.tracked[below] if below < len(self.tracked) else ""
        return self.tracked[exact : exact + 1] == [path] or nearest.startswith(path + "/")


class Policy:
    """The rules of every folder of one root, for one scan. `repositories` may outlive it."""

    def __init__(self, root: Path, repositories: dict[Path, Rules]) -> None:
        self._root, self._repositories = root, repositories
        self._prefix = root.as_posix() + "/"
        self._cache = cache_folder().as_posix()
        self._sources = Sources()
        self._sources.note(*settings_files(root), *(root / path for path in BUILD_RECORDS))
        self.settings = load_settings(root)
        self._include = Globs(self.settings.include, "include") if self.settings.include else None

    def why_ignored(self, rules: Rules, path: str, *, is_folder: bool) -> str:
        """The rule that keeps an entry of the folder out, if one does."""
        absolute = self._prefix + path + "/" * is_folder
        # 1. Version control's files, and our own cache, are never part of the project.
        if name_of(path) in _VERSION_CONTROL or self._prefix + path == self._cache:
            return "it is not part of the project"
        # 2. With `include` set, a file has to match it.
        if self._include and not is_folder and not self._include.covers(path):
            return "it matches no pattern of `include`"
        # 3. `exclude`, then the nearest `.lodemapignore`, has the last word; `!` overrules git.
        if (ours := _verdict(rules.ours, absolute)) is not None:
            return ours
        # 4. The nearest `.gitignore`, then `info/exclude`, then the global excludes; not for what is tracked.
        gits = rules.ignored_by or _verdict(rules.gits, absolute)
        return gits if gits and not rules.is_tracked(path) else ""

    def declared(self, rules: Rules, path: str) -> bytes:
        """What the attributes files declare a file of the folder to be."""
        states: dict[Role, bool | None] = {}
        for attributes, base in rules.attributes:
            states |= attributes.of((self._prefix + path)[len(base) :])
        return declaration(states)

    def at_root(self, names: Collection[str]) -> Rules:
        sources, settings = self._sources, self.settings
        sources.depend_on((settings.include, settings.exclude, settings.max_file_bytes, self._cache))
        ours = (Layer(Globs(settings.exclude, "exclude"), self._prefix),)
        rules = Rules(self._root, names, sources, ours, (), [], in_repository=False, ignore_case=False)
        top = enclosing_work_tree(self._root)
        enclosed = self._from_above(self._in_repository(rules, top), top) if top else None
        if enclosed:
            return self._with_ignore_files(enclosed)
        return self._without_catch_all(self._with_ignore_files(self._in_repository(rules, None)))

    def below(self, parent: Rules, path: str, names: Collection[str]) -> Rules:
        """The rules of a folder that is not ignored, given its parent's and the names in it."""
        folder, sources = self._root / path, Sources(parent.sources.digest.digest())
        absolute = f"{self._prefix}{path}/"
        brought_back = _verdict(parent.ours, absolute) == ""
        ignored_by = "" if brought_back else parent.ignored_by or _verdict(parent.gits, absolute) or ""
        rules = parent._replace(
            folder=folder, names=names, sources=sources, ignored_by=ignored_by, git_failure=""
        )
        if not brought_back and not parent.is_tracked(path):
            reason = why_leave_out_folder(folder.name, names, parent.names, top=parent.folder == self._root)
            rules = rules._replace(reason=reason)
        if ".git" in names and not rules.reason:
            own, shared = git.git_folders(folder)
            if own != shared and parent.in_repository:
                return rules._replace(reason="another work tree")
            rules = self._in_repository(rules, folder)
        return rules if rules.reason else self._with_ignore_files(rules)

    @staticmethod
    def _with_ignore_files(rules: Rules) -> Rules:
        gits, ours = (
            rules.sources.layer(rules.folder / name, rules.folder, rules.ignore_case)
            if name in rules.names
            else ()
            for name in IGNORE_FILES
        )
        if ATTRIBUTES_FILE in rules.names:
            rules = _with_attributes(rules, rules.folder)
        exclude, *inherited = rules.ours
        return rules._replace(gits=gits + rules.gits, ours=(exclude, *ours, *inherited))

    def _without_catch_all(self, rules: Rules) -> Rules:
        """A tarball may keep a `/*` that spared its files only because its repository tracked them."""
        visible = (self._prefix + name for name in rules.names if not name.startswith("."))
        if not all(_verdict(rules.gits, path + "/" * os.path.isdir(path)) for path in visible):
            return rules
        rules.sources.depend_on("no catch-all")
        return rules._replace(gits=tuple(Layer(globs.without("*", "/*"), base) for globs, base in rules.gits))

    def _from_above(self, rules: Rules, top: Path) -> Rules | None:
        """Add the rules of the folders above the root; None if they ignore it, since it was asked for."""
        folder = top
        for name in self._root.relative_to(top).parts:
            gits = rules.sources.layer(folder / ".gitignore", folder, rules.ignore_case) + rules.gits
            rules, folder = _with_attributes(rules._replace(gits=gits), folder), folder / name
            if _verdict(gits, folder.as_posix() + "/"):
                return None
        return rules if rules.tracked or top == self._root or top != Path.home() else None

    def _in_repository(self, rules: Rules, top: Path | None) -> Rules:
        """`rules`, with git's replaced by those of the work tree at `top`, or of no repository."""
        key = rules.folder / ".git" if top else rules.folder
        known = self._repositories.get(key)
        if known is None or known.git_failure or changed("", known.sources.stamps.items(), follow=True):
            known = self._repositories[key] = self._ask_git(rules.folder, top)
        rules.sources.stamps.update(known.sources.stamps)
        rules.sources.depend_on(known.sources.digest.digest())
        return known._replace(names=rules.names, sources=rules.sources, ours=rules.ours)

    def _ask_git(self, folder: Path, top: Path | None) -> Rules:
        sources = Sources()
        sources.note(*git.default_config_files())
        exclude_files, is_linked = [], False
        if top:
            own, shared = git.git_folders(top)
            sources.note(own / "index", shared / "config")
            exclude_files, is_linked = [shared / "info" / "exclude"], own != shared
        config, tracked, failure = git.default_config(), [], ""
        try:
            config = git.read_config(folder)
            if config.is_bare and not is_linked:
                top, exclude_files = None, []  # It has no files of its own, only work trees.
            if top:
                prefix = (folder.as_posix() + "/").removeprefix(self._prefix)
                tracked = sorted(prefix + path for path in git.list_tracked(folder))
        except git.GitError as error:
            failure = str(error) if top else ""
        sources.note(*config.files)
        sources.depend_on((bool(top), config.ignore_case))
        gits = tuple(
            layer
            for file in (*exclude_files, config.excludes_file)
            for layer in sources.layer(file, top or folder, config.ignore_case, follow=True)
        )
        return Rules(
            folder, (), sources, (), gits, tracked, bool(top), config.ignore_case, git_failure=failure
        )


def _base(folder: Path) -> str:
    return folder.as_posix().rstrip("/") + "/"


def _with_attributes(rules: Rules, folder: Path) -> Rules:
    file = folder / ATTRIBUTES_FILE
    found = Attributes(rules.sources.lines(file), str(file), ignore_case=rules.ignore_case)
    return rules._replace(attributes=(*rules.attributes, (found, _base(folder)))) if found else rules


def _verdict(layers: tuple[Layer, ...], absolute: str) -> str | None:
    """The strongest rule that ignores the path; empty if that rule is a negation; None if none applies."""
    for globs, base in layers:
        if rule := globs.rule_for(absolute[len(base) :]):
            return "" if rule.negated else f"it matches `{rule.pattern}` in {globs.source}"
    return None
