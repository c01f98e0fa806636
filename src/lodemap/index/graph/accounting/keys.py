"""Find where a key of the environment or of the configuration is set, and where it is read."""

import re
from collections.abc import Iterator

from lodemap.index.analysis.terms import words_of
from lodemap.index.graph.accounting.mentions import IN_CODE, Occurrence, marked_lines, remainder
from lodemap.index.search.config_keys import keys_of, split_key
from lodemap.index.search.words import candidate_files
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.languages.companions import companion
from lodemap.parsers.registry import declaration_of
from lodemap.workspace.paths import name_of

_KEY = re.compile(r"[\w$@-]+(?:(?:[.:]|\[\d+\]\.)[\w$-]+)*")
_VARIABLE = re.compile(r"[A-Z][A-Z0-9_]+|[A-Za-z]\w*__\w+")
_QUOTE = "[\"'`]"

# Each pattern is matched against a line in which NUL stands for the key. A language adds its own
# as `READS` and `SETS` in the `keys.py` of its folder.
_SETS_VARIABLE = re.compile(
    rf"(?i:set_?env|put_?env)\(\s*{_QUOTE}\0"
    rf"|(?i:env|environ)(?:\[{_QUOTE}\0{_QUOTE}\]|[.:]\0)\s*=(?!=)"
)
_DECLARES_VARIABLE = re.compile(
    rf"\bname{_QUOTE}?\s*[:=]\s*{_QUOTE}?\0|^\s*(?:ENV|ARG)\s+\0|(?:^|[\s\[,]|{_QUOTE})\0="
    rf"|^\s*(?:export\s+)?\0\s*[?:]?="
)
_READS_VARIABLE = re.compile(
    rf"(?i:env|environ|environment)\w*(?:(?:\.|::)\w+)?!?(?:<[\w.?]+>)?[(\[]\s*{_QUOTE}\0{_QUOTE}"
    rf"|\b(?i:env|secrets|vars)(?:\??\.|:)\0|%env\((?:\w+:)*\0\)"
)
_EXPANSION = re.compile(r"\$[{(]?\0")
_PLACEHOLDER = re.compile(r"\$\{\s*\0\s*[:}]|%\0%|\{\{-?\s*\$?(?:\.\w+)?\.\0(?![.\w])")
_LOOKUP = re.compile(rf"[(\[,]\s*(?:\w+\s*[=:]\s*)?{_QUOTE}\0{_QUOTE}")
_QUOTED = re.compile(rf"{_QUOTE}\0{_QUOTE}")
_ENTRY = re.compile(rf"(?:^|[{{\[(,])\s*{_QUOTE}\0{_QUOTE}\]?\s*(?::|=>|=(?!=))")
_BINDS_SECTION = re.compile(r"(?i:prefix\s*=\s*|(?:section|properties|configuration)\()\0")


def is_variable(key: str) -> bool:
    """Whether a key is spelt like a variable of the environment."""
    return bool(_VARIABLE.fullmatch(key))


def key_uses(snapshot: Snapshot, key: str) -> list[Occurrence]:
    """The lines that `set` or `read` a key. There are none unless it is set or is read as a key."""
    if not _KEY.fullmatch(key):
        return []
    parts = _parts_of(key)
    found = list(_settings(snapshot, parts))
    is_set = bool(found)
    for spelling in _spellings(key, parts) if is_set else [key]:
        for mention, line in _lines(snapshot, spelling):
            if use := _classify(snapshot, mention, line, spelling, is_set and len(parts) > 1):
                found.append(use._replace(resolved=use.resolved and spelling in (key, ":".join(parts))))
    if not is_set and not any(use.resolved for use in found):
        return []
    for length in range(1, len(parts)) if is_set else ():
        found += _section_reads(snapshot, parts[:length])
    # In `KEY: ${KEY}` the line sets the key, which was found first.
    return list({(use.path, use.line): use for use in reversed(found)}.values())


def mentions_by_parts(snapshot: Snapshot, key: str, known: list[Occurrence]) -> list[Occurrence]:
    """If no line surely reads a nested key: the code that has its last part, in files that name its section.

    Such a key is usually bound to a member, or is looked up one part at a time.
    """
    parts = _parts_of(key)
    if len(parts) < 2 or any(each.kind == "read" and each.resolved for each in known):
        return []
    words = words_of(parts[-1])
    pascal = "".join(map(str.capitalize, words))
    section = words_of(parts[-2].removesuffix("s"))
    sections = ("".join(section), "_".join(section))
    found = {
        (each.path, each.line): each
        for spelling in dict.fromkeys((parts[-1], pascal, pascal[:1].lower() + pascal[1:], "_".join(words)))
        for each in remainder(snapshot, spelling, (), related=sections).mentions
        if each.is_related and each.where in ("code", "string")
    }
    return [found[line] for line in found.keys() - {(each.path, each.line) for each in known}]


