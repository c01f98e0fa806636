"""Find the file, lines or definition that a user's path or TARGET refers to."""

import os
import re
from typing import TYPE_CHECKING, NamedTuple

from lodemap import lazy
from lodemap.errors import AmbiguousError, NotFoundError, UsageError
from lodemap.index.search.qualified_names import is_route, lies_within, split_qualified
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.facts import Definition
from lodemap.parsers.uses import DECLARATION, FUNCTION_KINDS, TYPE_KINDS
from lodemap.workspace.file_roles import Role
from lodemap.workspace.paths import name_of, printable, relative_path

if TYPE_CHECKING:
    import rapidfuzz

    from lodemap.index.resolve import inheritance
    from lodemap.index.routes import lookup as routes
    from lodemap.index.routes.declared import Route
    from lodemap.index.search import symbols
else:
    rapidfuzz = lazy.module("rapidfuzz")
    inheritance = lazy.module("lodemap.index.resolve.inheritance")
    routes = lazy.module("lodemap.index.routes.lookup")
    symbols = lazy.module("lodemap.index.search.symbols")

MAX_TARGET_LENGTH = 4096
_LISTED_CANDIDATES = 20
_LINES = re.compile(r"(?P<path>.+?)(?::|#L)(?P<first>\d{1,9})(?:-L?(?P<last>\d{1,9})|:\d+)?", re.DOTALL)


class Target(NamedTuple):
    """A definition, if `ordinal` is set; else some lines of a file, or all of them."""

    path: str
    ordinal: int | None
    start_line: int
    end_line: int


def find_file(snapshot: Snapshot, typed: str | os.PathLike[str]) -> str:
    path = relative_path(snapshot.root, typed)
    if snapshot.has(path):
        return path
    if snapshot.is_folder(path):
        raise UsageError(f"{path or '.'} is a folder: name a file in it")
    raise not_indexed(snapshot, path)


def not_indexed(snapshot: Snapshot, path: str) -> NotFoundError:
    if reason := snapshot.why_absent(path):
        return NotFoundError(f"{printable(path)} is not indexed: {reason}")
    near = snapshot.files_named(name_of(path))
    near = sorted(near, key=lambda other: -rapidfuzz.fuzz.ratio(path, other))[:3] or [
        match[0]
        for match in rapidfuzz.process.extract(
            path, list(snapshot.files()), scorer=rapidfuzz.fuzz.ratio, limit=3, score_cutoff=70
        )
    ]
    return NotFoundError(f"no file {printable(path)} in {snapshot.root}{_did_you_mean(near)}")


def find_target(snapshot: Snapshot, typed: str) -> Target:
    """A name, a qualified name, `path:qualified_name`, `path:line`, `path:first-last`, a path or a route."""
    if not (text := typed.strip()) or len(text) > MAX_TARGET_LENGTH:
        raise UsageError("name a target: a symbol, path:symbol, path:line or a path")
    text = text.encode(errors="replace").decode()
    if _is_file(snapshot, text) or _is_unindexed_file(snapshot, text):
        path = find_file(snapshot, text)
        return Target(path, None, 1, len(snapshot.lines(path)))
    if found := routes_named(snapshot, text):
        place = routes.place_of(found[0])
        return _definition(snapshot, *place) if len(place) == 2 else Target(place[0], None, *place[1:])
    if lines := split_lines(text):
        return _at_lines(snapshot, find_file(snapshot, lines[0]), *lines[1:])
    for colon in re.finditer(":+", text):
        if _is_file(snapshot, head := text[: colon.start()]) or (colon[0] == ":" and "/" in head):
            path, name = find_file(snapshot, head), text[colon.end() :]
            return _only(snapshot, text, _meant(snapshot, name, path), name)
    candidates = _meant(snapshot, text)
    if not candidates and ("/" in text or os.path.lexists(snapshot.root / text.partition(":")[0])):
        find_file(snapshot, text.partition(":")[0])
    return _only(snapshot, text, candidates, text)


def split_lines(text: str) -> tuple[str, int, int | None] | None:
    """The parts of `path:line` or `path:first-last`."""
    if not (found := _LINES.fullmatch(text)):
        return None
    return found["path"], int(found["first"]), int(found["last"]) if found["last"] else None


def checked_lines(path: str, length: int, first: int, last: int | None) -> tuple[int, int]:
    """The first and last of some lines, within a file of this length."""
    if first < 1 or (last is not None and last < first):
        raise UsageError("lines count from 1, and a range runs from its first line to its last")
    if first > length:
        raise NotFoundError(f"{printable(path)} has {length} lines, so no line {first}; try its outline")
    return first, min(last or first, length)


def routes_named(snapshot: Snapshot, text: str) -> list[Route]:
    """The routes of `POST /users/{id}` or `/users/{id}`; none if the text is some other kind of target."""
    if not is_route(text) or (
        text.startswith("/") and os.path.lexists(text.partition(":")[0]) and text != "/"
    ):
        return []
    return routes.find_routes(snapshot, text)


def named(snapshot: Snapshot, text: str) -> list[tuple[str, int]]:
    """The definitions with this name, which may be qualified by owners, or by folders and module too."""
    *qualifiers, name = split_qualified(text) or [text]
    if (whole := snapshot.defined(text)) or (name == text):
        return whole
    # In JavaScript `#` starts a private name; elsewhere it joins a class to its member.
    if text.removesuffix("()").endswith(f"#{name}") and (
        private := _qualified(snapshot, qualifiers, f"#{name}")
    ):
        return private
    return _qualified(snapshot, qualifiers, name)


