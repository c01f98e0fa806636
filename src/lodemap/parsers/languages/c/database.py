"""The include folders that a `compile_commands.json` gives each source file."""

import json
import posixpath
import re
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from lodemap.parsers.modules import join
from lodemap.parsers.tree import FileTree
from lodemap.workspace.paths import ancestors

# The compiler searches by the kind of option first, and only then by its place on the command line.
_ORDER = {
    "-iquote": 0,
    **dict.fromkeys(("-I", "/I", "--include-directory"), 1),
    **dict.fromkeys(("-isystem", "-imsvc", "/imsvc", "-external:I", "/external:I"), 2),
    "-idirafter": 3,
}
_OPTION = re.compile(rf"({'|'.join(_ORDER)})=?(.*)", re.S)
_MAX_RESPONSE_FILES = 50
_ENTRIES_SAMPLED = 100


class SearchPath(NamedTuple):
    quoted: tuple[str, ...]
    angled: tuple[str, ...]


class CompileCommands:
    """Its paths are those of the machine that wrote it, so the root is found from the files it lists."""

    def __init__(self, tree: FileTree, text: str) -> None:
        entries = _entries(text)
        sources = [_absolute(entry, entry["file"]) for entry in entries]
        self._tree = tree
        self._root = _root_of(tree, sources[:: len(sources) // _ENTRIES_SAMPLED + 1])
        self._by_source: dict[str, dict[str, Any]] = {}
        self._by_folder: dict[str, dict[str, Any]] = {}
        for absolute, entry in sorted(
            zip(sources, entries, strict=True), key=lambda pair: pair[0].count("/")
        ):
            if source := self._relative(absolute):
                self._by_source.setdefault(source, entry)
                for folder in ancestors(source):
                    self._by_folder.setdefault(folder, entry)

    def of(self, source: str) -> SearchPath | None:
        entry = self._by_source.get(source)
        return self._search_path(entry) if entry else None

    def near(self, path: str) -> SearchPath | None:
        """A file with no entry of its own, such as a header, takes the entry of the nearest source file."""
        entry = next(filter(None, map(self._by_folder.get, ancestors(path))), None)
        return self._search_path(entry) if entry else None

    def _search_path(self, entry: dict[str, Any]) -> SearchPath:
        options = _include_options(self._expanded(entry))
        return _search_path((option, self._relative(_absolute(entry, folder))) for option, folder in options)

    def _expanded(self, entry: dict[str, Any]) -> Iterator[str]:
        """The arguments, with each `@file` replaced by the arguments in that response file."""
        pending, read = _arguments(entry)[::-1], 0
        while pending:
            argument = pending.pop()
            if argument == "--options-file" and pending:  # This is how nvcc spells it.
                argument = f"@{pending.pop()}"
            if not argument.startswith("@"):
                yield argument
            elif read < _MAX_RESPONSE_FILES and (path := self._relative(_absolute(entry, argument[1:]))):
                text = self._tree.text(path) if self._tree.has(path) else self._tree.build_records()[path]
                pending += _split(entry, text)[::-1]
                read += 1

    def _relative(self, absolute: str) -> str | None:
        if self._root is None or not f"{absolute}/".startswith(self._root):
            return None
        return absolute[len(self._root) :]


def flags_search_path(folder: str, text: str) -> SearchPath:
    """The folders in a `compile_flags.txt`, which has one argument on a line for all the files below it."""
    options = _include_options(line.strip() for line in text.splitlines())
    return _search_path((option, join(folder, each.strip())) for option, each in options)


def _search_path(options: Iterable[tuple[str, str | None]]) -> SearchPath:
    ordered = sorted(options, key=lambda option: _ORDER[option[0]])
    inside = [(option, folder) for option, folder in ordered if folder is not None]
    return SearchPath(
        tuple(folder for _, folder in inside),
        tuple(folder for option, folder in inside if option != "-iquote"),
    )


def _entries(text: str) -> list[dict[str, Any]]:
    try:
        entries = json.loads(text)
    except ValueError, RecursionError:
        return []
    return [
        entry
        for entry in (entries if isinstance(entries, list) else ())
        if isinstance(entry, dict) and all(isinstance(entry.get(key), str) for key in ("file", "directory"))
    ]


def _absolute(entry: dict[str, Any], path: str) -> str:
    path = path.replace("\\", "/")
    return posixpath.normpath(path) if path[1:2] == ":" else join(entry["directory"].replace("\\", "/"), path)


def _root_of(tree: FileTree, sources: list[str]) -> str | None:
    """The prefix to strip so that as many of the paths as possible name files of the tree."""
    votes = Counter(
        source[:cut]
        for source in sources
        for cut in (0, *(slash.end() for slash in re.finditer("/", source)))
        if tree.has(source[cut:])
    )
    return votes.most_common(1)[0][0] if votes else None


def _arguments(entry: dict[str, Any]) -> list[str]:
    if isinstance(entry.get("arguments"), list):
        return list(map(str, entry["arguments"]))
    return _split(entry, str(entry.get("command", "")))


def _split(entry: dict[str, Any], command: str) -> list[str]:
    is_windows = entry["directory"][1:2] == ":"
    try:
        return shlex.split(command.replace("\\", "/") if is_windows else command)
    except ValueError:
        return command.split()


def _include_options(arguments: Iterable[str]) -> Iterator[tuple[str, str]]:
    remaining = iter(arguments)
    for argument in remaining:
        if option := _OPTION.fullmatch(argument):
            yield option[1], option[2] or next(remaining, ".")