def _parts_of(key: str) -> tuple[str, ...]:
    return tuple(key.split("__")) if "__" in key.strip("_") else split_key(key)


def _settings(snapshot: Snapshot, parts: tuple[str, ...]) -> Iterator[Occurrence]:
    """The keys of configuration files that end with `parts`. The first part may be the file's name.

    One that lies below further keys is a guess, except for a variable, which is set at any depth.
    """
    spell = _relaxed if len(parts) > 1 else str
    wanted = tuple(map(spell, parts))
    # Each spelling of the last part has the terms of its words.
    for file in candidate_files(snapshot, " ".join(words_of(parts[-1]))):
        if not (layout := declaration_of(file.language).key_layout):
            continue
        stem = spell(name_of(file.path).partition(".")[0])
        for line, written in keys_of(layout, snapshot.text(file.path)):
            if written and spell(written[-1]) == wanted[-1]:
                full = (stem, *map(spell, written))
                if full[-len(wanted) :] == wanted:
                    is_sure = len(wanted) >= len(written) or (len(parts) == 1 and is_variable(parts[0]))
                    yield Occurrence(file.path, line, "set", is_sure)


def _relaxed(part: str) -> str:
    """Frameworks bind `max-size`, `max_size` and `maxSize` alike."""
    return part.replace("-", "").replace("_", "").lower()


def _spellings(key: str, parts: tuple[str, ...]) -> list[str]:
    """How code may write a nested key, and the variables that override it in Spring and .NET."""
    joined = [joint.join(parts) for joint in (".", ":", "__", '"]["', "']['")]
    variable = "_".join(parts).upper()
    others = [*joined, variable.replace("-", "_"), variable.replace("-", "")] if len(parts) > 1 else []
    return list(dict.fromkeys([key, *others]))


def _lines(snapshot: Snapshot, spelling: str) -> Iterator[tuple[Occurrence, str]]:
    """Each occurrence outside comments and docs, with the text around it and NUL in its place."""
    for mention in remainder(snapshot, spelling, ()).mentions:
        if mention.where in IN_CODE:
            yield from ((mention, line) for line in marked_lines(snapshot, mention, spelling))


def _classify(
    snapshot: Snapshot, mention: Occurrence, line: str, spelling: str, is_nested_key: bool
) -> Occurrence | None:
    """What a line does with a key. A string that is just the key may be passed on to be read elsewhere."""
    path, number = mention.path, mention.line
    is_script = mention.where == "text" or _is_script(snapshot, path)
    if is_script and line.lstrip().startswith("#"):
        return None
    if kind := is_variable(spelling) and _variable_kind(snapshot, path, line, is_script):
        return Occurrence(path, number, kind, True)
    if _SETS_VARIABLE.search(line):
        return Occurrence(path, number, "set", True)
    is_read = _READS_VARIABLE.search(line) and _QUOTED.search(line)
    is_placeholder = mention.where != "code" and _PLACEHOLDER.search(line)
    if is_read or is_placeholder or (is_nested_key and _LOOKUP.search(line)):
        return Occurrence(path, number, "read", True)
    if mention.where == "string" and _QUOTED.search(line):
        return Occurrence(path, number, "set" if _ENTRY.search(line) else "read")
    return None


def _variable_kind(snapshot: Snapshot, path: str, line: str, is_script: bool) -> str:
    """`set` or `read` if a line surely does that with a variable of the environment, else empty."""
    file = snapshot.file(path)
    own = companion(declaration_of(file.language), "keys") if file else None
    forms = {
        "set": (_SETS_VARIABLE, is_script and _DECLARES_VARIABLE, own and own.SETS),
        "read": (_READS_VARIABLE, is_script and _EXPANSION, own and own.READS),
    }
    return next((kind for kind in forms if any(re.search(each, line) for each in forms[kind] if each)), "")


def _is_script(snapshot: Snapshot, path: str) -> bool:
    """Whether a file's variables are those of the environment, as in a shell."""
    file = snapshot.file(path)
    return bool(file and "sh" in declaration_of(file.language).interpreters)


def _section_reads(snapshot: Snapshot, section: tuple[str, ...]) -> Iterator[Occurrence]:
    """The lines that bind a whole section to a class, whose members then hold its keys."""
    for spelling in dict.fromkeys((".".join(section), ":".join(section))):
        for mention, line in _lines(snapshot, f'"{spelling}"'):
            if _BINDS_SECTION.search(line):
                yield Occurrence(mention.path, mention.line, "read")
