"""What `.gitattributes` declares a file to be, in the attributes that GitHub and GitLab read."""

import re
from collections.abc import Iterable

from lodemap.workspace.file_roles import Role
from lodemap.workspace.globs import Globs

_ROLES = {
    "linguist-vendored": Role.VENDORED,
    "linguist-generated": Role.GENERATED,
    "gitlab-generated": Role.GENERATED,
    "linguist-documentation": Role.DOC,
}
_LINE = re.compile(r'\s*(?:"((?:\\.|[^"\\])*)"|(\S+))(.*)', re.DOTALL)
_WHOLE_LANGUAGE = re.compile(r"(?:\*\*/)?\*+(?:\.\w+)?")


class Attributes:
    """One attributes file. For each attribute, the last line that matches a file decides."""

    def __init__(self, lines: Iterable[str], source: str, *, ignore_case: bool = False) -> None:
        states: dict[Role, dict[str, bool | None]] = {}
        for line in filter(None, map(_LINE.match, lines)):
            pattern = line[1] or line[2] or ""
            for word in () if pattern.startswith(("#", "!", "[attr]")) else line[3].split():
                name, _, value = word.lstrip("-!").partition("=")
                state = None if word[0] == "!" else word[0] != "-" and value != "false"
                # A line such as `*.js linguist-vendored` only hides a language from GitHub's statistics.
                is_cosmetic = state and not name.endswith("generated") and _WHOLE_LANGUAGE.fullmatch(pattern)
                if name in _ROLES and not is_cosmetic:
                    by_pattern = states.setdefault(_ROLES[name], {})
                    by_pattern.pop(pattern, None)
                    by_pattern[pattern] = state
        self._states = [
            (role, Globs(by_pattern, source, ignore_case=ignore_case), by_pattern)
            for role, by_pattern in states.items()
        ]

    def __bool__(self) -> bool:
        return bool(self._states)

    def of(self, path: str) -> dict[Role, bool | None]:
        """Whether the file has each role that a line speaks of. None undoes what weaker files say."""
        return {
            role: by_pattern.get(rule.pattern)
            for role, globs, by_pattern in self._states
            if (rule := globs.rule_for(path))
        }
