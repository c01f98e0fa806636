"""What a user's path or TARGET names in the index."""

import os
import re
from typing import NamedTuple

from lodemap.errors import AmbiguousError, NotFoundError, UsageError
from lodemap.index.view import View
from lodemap.parsers.facts import Definition
from lodemap.parsers.uses import DECLARATION, FUNCTION_KINDS, TYPE_KINDS
from lodemap.workspace.kinds import Role
from lodemap.workspace.places import name_of, printable, relative_path

MAX_TARGET_LENGTH = 4096
_LISTED_CANDIDATES = 20
_LINES = re.compile(r"(?P<path>.+?)(?::|#L)(?P<first>\d{1,9})(?:-L?(?P<last>\d{1,9})|:\d+)?", re.DOTALL)
_QUALIFIER = re.compile(r"::|[.#\\]|->")


class Target(NamedTuple):
    """A definition, if `ordinal` is set; else some lines of a file, or all of them."""

    path: str
    ordinal: int | None
    start_line: int
    end_line: int


def find_file(view: View, typed: str | os.PathLike[str]) -> str:
    path = relative_path(view.root, typed)
    if view.has(path):
        return path
    if view.is_folder(path):
        raise UsageError(f"{path or '.'} is a folder: name a file in it")
    raise not_indexed(view, path)


def not_indexed(view: View, path: str) -> NotFoundError:
    if reason := view.why_absent(path):
        return NotFoundError(f"{printable(path)} is not indexed: {reason}")
    from rapidfuzz import fuzz, process

    near = view.files_named(name_of(path))
    near = sorted(near, key=lambda other: -fuzz.ratio(path, other))[:3] or [
        match[0]
        for match in process.extract(path, list(view.files()), scorer=fuzz.ratio, limit=3, score_cutoff=70)
    ]
    return NotFoundError(f"no file {printable(path)} in {view.root}{_did_you_mean(near)}")


def find_target(view: View, typed: str) -> Target:
    """A name, a qualified name, `path:qualified_name`, `path:line`, `path:first-last` or a path."""
    if not (text := typed.strip()) or len(text) > MAX_TARGET_LENGTH:
        raise UsageError("name a target: a symbol, path:symbol, path:line or a path")
    text = text.encode(errors="replace").decode()
    lines = _LINES.fullmatch(text)
    if _is_file(view, text) or _is_unindexed_file(view, text):
        path = find_file(view, text)
        return Target(path, None, 1, len(view.lines(path)))
    if lines:
        return _at_lines(view, find_file(view, lines["path"]), int(lines["first"]), lines["last"])
    for colon in re.finditer(":+", text):
        if _is_file(view, head := text[: colon.start()]) or (colon[0] == ":" and "/" in head):
            path, name = find_file(view, head), text[colon.end() :]
            return _only(view, text, _meant(view, name, path), name)
    candidates = _meant(view, text)
    if not candidates and ("/" in text or os.path.lexists(view.root / text.partition(":")[0])):
        find_file(view, text.partition(":")[0])
    return _only(view, text, candidates, text)


def split_qualified(text: str) -> list[str]:
    return [part for part in _QUALIFIER.split(text.removesuffix("()")) if part]


def named(view: View, text: str) -> list[tuple[str, int]]:
    """The definitions with this name, which may be qualified by owners, or by folders and module too."""
    *qualifiers, name = split_qualified(text) or [text]
    if (whole := view.defined(text)) or (name == text):
        return whole
    # In JavaScript `#` starts a private name; elsewhere it joins a class to its member.
    if text.removesuffix("()").endswith(f"#{name}") and (private := _qualified(view, qualifiers, f"#{name}")):
        return private
    return _qualified(view, qualifiers, name)


def _qualified(view: View, qualifiers: list[str], name: str) -> list[tuple[str, int]]:
    dotted = ".".join([*qualifiers, name])
    found = [(path, n, view.definitions(path)[n].qualified_name) for path, n in view.defined(name)]
    return (
        [(path, n) for path, n, qualified in found if qualified == dotted]
        or [(path, n) for path, n, qualified in found if qualified.endswith("." + dotted)]
        or [(path, n) for path, n, qualified in found if lies_within(qualifiers, path, qualified)]
    )


def _meant(view: View, text: str, path: str = "") -> list[tuple[str, int]]:
    """What a target's name stands for, in the file at `path` or anywhere."""
    if path:  # A name may hold any character, so the form that lodemap prints is matched as a whole.
        definitions = enumerate(view.definitions(path))
        if whole := [(path, n) for n, definition in definitions if definition.qualified_name == text]:
            return whole
    found = [one for one in named(view, text) if not path or one[0] == path]
    *qualifiers, name = split_qualified(text) or [text]
    if not qualifiers or view.defined(text) or any(_is_member_of(view, one, qualifiers) for one in found):
        return found
    from lodemap.index.graph.inheritance import inherited

    owners = [one for one in named(view, ".".join(qualifiers)) if not path or one[0] == path]
    return sorted({member for owner in owners for member in inherited(view, *owner, name)}) or found


