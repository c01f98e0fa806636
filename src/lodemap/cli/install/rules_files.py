"""Find the file of project rules that a client reads. Most try several names, in a fixed order."""

import contextlib
import os
from pathlib import Path

from lodemap.cli.install import files, guidance, toml
from lodemap.cli.install.clients import Client, known_clients
from lodemap.cli.install.links import is_prose
from lodemap.errors import ConfigError
from lodemap.workspace.paths import enclosing_work_tree


def candidates(client: Client, root: Path) -> list[Path]:
    """Every file of the root that the client might read."""
    return [root / name for rank in _ranks(client, root) for name in rank]


def in_force(client: Client, root: Path) -> Path:
    """The file that the client reads now, else the one to make without switching any other off."""
    for rank in _ranks(client, root):
        if present := [root / name for name in rank if os.path.lexists(root / name)]:
            return present[0]
        if any(_takes_precedence(folder / name) for folder in _folders_above(client, root) for name in rank):
            return root / rank[0]
    return root / client.note_file


def displaced_by(path: Path, root: Path) -> list[str]:
    """The project's rules that some client stops reading once `path` exists."""
    name, lower = path.relative_to(root).as_posix(), []
    for client in known_clients().values():
        ranks = _ranks(client, root)
        place = next((n for n, rank in enumerate(ranks) if name in rank), len(ranks))
        lower += [other for rank in ranks[place + 1 :] for other in rank]
    return [other for other in dict.fromkeys(lower) if _holds_rules(root / other)]


def _ranks(client: Client, root: Path) -> list[tuple[str, ...]]:
    ranks = list(client.rules_files or [(client.note_file,)])
    if client.fallback_setting:
        ranks += [(name,) for name in _fallback_names(client, root)]
    return ranks


def _fallback_names(client: Client, root: Path) -> list[str]:
    for path in (*client.files(root), *client.files(None)):
        with contextlib.suppress(ConfigError, ValueError):  # Reported when the file is edited.
            if isinstance(names := toml.loads(files.read(path).text).get(client.fallback_setting), list):
                return [name for name in map(str, names) if Path(name).name == name and is_prose(Path(name))]
    return []


def _folders_above(client: Client, root: Path) -> list[Path]:
    match client.rules_above:
        case "all":
            return list(root.parents)
        case "work tree" if top := enclosing_work_tree(root):
            return [folder for folder in root.parents if folder.is_relative_to(top)]
    return []


def _takes_precedence(path: Path) -> bool:
    """Whether this file hides lower-ranked ones. The user's global rules are read too, and hide none."""
    return os.path.isfile(path) and path.parent != Path(os.path.realpath(Path.home()), ".claude")


def _holds_rules(path: Path) -> bool:
    try:
        return bool(guidance.without_note(files.read(path).text).strip())
    except ConfigError:
        return os.path.isfile(path)
