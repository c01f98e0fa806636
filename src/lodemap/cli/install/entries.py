"""Lodemap's entry among the servers in a client's settings."""

from collections.abc import Sequence
from typing import Any

from lodemap.cli.install import jsonc, toml
from lodemap.cli.install.clients import SERVER_NAME, Client, command_of
from lodemap.cli.install.files import Original
from lodemap.errors import ConfigError


class ServerList:
    """One settings file, parsed. `entry` is what it says of lodemap, if anything."""

    def __init__(self, client: Client, original: Original) -> None:
        self._client, self._path, self._text = client, original.path, original.text
        self._syntax = toml if original.path.suffix == ".toml" else jsonc
        self._document = self._parse(self._text)
        self._keys = (*self._section(), SERVER_NAME)
        self.entry = self._table(self._document, self._keys)

    def with_entry(self, command: list[str]) -> str:
        """The text with `command` in the entry. Fields and `serve` options that the user added stay."""
        if self.entry is None:
            entry = self._client.entry(command)
            entry |= {name: value for (name,), value in self._client.forwarding(entry).items()}
            return self._checked(self._syntax.put(self._text, self._keys, entry))
        if self.entry and "command" not in self.entry:
            raise ConfigError(f"{self._path} reaches lodemap in another way; run with --remove first")
        old = command_of(self.entry)
        options = old[len(old) - old[::-1].index("serve") :] if "serve" in old else []
        text = self._text
        for name, value in self._client.entry(command + options).items():
            if self.entry.get(name) != value:
                text = self._syntax.put(text, (*self._keys, name), value)
        for keys, value in self._client.forwarding(self.entry).items():
            text = self._syntax.put(text, (*self._keys, *keys), value)
        return self._checked(text)

    def without_entry(self) -> str:
        """The text without lodemap's entry; empty if the file holds nothing else."""
        if self.entry is None:
            return self._text
        if self._text == self._syntax.put("", self._keys, self.entry):
            return "" if not self._path.is_symlink() else self._syntax.drop(self._text, self._keys)
        return self._checked(self._syntax.drop(self._text, self._keys))

    def _parse(self, text: str) -> dict[str, Any]:
        try:
            document: dict[str, Any] = self._syntax.loads(text)
        except (ValueError, RecursionError) as error:
            raise ConfigError(f"cannot parse {self._path}, so it is left as it is: {error}") from error
        return document

    def _section(self) -> tuple[str, ...]:
        sections = self._client.sections
        with_entry = [keys for keys in sections if self._table(self._document, (*keys, SERVER_NAME))]
        present = [keys for keys in sections if self._table(self._document, keys) is not None]
        return [*with_entry, *present, sections[-1]][0]

    def _table(self, document: dict[str, Any], keys: Sequence[str]) -> dict[str, Any] | None:
        for key in keys:
            if key not in document:
                return None
            document = document[key]
            if not isinstance(document, dict):
                raise ConfigError(f'{self._path} is left as it is: its "{key}" should hold keys and values')
        return document

    def _checked(self, text: str) -> str:
        """Return `text`, after checking that the edit changed nothing but lodemap's entry."""
        try:
            intact = _others(self._syntax.loads(text), self._keys) == _others(self._document, self._keys)
        except ValueError:
            intact = False
        if not intact:
            raise ConfigError(f"cannot edit {self._path} safely as it is laid out; change its entry by hand")
        return text


def _others(table: dict[str, Any], keys: Sequence[str]) -> dict[str, Any]:
    """A document without the value at `keys`."""
    first, *rest = keys
    return {**table, first: _others(table.get(first, {}), rest) if rest else None}