def _qualified(snapshot: Snapshot, qualifiers: list[str], name: str) -> list[tuple[str, int]]:
    dotted = ".".join([*qualifiers, name])
    found = [(path, n, snapshot.definitions(path)[n].qualified_name) for path, n in snapshot.defined(name)]
    return (
        [(path, n) for path, n, qualified in found if qualified == dotted]
        or [(path, n) for path, n, qualified in found if qualified.endswith("." + dotted)]
        or [(path, n) for path, n, qualified in found if lies_within(qualifiers, path, qualified)]
    )


def _meant(snapshot: Snapshot, text: str, path: str = "") -> list[tuple[str, int]]:
    """The definitions that a target's name may refer to, in the file at `path` or anywhere."""
    if path:  # A name may hold any character, so the form that lodemap prints is matched as a whole.
        definitions = enumerate(snapshot.definitions(path))
        if whole := [(path, n) for n, definition in definitions if definition.qualified_name == text]:
            return whole
    found = [one for one in named(snapshot, text) if not path or one[0] == path]
    *qualifiers, name = split_qualified(text) or [text]
    if (
        not qualifiers
        or snapshot.defined(text)
        or any(_is_member_of(snapshot, one, qualifiers) for one in found)
    ):
        return found
    owners = [one for one in named(snapshot, ".".join(qualifiers)) if not path or one[0] == path]
    return (
        sorted({member for owner in owners for member in inheritance.inherited(snapshot, *owner, name)})
        or found
    )


def _is_member_of(snapshot: Snapshot, symbol: tuple[str, int], owners: list[str]) -> bool:
    parts = snapshot.definitions(symbol[0])[symbol[1]].qualified_name.split(".")
    return parts[-1 - len(owners) : -1] == owners


def _is_file(snapshot: Snapshot, text: str) -> bool:
    try:
        return snapshot.has(relative_path(snapshot.root, text))
    except NotFoundError:
        return False


def _is_unindexed_file(snapshot: Snapshot, text: str) -> bool:
    """Whether this is the path of an unindexed file, such as `.env`, and so not a symbol name."""
    return "." in text and os.path.isfile(snapshot.root / text)


def _at_lines(snapshot: Snapshot, path: str, first: int, last: int | None) -> Target:
    lines = checked_lines(path, len(snapshot.lines(path)), first, last)
    if last is None and (ordinal := snapshot.enclosing(path, first)) is not None:
        return _definition(snapshot, path, ordinal)
    return Target(path, None, *lines)


def _definition(snapshot: Snapshot, path: str, ordinal: int) -> Target:
    definition = snapshot.definitions(path)[ordinal]
    return Target(path, ordinal, definition.start_line, definition.end_line)


def _only(snapshot: Snapshot, text: str, found: list[tuple[str, int]], name: str) -> Target:
    if not found:
        near = [
            f"{symbol.path}:{symbol.qualified_name}"
            for symbol in symbols.search_names(snapshot, name, limit=3)
        ]
        raise NotFoundError(f"no symbol or file is called {printable(text)}{_did_you_mean(near)}")
    found = _primary_matches(snapshot, found)
    if len({path for path, _ in found}) == 1:
        # In `path:name`, prefer the top-level symbol to a member, since it has no longer name to use.
        is_in_file = text != name
        definitions = snapshot.definitions(found[0][0])
        found = [one for one in found if is_in_file and definitions[one[1]].qualified_name == name] or found
        if len({definitions[ordinal].qualified_name for _, ordinal in found}) == 1:
            return _joined(snapshot, found)
    raise _ambiguous(snapshot, text, found)


def _primary_matches(snapshot: Snapshot, found: list[tuple[str, int]]) -> list[tuple[str, int]]:
    """Drop secondary matches: prototypes, constructors named after their type, and headings."""
    definitions = {one: snapshot.definitions(one[0])[one[1]] for one in found}
    types = {each.name for each in definitions.values() if each.kind in TYPE_KINDS}

    def stands_in(each: Definition) -> bool:
        is_constructor = (
            each.kind in FUNCTION_KINDS and each.qualified_name.split(".")[-2:] == [each.name] * 2
        )
        return each.kind == DECLARATION or (is_constructor and each.name in types)

    code = [one for one in found if definitions[one].kind != "section"] or found
    return [one for one in code if not stands_in(definitions[one])] or code


def _joined(snapshot: Snapshot, found: list[tuple[str, int]]) -> Target:
    """Merge several definitions of one name in one file, such as overloads, into a single target."""
    targets = [_definition(snapshot, *one) for one in found]
    longest = max(targets, key=lambda target: target.end_line - target.start_line)
    return longest._replace(start_line=targets[0].start_line, end_line=targets[-1].end_line)


def _ambiguous(snapshot: Snapshot, text: str, found: list[tuple[str, int]]) -> AmbiguousError:
    def role(one: tuple[str, int]) -> Role:
        info = snapshot.file(one[0])
        return info.role if info else Role.SOURCE

    ranked = sorted(found, key=role)
    listed = tuple(
        dict.fromkeys(
            f"{p}:{snapshot.definitions(p)[n].qualified_name}" for p, n in ranked[:_LISTED_CANDIDATES]
        )
    )
    rest = len(found) - _LISTED_CANDIDATES
    more = f", and {rest} more that a symbol search lists" if rest > 0 else ""
    return AmbiguousError(
        f"{printable(text)} is ambiguous; name one of: {', '.join(map(printable, listed))}{more}", listed
    )


def _did_you_mean(near: list[str]) -> str:
    return f"; did you mean {', '.join(map(printable, near))}?" if near else ""
