"""Patterns in the syntax of `.gitignore`, matched in linear time: a repository's rules are untrusted."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import re2

from lodemap.errors import ConfigError

MAX_WILDCARD_PATTERNS = 50_000
_SPECIAL = frozenset("*?[\\")
_PART = re.compile(
    r"(?P<folders>(?:^|(?<=/))\*\*+/)|(?P<below>(?:^|(?<=/))\*\*+$)|(?P<star>\*+)|(?P<one>\?)"
    r"|\[(?P<negated>[!^])?+(?P<members>\]?+(?:\[:\w+:\]|\\.|[^\]\\])*+)\]|\\(?P<escaped>.)"
    r"|(?P<broken>[\[\\])|(?P<plain>.)",
    re.DOTALL,
)
_MEMBER = re.compile(r"(\[:\w+:\])|\\?(.)(?:-\\?(.))?", re.DOTALL)
_WILDCARDS = {"folders": "(?:.*/)?", "below": ".*[^/]", "star": "[^/]*", "one": "[^/]"}


class Rule(NamedTuple):
    pattern: str
    negated: bool


class Globs:
    """An ordered list of patterns, of which the last that matches decides."""

    def __init__(self, lines: Iterable[str], source: str, *, ignore_case: bool = False) -> None:
        self.source, self._ignore_case = source, ignore_case
        self._rules: list[Rule] = []
        # A huge file is a generated list of plain paths, and those are looked up instead of compiled.
        self._literals: dict[bytes, int] = {}
        self._wildcards: list[int] = []
        """The position among the rules of each expression in the set."""
        options = re2.Options()
        options.dot_nl, options.log_errors, options.case_sensitive = True, False, not ignore_case
        options.max_mem = 256 << 20
        options.encoding = re2.Options.Encoding.LATIN1  # Git matches bytes, so `?` is not a whole `é`.
        self._set = re2.Set.FullMatchSet(options)
        for pattern in map(_without_trailing_spaces, lines):
            if not pattern.startswith("#") and self._add(pattern.removeprefix("!")):
                self._rules.append(Rule(pattern, pattern.startswith("!")))
        try:
            self._set.Compile()
        except re2.error as error:
            raise ConfigError(f"{source} has too many patterns") from error

    def _add(self, pattern: str) -> bool:
        if not pattern.strip("/"):
            return False
        if _SPECIAL.isdisjoint(pattern):
            is_anchored = "/" in pattern.removesuffix("/")
            self._literals[self._key("/" * is_anchored + pattern.removeprefix("/"))] = len(self._rules)
            return True
        if len(self._wildcards) == MAX_WILDCARD_PATTERNS:
            raise ConfigError(
                f"{self.source} has more than {MAX_WILDCARD_PATTERNS:,} patterns with wildcards"
            )
        if not (expression := _translate(_bytewise(pattern))):
            return False
        try:
            self._set.Add(expression.encode("latin-1"))
        except re2.error:
            return False  # Git, too, lets a malformed pattern match nothing.
        self._wildcards.append(len(self._rules))
        return True

    def _key(self, path: str) -> bytes:
        key = path.encode(errors="replace")
        return key.lower() if self._ignore_case else key

    def rule_for(self, path: str) -> Rule | None:
        """The rule that decides `path` itself; a folder's path ends with `/`."""
        if not self._rules:
            return None
        key = self._key("/" + path)
        name = key[key.rfind(b"/", 0, -1) + 1 :]
        forms = (key, name, key[:-1], name[:-1]) if path.endswith("/") else (key, name)
        found = [self._literals[form] for form in forms if form in self._literals]
        if self._wildcards and (matches := self._set.Match(key[1:])):
            found.append(self._wildcards[max(matches)])
        return self._rules[max(found)] if found else None

    def without(self, *patterns: str) -> Globs:
        kept = [rule.pattern for rule in self._rules if rule.pattern not in patterns]
        return Globs(kept, self.source, ignore_case=self._ignore_case)

    def covers(self, path: str) -> bool:
        """Whether the nearest rule for a file, or for a folder above it, selects it."""
        while path:
            if rule := self.rule_for(path):
                return not rule.negated
            path = path[: path.rfind("/", 0, -1) + 1]
        return False


def _bytewise(text: str) -> str:
    return text.encode(errors="replace").decode("latin-1")


def _without_trailing_spaces(line: str) -> str:
    bare = line.rstrip(" ")
    escapes_a_space = bare != line and (len(bare) - len(bare.rstrip("\\"))) % 2
    return bare + " " if escapes_a_space else bare


def _translate(pattern: str) -> str | None:
    body = pattern.removesuffix("/")
    pieces = [] if "/" in body else [_WILDCARDS["folders"]]
    if not (body := body.removeprefix("/")):
        return None
    if body.endswith("/*") or body == "*":
        body = body[:-1] + "?*"  # The end of a folder's path is not an entry inside it.
    for part in _PART.finditer(body):
        kind = part.lastgroup or ""
        if kind == "broken":
            return None
        if kind == "members":
            members = "".join(map(_member, _MEMBER.finditer(part[kind])))
            pieces.append(f"[^/{members}]" if part["negated"] else f"[{members}]")
        else:
            pieces.append(_WILDCARDS.get(kind) or f"\\x{ord(part[kind]):02x}")
    return "".join(pieces) + ("/" if pattern.endswith("/") else "/?")


def _member(member: re.Match[str]) -> str:
    named, low, high = member.groups()
    return named or f"\\x{{{ord(low):x}}}-\\x{{{ord(max(low, high or low)):x}}}"
