"""Work out every edit before any is made, so that a refusal leaves all files as they were."""

import os
from collections.abc import Iterable
from pathlib import Path

from lodemap.cli.install import files, guidance, rules_files
from lodemap.cli.install.clients import SERVER_NAME, Client
from lodemap.cli.install.entries import ServerList
from lodemap.cli.install.files import Edit, Original
from lodemap.cli.install.links import check_links
from lodemap.errors import UsageError


def plan_install(client: Client, root: Path | None, *, note: bool, skill: bool) -> list[Edit]:
    """The edits that set `client` up for the project at `root`, or without one for the user."""
    paths = client.files(root)
    settings = _read(root, next((path for path in paths if path.exists()), paths[-1]))
    edits = [Edit(settings, ServerList(client, settings).with_entry(client.server_command(root)))]
    if note:
        project = _project(root)
        path = rules_files.in_force(client, project)
        original = _read(project, path)
        edits.append(
            Edit(original, guidance.with_note(original.text, rules_files.displaced_by(path, project)))
        )
    if skill:
        original = _read(root, _skill_file(client, root))
        edits.append(Edit(original, guidance.with_skill(original.text)))
    return _effective(edits)


def plan_removal(client: Client, root: Path | None, *, note: bool, skill: bool) -> list[Edit]:
    """The edits that undo an install. The note and skill may be shared, so they go only on request."""
    edits = [Edit(file, ServerList(client, file).without_entry()) for file in _read_each(client.files(root))]
    if note:
        originals = _read_each(rules_files.candidates(client, _project(root)))
        edits += [Edit(original, guidance.without_note(original.text)) for original in originals]
    if skill:
        original = files.read(_skill_file(client, root))
        edits.append(Edit(original, guidance.without_skill(original.text)))
    edits = _effective(edits)
    if root is not None:
        for edit in edits:
            check_links(root, edit.original.path)
    return edits


def _project(root: Path | None) -> Path:
    if root is None:
        raise UsageError("--note is for one project; with --user, use --skill")
    return root


def _skill_file(client: Client, root: Path | None) -> Path:
    return (client.user_skills if root is None else root / client.skills_folder) / SERVER_NAME / "SKILL.md"


def _read(root: Path | None, path: Path) -> Original:
    if root is not None:
        check_links(root, path)
    return files.read(path)


def _read_each(paths: Iterable[Path]) -> list[Original]:
    """Read each file once, even if several of the paths are links to it."""
    by_target: dict[str, Path] = {}
    for path in paths:
        by_target.setdefault(os.path.realpath(path), path)
    return [files.read(path) for path in by_target.values()]


def _effective(edits: list[Edit]) -> list[Edit]:
    return [edit for edit in edits if edit.text != edit.original.text]