def _is_member_of(view: View, symbol: tuple[str, int], owners: list[str]) -> bool:
    parts = view.definitions(symbol[0])[symbol[1]].qualified_name.split(".")
    return parts[-1 - len(owners) : -1] == owners


def lies_within(qualifiers: list[str], path: str, qualified_name: str) -> bool:
    """Whether the qualifiers stand, in order, among a symbol's folders, module and owners."""
    chain = iter([*os.path.splitext(path)[0].lower().split("/"), *qualified_name.lower().split(".")[:-1]])
    return all(qualifier.lower() in chain for qualifier in qualifiers)


def _is_file(view: View, text: str) -> bool:
    try:
        return view.has(relative_path(view.root, text))
    except NotFoundError:
        return False


def _is_unindexed_file(view: View, text: str) -> bool:
    """Whether this spells a file that is left out, such as `.env`, which must not be read as a name."""
    return "." in text and os.path.isfile(view.root / text)


def _at_lines(view: View, path: str, first: int, last: str | None) -> Target:
    length = len(view.lines(path))
    if first < 1 or (last and int(last) < first):
        raise UsageError("lines count from 1, and a range runs from its first line to its last")
    if first > length:
        raise NotFoundError(f"{printable(path)} has {length} lines, so no line {first}")
    if last is None and (ordinal := view.enclosing(path, first)) is not None:
        return _definition(view, path, ordinal)
    return Target(path, None, first, min(int(last or first), length))


def _definition(view: View, path: str, ordinal: int) -> Target:
    definition = view.definitions(path)[ordinal]
    return Target(path, ordinal, definition.start_line, definition.end_line)


def _only(view: View, text: str, found: list[tuple[str, int]], name: str) -> Target:
    if not found:
        from lodemap.index.names import search_names

        near = [f"{symbol.path}:{symbol.qualified_name}" for symbol in search_names(view, name, limit=3)]
        raise NotFoundError(f"no symbol or file is called {printable(text)}{_did_you_mean(near)}")
    found = _without_stand_ins(view, found)
    if len({path for path, _ in found}) == 1:
        # With its file named, a top-level symbol has no longer name by which to stand out from a member.
        is_in_file = text != name
        definitions = view.definitions(found[0][0])
        found = [one for one in found if is_in_file and definitions[one[1]].qualified_name == name] or found
        if len({definitions[ordinal].qualified_name for _, ordinal in found}) == 1:
            return _joined(view, found)
    raise _ambiguous(view, text, found)


def _without_stand_ins(view: View, found: list[tuple[str, int]]) -> list[tuple[str, int]]:
    """A prototype stands for its definition, a constructor for its type, and a heading for its subject."""
    definitions = {one: view.definitions(one[0])[one[1]] for one in found}
    types = {each.name for each in definitions.values() if each.kind in TYPE_KINDS}

    def stands_in(each: Definition) -> bool:
        is_constructor = (
            each.kind in FUNCTION_KINDS and each.qualified_name.split(".")[-2:] == [each.name] * 2
        )
        return each.kind == DECLARATION or (is_constructor and each.name in types)

    code = [one for one in found if definitions[one].kind != "section"] or found
    return [one for one in code if not stands_in(definitions[one])] or code


def _joined(view: View, found: list[tuple[str, int]]) -> Target:
    """One name defined again in its file (overloads, a setter, a platform's variant) is one symbol."""
    targets = [_definition(view, *one) for one in found]
    longest = max(targets, key=lambda target: target.end_line - target.start_line)
    return longest._replace(start_line=targets[0].start_line, end_line=targets[-1].end_line)


def _ambiguous(view: View, text: str, found: list[tuple[str, int]]) -> AmbiguousError:
    def role(one: tuple[str, int]) -> Role:
        info = view.file(one[0])
        return info.role if info else Role.SOURCE

    ranked = sorted(found, key=role)
    listed = tuple(
        dict.fromkeys(f"{p}:{view.definitions(p)[n].qualified_name}" for p, n in ranked[:_LISTED_CANDIDATES])
    )
    rest = len(found) - _LISTED_CANDIDATES
    more = f", and {rest} more that a symbol search lists" if rest > 0 else ""
    return AmbiguousError(
        f"{printable(text)} is ambiguous; name one of: {', '.join(map(printable, listed))}{more}", listed
    )


def _did_you_mean(near: list[str]) -> str:
    return f"; did you mean {', '.join(map(printable, near))}?" if near else ""
