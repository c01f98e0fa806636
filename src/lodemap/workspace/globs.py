"""Patterns in the syntax of `.gitignore`, matched in linear time: a repository's rules are untrusted."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import re2

from lodemap.errors import ConfigError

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
        options = re2.Options()
        options.dot_nl, options.log_errors, options.case_sensitive = True, False, not ignore_case
        options.max_mem = 64 << 20
        options.encoding = re2.Options.Encoding.LATIN1  # Git matches bytes, so `?` is not a whole `é`.
        self._set = re2.Set.FullMatchSet(options)
        self._rules: list[Rule] = []
        for line in lines:
            pattern = _without_trailing_spaces(line)
            if not pattern.startswith("#") and (
                expression := _translate(_bytewise(pattern.removeprefix("!")))
            ):
                try:
                    self._set.Add(expression.encode("latin-1"))
                except re2.error:
                    continue  # Git, too, lets a malformed pattern match nothing.
                self._rules.append(Rule(pattern, pattern.startswith("!")))
        try:
            self._set.Compile()
        except re2.error as error:
            raise ConfigError(f"{source} has too many patterns") from error

    def rule_for(self, path: str) -> Rule | None:
        """The rule that decides `path` itself; a folder's path ends with `/`."""
        matches = self._set.Match(path.encode(errors="replace")) if self._rules else None
        return self._rules[max(matches)] if matches else None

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
