"""Commands that set lodemap up, check it, and tidy up after it."""

import json
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Exit, Option

from lodemap import lazy
from lodemap.cli import output
from lodemap.cli.options import Json
from lodemap.cli.session import named_root
from lodemap.errors import RootError
from lodemap.workspace.config import settings_files
from lodemap.workspace.paths import cache_folder, find_root

if TYPE_CHECKING:
    from lodemap.cli import doctor as checks
    from lodemap.cli import settings_report
    from lodemap.cli.install import clients, plan
    from lodemap.index.storage import cleanup
else:
    checks = lazy.module("lodemap.cli.doctor")
    settings_report = lazy.module("lodemap.cli.settings_report")
    clients = lazy.module("lodemap.cli.install.clients")
    plan = lazy.module("lodemap.cli.install.plan")
    cleanup = lazy.module("lodemap.index.storage.cleanup")


def install(
    ctx: Context,
    name: Annotated[
        str, Argument(metavar="CLIENT", help="claude, codex, cursor, vscode, gemini or opencode.")
    ],
    user: Annotated[bool, Option("--user/--project", help="For all your projects, or this one.")] = False,
    note: Annotated[bool, Option("--note", help="Also a usage note among the project's rules.")] = False,
    skill: Annotated[bool, Option("--skill", help="Also a skill that says when to use lodemap.")] = False,
    remove: Annotated[bool, Option("--remove", help="Take out what the same options put in.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Show the changes, and make none.")] = False,
) -> None:
    """Add lodemap to a coding agent's MCP servers.

    \b
    Examples:
      lodemap install claude --note
      lodemap install codex --user --dry-run
      lodemap install cursor --remove
    """
    client, root = clients.client_named(name), None if user else find_root(named_root(ctx))
    edits = (plan.plan_removal if remove else plan.plan_install)(client, root, note=note, skill=skill)
    if not edits:
        state = "has no entry for lodemap" if remove else "is already set up"
        output.write(f"{client.title} {state} {'for this user' if user else 'in this project'}.\n")
    elif dry_run:
        output.print_lines(edit.diff() for edit in edits)
    else:
        done = [edit.apply() for edit in edits]
        output.print_lines(done if remove else [*done, client.next_step])


def doctor(ctx: Context, as_json: Json = False) -> None:
    """Check the installation, and name the fix for each fault.

    \b
    Example:
      lodemap doctor
    """
    findings, style = [], output.style()
    for finding in checks.examine(find_root(named_root(ctx))):
        findings.append(finding)
        if not as_json:
            state = style.faint("ok  ") if finding.state == "ok" else style.name(finding.state.upper())
            output.write(f"{state}  {finding.check:9} {finding.detail}\n")
            output.write(finding.fix and f"{'fix:':>15} {finding.fix}\n")
    if as_json:
        output.print_json(findings)
    if any(finding.state == "fail" for finding in findings):
        raise Exit(1)


def config(ctx: Context, as_json: Json = False) -> None:
    """Show the settings in force, and where each came from.

    \b
    Example:
      lodemap config --json
    """
    root = find_root(named_root(ctx))
    settings = settings_report.settings_in_force(root)
    files = [str(file) for file in settings_files(root)]
    if as_json:
        output.print_json({"root": str(root), "files": files, "settings": settings})
        return
    rows = {f"{key} = {json.dumps(s.value, ensure_ascii=False)}": s.source for key, s in settings.items()}
    faint = output.style().faint
    output.print_lines(f"{row:32} {faint(f'# {source}')}" for row, source in rows.items())
    output.print_lines(["", *map(faint, ["# Settings files, weakest first:", *(f"#   {f}" for f in files)])])


def clean(
    ctx: Context,
    everything: Annotated[bool, Option("--all", help="Remove the index of every project.")] = False,
    embeddings: Annotated[
        bool, Option("--embeddings", help="Remove all embeddings too; they may have cost money.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Remove this project's index, and those of folders that are gone.

    \b
    Examples:
      lodemap clean
      lodemap clean --all
    """
    named = named_root(ctx)
    try:
        root = find_root(named)
    except RootError:
        if named is not None:
            raise
        root = None  # Outside any project there is still the rest to clean.
    freed = cleanup.clean(root, everything=everything, embeddings=embeddings)
    if as_json:
        output.print_json([{"what": what, "bytes": size} for what, size in freed])
    else:
        lines = [f"{size / 1e6:8,.1f} MB freed: {what}" for what, size in freed]
        output.print_lines(lines or [f"Nothing to clean in {cache_folder()}."])
