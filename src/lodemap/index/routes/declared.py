"""The routes that one framework declares in each file, with their full paths and their handlers."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from lodemap.index.resolve.file.types import SymbolId
from lodemap.index.routes.frameworks import frameworks_of
from lodemap.index.routes.handlers import Handlers, Handling
from lodemap.index.routes.routers import Prefix, Routers
from lodemap.index.routes.sources import Sources
from lodemap.parsers.routing.framework import ANY, METHODS, Declaration, Framework
from lodemap.parsers.routing.paths import UNKNOWN, joined, standard
from lodemap.parsers.routing.reading import declarations_in, words_of
from lodemap.parsers.routing.syntax import Code, Expression
from lodemap.workspace.paths import parent_of

_METHOD = re.compile(rf"(?:\b|_|Method)({'|'.join(METHODS)})\W*$", re.I)
_ROOTED = re.compile(rf"[/*]|\^?\\/|[A-Z]+ +/|{UNKNOWN}/|$")
_LEADING_METHOD = re.compile(rf"({'|'.join(METHODS)})\s+")


class Lines(NamedTuple):
    path: str
    first: int
    last: int


class Route(NamedTuple):
    method: str
    url: str
    """The full path, in the standard notation."""
    declared: Lines
    handler: SymbolId | Lines | None
    """Lines are those of a function with no name. None if it is outside the tree, or is not found."""
    owner: SymbolId | None
    """The class that the declaration names, or that holds it."""
    name: str
    """The name by which code asks for its URL."""

    @property
    def label(self) -> str:
        return f"{self.method} {self.url}"


class Declared:
    def __init__(self, sources: Sources, framework: Framework) -> None:
        self.framework = framework
        self._sources, self._program = sources, sources.program
        self._routers = Routers(sources, framework, self._codes)
        self._handlers = Handlers(sources, framework)
        self.routes_in = cache(self._routes_in)
        self._handled = cache(self._handled_in)
        self._code = cache(self._read)
        self._class_prefixes = cache(self._prefixes_by_class)

    @cached_property
    def candidates(self) -> frozenset[str]:
        """The files that may have declarations or mounts. Only the index is read to find them."""
        words, snapshot = words_of(self.framework), self._sources.snapshot
        paths = {path for word in words for path in snapshot.mentioning(word)} if words else snapshot.files()
        return frozenset(filter(re.compile(self.framework.paths).search, paths))

    def _read(self, path: str) -> Code | None:
        file = self._sources.snapshot.file(path)
        if (
            not file
            or not self._sources.serves(path)
            or self.framework not in frameworks_of(file.language)
            or not re.search(self.framework.paths, path)
        ):
            return None
        return (
            self._sources.code(path)
            if re.search(self.framework.sign, self._sources.snapshot.text(path))
            else None
        )

    def _codes(self) -> list[Code]:
        return list(filter(None, map(self._code, sorted(self.candidates))))

    def _handled_in(self, path: str) -> list[tuple[Declaration, str, Handling]]:
        """A file's declarations, each with its own path and a handler. No prefix is looked for yet."""
        if not (code := self._code(path)):
            return []
        found = []
        for declaration in self._merged(list(filter(self._is_route, declarations_in(code, self.framework)))):
            for text in self._paths(declaration):
                leading = _LEADING_METHOD.match(text)
                methods = [leading[1]] if leading else self._methods(declaration)
                own = text[leading.end() if leading else 0 :].lstrip(UNKNOWN)
                found += [(declaration, own, each) for each in self._handlers.of(declaration, methods)]
        return found

    def _routes_in(self, path: str) -> list[Route]:
        return list(dict.fromkeys(route for each in self._handled(path) for route in self._routes(*each)))

    def gives_routes_to(self, path: str, symbol: SymbolId) -> bool:
        return any(symbol in (each.handler, each.owner) for _, _, each in self._handled(path))

    def has_unnamed_handlers(self, path: str) -> bool:
        return any(isinstance(each.handler, Expression) for _, _, each in self._handled(path))

    def _is_route(self, declaration: Declaration) -> bool:
        """Tell a declaration from a client's request, a look-up or a mock that is written in the same way."""
        call, handler = declaration.at, declaration.handler
        if call.is_annotation and not call.receiver:
            symbol = self._sources.annotated(call)
            return symbol is not None and not self._sources.is_class(symbol)
        if not call.is_annotation and not self.framework.routers:
            return True
        if not call.receiver or (isinstance(handler, Expression) and (handler.is_string or handler.is_map)):
            return False
        if self._routers.group_under(call):
            return True
        if not declaration.path or not any(map(_ROOTED.match, self._paths(declaration))):
            return False
        return bool(
            not isinstance(handler, Expression)
            or call.name.upper() not in METHODS
            or re.fullmatch(self.framework.routers, list(call.receivers())[-1].text)
            or (self._routers.is_on_parameter(call) and self._handlers.behind(handler))
        )

    def _merged(self, declarations: list[Declaration]) -> list[Declaration]:
        """Join the annotations of one definition where one gives the path and the others the methods."""
        found, by_definition = [], defaultdict(list)
        for each in declarations:
            if each.at.is_annotation and not each.at.receiver:
                by_definition[self._sources.annotated(each.at)].append(each)
            else:
                found.append(each)
        for group in by_definition.values():
            placing = [each for each in group if each.path and each.methods in ((), (ANY,))]
            verbs = [each for each in group if not each.path and placing]
            methods = tuple(method for each in verbs for method in each.methods)
            found += [each._replace(methods=methods or each.methods) for each in placing]
            found += [each for each in group if each not in placing and each not in verbs]
        return found

    def _paths(self, declaration: Declaration) -> tuple[str, ...]:
        """A path of which nothing is known declares no route that could be listed."""
        group = self._routers.group_under(declaration.at)
        path = "" if group and group.is_single else declaration.path
        texts = (path,) if isinstance(path, str) else self._sources.texts(path)
        return tuple(each for each in texts if UNKNOWN not in each or each.strip(f"{UNKNOWN}/"))

    def _methods(self, declaration: Declaration) -> list[str]:
        found: list[str] = []
        for stated in declaration.methods:
            if isinstance(stated, str):
                found.append(stated.upper())
                continue
            texts = self._sources.texts(stated)
            if UNKNOWN in texts:
                texts = tuple(each.text for each in (stated.items if stated.is_list else [stated]))
            found += [match[1].upper() if (match := _METHOD.search(each)) else ANY for each in texts]
        return list(dict.fromkeys(found))

    def _routes(self, declaration: Declaration, own: str, handling: Handling) -> Iterator[Route]:
        call, handler, name = declaration.at, handling.handler, handling.name
        named = handler or handling.owner
        if not name and self.framework.names_handlers and isinstance(named, SymbolId):
            name = self._program.definition(named).name
        declared = self._lines(call, call.name_span[0])
        place = self._lines(handler, handler.start) if isinstance(handler, Expression) else handler
        for url in self._urls(declaration, own, handling):
            yield Route(handling.method, url, declared, place, handling.owner, name)

    def _lines(self, expression: Expression, start: int) -> Lines:
        unit = self._sources.unit(expression)
        return Lines(unit.path, unit.line(start), unit.line(expression.end - 1))

    def _urls(self, declaration: Declaration, own: str, handling: Handling) -> Iterator[str]:
        call, framework = declaration.at, self.framework
        prefixes = self._routers.prefixes_at(call)
        if call.is_annotation and not call.receiver and handling.owner:
            prefixes = [(*outer, each) for outer in prefixes for each in self._of_class(handling.owner)]
        if framework.absolute and own.startswith(framework.absolute):
            prefixes, own = [()], own.removeprefix("~")
        root = self._root_prefix(call.code.path)
        for prefix in prefixes:
            if own or any(prefix) or not framework.needs_path:
                url = joined([*root, *prefix, standard(own, is_regex=declaration.is_regex), handling.path])
                url = self._with_tokens(url, handling)
                yield url if framework.keeps_slash else url.rstrip("/") or "/"

    def _with_tokens(self, url: str, handling: Handling) -> str:
        if self.framework.tokens and handling.owner and isinstance(handling.handler, SymbolId):
            names = (self._program.definition(each).name for each in (handling.owner, handling.handler))
            for token, text in self.framework.tokens(*names).items():
                url = url.replace(token, text)
        return url

    def _of_class(self, owner: SymbolId) -> list[str]:
        """The prefixes in the annotations of a class, or else of the nearest base that has any."""
        ancestors = self._sources.resolver.hierarchy.linearization(owner)
        return next(filter(None, (self._class_prefixes(each.path).get(each) for each in ancestors)), [""])

    def _prefixes_by_class(self, path: str) -> dict[SymbolId | None, list[str]]:
        found: dict[SymbolId | None, list[str]] = defaultdict(list)
        code = self._sources.code(path)
        for group in self.framework.groups:
            for call in code.calls(group.names.split("|")) if code else ():
                if call.is_annotation:
                    found[self._sources.annotated(call)] += self._routers.written(call, group.prefix)
        return found

    def _root_prefix(self, path: str) -> Prefix:
        return tuple(prefix for folder, prefix in self._folder_prefixes if f"/{path}".startswith(folder))[-1:]

    @cached_property
    def _folder_prefixes(self) -> list[tuple[str, str]]:
        """The prefixes that calls and settings give to all that is below a folder. A later one wins."""
        framework, snapshot = self.framework, self._sources.snapshot
        paths = {path for name in framework.root_prefix for path in self._program.mentioning(name)}
        found = [
            (parent_of(code.path), self._routers.written(call, (0,))[0])
            for code in filter(None, map(self._code, sorted(paths, key=lambda path: (path.count("/"), path))))
            for call in code.calls(framework.root_prefix)
        ]
        for path in sorted(path for name in framework.settings for path in snapshot.files_named(name)):
            stated = framework.read_settings(snapshot.text(path)) if framework.read_settings else ()
            found += [(posixpath.join(parent_of(path), folder), standard(each)) for folder, each in stated]
        return [(posixpath.normpath(f"/{folder}").rstrip("/") + "/", prefix) for folder, prefix in found]
