"""From a name such as `fastapi.HTTPException` to its definition in the installed package."""

import contextlib
import os
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from lodemap.errors import NotFoundError
from lodemap.index.base.progress import check_cancelled
from lodemap.index.base.rows import Analysis
from lodemap.index.resolve.resolver import resolver_of
from lodemap.index.search.installed.ecosystems import ECOSYSTEMS, Locate, Module
from lodemap.index.search.installed.stores import Stores, listing
from lodemap.index.search.qualified_names import split_qualified
from lodemap.index.search.targets import checked_lines, split_lines
from lodemap.index.search.unindexed import Parsed, Parser
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.facts import Definition
from lodemap.parsers.uses import TYPE_KINDS
from lodemap.records import Snippet
from lodemap.workspace.masking import mask
from lodemap.workspace.paths import printable

_MAX_PARTS, _MAX_IMPORTERS = 12, 20
_MAX_PARSED, _MAX_SEARCHED, _MAX_CANDIDATES = 60, 5000, 8
"""How many files are parsed in all; and in one package, how many are searched, and how many then parsed."""
_DEFINES = r"(?:class|def|func|function|fn|type|interface|struct|enum|trait|module|const|var|let|\))"
_BASE = r"(?:\b\w+\.)*\b[A-Z]\w*"
_SEPARATOR = re.compile(r"::|[.#\\]|->")


class _Found(NamedTuple):
    file: Path
    definitions: list[Definition]
    """Overloads, or none for the whole file."""


def show_installed(snapshot: Snapshot, parser: Parser, text: str) -> Snippet | None:
    """The source of a name or a path of an installed package. None if the text names no such package."""
    stores = Stores(snapshot)
    if not stores.all or not text.isprintable():
        return None
    reader = _Reader(stores, parser)
    return reader.by_path(text) or reader.by_name(text)


def imported_names(snapshot: Snapshot, text: str) -> Iterator[tuple[str, list[str]]]:
    """The module and the members that the tree's own imports make of a name such as `np.array`."""
    head, *members = split_qualified(text) or [text]
    resolver = resolver_of(snapshot)
    for unit in filter(None, map(resolver.program.parsed, snapshot.mentioning(head)[:_MAX_IMPORTERS])):
        for fact in unit.imports:
            name = (
                resolver.imports.local_name(unit, fact) or re.sub(r"/v\d+$", "", fact.module).split("/")[-1]
            )
            is_relative = fact.module.startswith(".")
            if (
                name == head
                and not is_relative
                and not resolver.program.rules(unit).locate(unit.path, fact.module)
            ):
                # In Python, `import a.b` binds `a`.
                is_top = not (fact.member or fact.alias) and fact.module.startswith(f"{head}.")
                yield head if is_top else fact.module, [*filter(None, [fact.member.strip("*")]), *members]


