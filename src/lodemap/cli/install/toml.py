"""Edit TOML in place, with the same three functions as `jsonc`."""

from collections.abc import Sequence
from typing import Any

import tomlkit
from tomlkit.items import Comment, InlineTable, Table, Whitespace

from lodemap.workspace import toml

loads = toml.loads


def put(text: str, keys: Sequence[str], value: Any) -> str:
    """Set the value at `keys`, making the tables that lead to it."""
    document = tomlkit.parse(text)
    *path, name = keys
    parent: Any = document
    for key in path:
        parent = parent.get(key, {})
    if isinstance(value, dict) and not isinstance(parent, InlineTable):
        # Append at the end, so that no comment is separated from what it describes.
        table = f"[{'.'.join(keys)}]\n{tomlkit.dumps(value)}"
        return text.removesuffix("\n") + "\n\n" + table if text.strip() else table
    parent[name] = value
    return tomlkit.dumps(document)


def drop(text: str, keys: Sequence[str]) -> str:
    """Remove the table at `keys`, but not the comments that follow its last value."""
    document = tomlkit.parse(text)
    parent: Any = document
    for key in keys[:-1]:
        parent = parent[key]
    following = _closing_comments(parent.pop(keys[-1]))
    rest = tomlkit.dumps(document)
    if "#" in following:
        # They introduce the next table, so they go back in front of what came after them.
        after = text[text.rindex(following) + len(following) :]
        cut = len(rest) - len(after) if rest.endswith(after) else len(rest)
        return rest[:cut] + following.lstrip("\n") + rest[cut:]
    return rest.removesuffix("\n") if rest.endswith("\n\n") and not text.endswith("\n\n") else rest


def _closing_comments(table: Any) -> str:
    """The comments and blank lines that tomlkit counts as the end of a table."""
    closing = ""
    for _, item in reversed(table.value.body if isinstance(table, Table) else []):
        if not isinstance(item, Comment | Whitespace):
            return _closing_comments(item) + closing
        closing = item.as_string() + closing
    return closing
