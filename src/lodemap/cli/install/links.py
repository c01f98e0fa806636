"""Refuse to write through an unsafe symbolic link, which an untrusted repository could plant."""

import os
from pathlib import Path

from lodemap.errors import ConfigError

_PROSE_ENDINGS = (".md", ".mdc", ".markdown", ".txt", "rules")


def is_prose(path: Path) -> bool:
    """Whether it is named like a file of instructions, such as `AGENTS.md` or `.cursorrules`."""
    return path.name.lower().endswith(_PROSE_ENDINGS)


def check_links(root: Path, path: Path) -> None:
    """A link may lead to a file of the same kind in the project, as `CLAUDE.md` often does to `AGENTS.md`."""
    root, inside = Path(os.path.realpath(root)), path.relative_to(root)
    target = Path(os.path.realpath(path))
    if target == root / inside:
        return
    if not target.is_relative_to(root):
        problem = "outside the project"
    elif any(_is_in_git_folder(root / step) for step in _steps(target.relative_to(root))):
        problem = "which belongs to git"
    elif _kind(target) != _kind(path):
        problem = "another kind of file"
    else:
        return
    raise ConfigError(f"{path} leads through a link to {target}, {problem}; remove the link, or use --user")


def _kind(path: Path) -> str:
    return "prose" if is_prose(path) else path.suffix.lower().replace(".jsonc", ".json")


def _steps(relative: Path) -> list[Path]:
    return [relative, *relative.parents[:-1]]


def _is_in_git_folder(path: Path) -> bool:
    """Whether the path is in a git folder. That may have any name, or be `.git` in another case."""
    return path.name.lower() == ".git" or ((path / "HEAD").is_file() and (path / "objects").is_dir())