class _Reader:
    def __init__(self, stores: Stores, parser: Parser) -> None:
        self._stores, self._parser = stores, parser
        self._files: dict[Path, Parsed] = {}
        self._visited: set[tuple[Path, tuple[str, ...]]] = set()

    def by_path(self, text: str) -> Snippet | None:
        """A path as lodemap prints it, or from the folder of the packages; with lines or a name after it."""
        path, first, last = split_lines(text) or (text, 0, None)
        name = ""
        if not first and not self._file_at(path):
            path, _, name = text.rpartition(":")
        if not (file := self._file_at(path)):
            return None
        shown = self._stores.name_of(file)
        if (parsed := self._parsed(file)).why_left_out:
            raise NotFoundError(
                f"{printable(shown)} is not shown ({parsed.why_left_out}); name a source file"
            )
        if name and not (named := _named(parsed, split_qualified(name), exact=False)):
            raise NotFoundError(f"{printable(shown)} defines no {name}; show the file, or a range of it")
        if name or not first:
            return self._snippet(_Found(file, named if name else []), "")
        lines = checked_lines(shown, len(parsed.lines), first, last)
        around = [each for each in parsed.definitions if each.start_line <= first <= each.end_line]
        if around and last is None:
            return self._snippet(_Found(file, around[-1:]), "")
        return Snippet(shown, *lines, "\n".join(parsed.lines[lines[0] - 1 : lines[1]]))

    def by_name(self, text: str) -> Snippet | None:
        """The longest start of the text that is a module decides, and else an import of the tree."""
        cuts = [found.start() for found in _SEPARATOR.finditer(text)][:_MAX_PARTS]
        readings = [(text[:cut], split_qualified(text[cut:])) for cut in (len(text), *reversed(cuts))]
        lacking, tried = "", set()
        for name, members in chain(readings, imported_names(self._stores.snapshot, text)):
            for locate in () if (name, *members) in tried else ECOSYSTEMS:
                for module in locate(self._stores, name, None):
                    if found := self._in_module(locate, module, members):
                        is_own = module.folder and found.file.is_relative_to(module.folder)
                        how = "installed" if is_own or found.file == module.entry else "through"
                        return self._snippet(found, f"{how}: {printable(mask(module.package))}")
                    lacking = lacking or self._lacking(module, members)
            tried.add((name, *members))
        if lacking:
            raise NotFoundError(lacking)
        return None

    def _file_at(self, path: str) -> Path | None:
        folders = [self._stores.root, *(store.folder for store in self._stores.all if "/" in path)]
        return next(filter(None, (self._stores.file(folder / path) for folder in folders)), None)

    def _lacking(self, module: Module, members: Sequence[str]) -> str:
        package = f"the installed {printable(mask(module.package))}"
        problem = f"defines no {'.'.join(members)} in source" if members else "has no main file"
        names = (
            [each for each in listing(module.folder) if each.endswith(module.suffixes)]
            if module.folder
            else []
        )
        start = module.entry or (module.folder / names[0] if module.folder and names else None)
        advice = f"show {printable(self._stores.name_of(start))}" if start else "name a definition in it"
        return f"{package} {problem}; check the name, or {advice}"

    def _in_module(self, locate: Locate, module: Module, members: Sequence[str]) -> _Found | None:
        if module.entry and (found := self._follow(locate, module.entry, members)):
            return found
        return self._search(locate, module, members) if members else None

    def _follow(self, locate: Locate, file: Path, members: Sequence[str]) -> _Found | None:
        """What a file means by a name: its own definition, an inherited member, or what it imports."""
        if not members:
            return _Found(file, [])
        if (file, tuple(members)) in self._visited or len(self._files) > _MAX_PARSED:
            return None
        self._visited.add((file, tuple(members)))
        parsed, (head, *rest) = self._parsed(file), members
        own = _named(parsed, members, exact=True)
        facts = [fact for fact in parsed.imports if (fact.alias or fact.member or fact.module) == head]
        # A variable beside an import of the same name is a fallback, as in `except ImportError: x = None`.
        if own and not (facts and own[0].kind == "variable"):
            return _Found(file, own)
        wildcards = [fact for fact in parsed.imports if fact.member == "*" and not fact.alias]
        for fact in facts + wildcards:
            inner = members if fact in wildcards else [*filter(None, [fact.member.strip("*")]), *rest]
            # In Python, what is imported from a package may be a module of it.
            submodule = f"{fact.module.removesuffix('.')}.{inner[0]}" if inner and fact.member else ""
            for name, wanted in ((fact.module, inner), (submodule, inner[1:])):
                for module in islice(locate(self._stores, name, file), 1) if name else ():
                    if found := module.entry and self._follow(locate, module.entry, wanted):
                        return found
        others = _stand_ins(parsed, head, bool(rest))
        meant = (self._follow(locate, file, [*other.split("."), *rest]) for other in others)
        return next(filter(None, meant), _Found(file, own) if own else None)

    def _search(self, locate: Locate, module: Module, members: Sequence[str]) -> _Found | None:
        """Where no import leads to a name: the shallowest file of the package that defines it."""
        for name in dict.fromkeys((members[-1], *members[-2:-1])):
            defines = re.compile(
                rf"{_DEFINES}[ \t]+{re.escape(name)}\b|\n\s*{re.escape(name)}\s*[=:(<]".encode()
            )
            files = (file for file in self._sources(module) if self._holds(file, name.encode(), defines))
            for file in islice(filter(None, map(self._stores.file, map(Path, files))), _MAX_CANDIDATES):
                # The start of the name may be that of modules, which only the path spells.
                folders = {part.partition(".")[0].lower() for part in file.parts}
                wanted = [each for each in members[:-1] if each.lower() not in folders] + [members[-1]]
                for each in (members, members[-2:] if len(wanted) < 2 else wanted, wanted):
                    if own := _named(self._parsed(file), each, exact=False):
                        return _Found(file, own)
                if name != members[-1] and (found := self._follow(locate, file, members[-2:])):
                    return found
        return None

    def _sources(self, module: Module) -> Iterator[str]:
        """Breadth first, and through no link. A file has yet to be admitted, which is slow."""
        folders, count = [str(module.folder)] if module.folder else [], 0
        for folder in folders:
            check_cancelled()
            names = sorted(listing(folder), key=lambda name: not name.endswith(module.suffixes[:3]))
            for name in names:
                path = os.path.join(folder, name)
                if (count := count + 1) > _MAX_SEARCHED:
                    return
                if name.endswith(module.suffixes):
                    yield path
                elif os.path.isdir(path) and not os.path.islink(path) and name != "node_modules":
                    folders.append(path)

    def _holds(self, file: str, name: bytes, defines: re.Pattern[bytes]) -> bool:
        with contextlib.suppress(OSError):
            return name in (data := self._stores.read(file)) and bool(defines.search(b"\n" + data))
        return False

    def _parsed(self, file: Path) -> Parsed:
        if file not in self._files:
            try:
                self._files[file] = self._parser.parse(file.as_posix(), self._stores.read(file))
            except OSError as error:
                self._files[file] = Parsed(Analysis(error.strerror or "unreadable"))
        return self._files[file]

    def _snippet(self, found: _Found, note: str) -> Snippet:
        parsed, path = self._parsed(found.file), self._stores.name_of(found.file)
        if parsed.why_left_out:
            raise NotFoundError(f"{printable(path)} is not shown ({parsed.why_left_out}); name a source file")
        first, last = 1, len(parsed.lines)
        if found.definitions:
            first, last = found.definitions[0].doc_line, found.definitions[-1].end_line
        return Snippet(path, first, last, "\n".join(parsed.lines[first - 1 : last]), note)


def _named(parsed: Parsed, members: Sequence[str], *, exact: bool) -> list[Definition]:
    """The first definition of a name, with the overloads that follow it. Unless `exact`, at any depth."""
    dotted, found = ".".join(members), list[Definition]()
    for wanted in (dotted,) if exact else (dotted, f".{dotted}"):
        for each in parsed.definitions:
            name = each.qualified_name
            if found and name != found[0].qualified_name and each.start_line > found[-1].end_line:
                break
            if name == wanted or (wanted.startswith(".") and name.endswith(wanted)):
                found.append(each)
        if found:
            break
    return found


def _stand_ins(parsed: Parsed, name: str, has_members: bool) -> list[str]:
    """The names in a file that stand for `name`: one exported under it or, for a member, its type's bases."""
    text = "\n".join(parsed.lines)
    default = r"|^export (?:default|=) (?:function |class )?([\w$]+)" if name == "default" else "|(?!)()"
    exported = re.findall(rf"(?m)(?<![\w$])([\w$]+) as {re.escape(name)}\s*[,}}]{default}", text)
    types = [each for each in parsed.definitions if each.qualified_name == name and each.kind in TYPE_KINDS]
    heads = (each.signature.partition(name)[2] for each in types if has_members)
    return [*map("".join, exported), *(word for head in heads for word in re.findall(_BASE, head))]
