"""Where each client lists its MCP servers, and the format of an entry."""

import os
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import platformdirs

from lodemap.cli.install import variables
from lodemap.errors import UsageError
from lodemap.workspace.paths import config_home, enclosing_work_tree

SERVER_NAME = "lodemap"
LODEMAP = (sys.executable, "-P", "-m", "lodemap")
"""What starts this very installation; `-P` keeps the project's own modules out of it."""


@dataclass(frozen=True, slots=True)
class Client:
    """An MCP client. Of its settings files, the first that exists is edited, else the last."""

    title: str
    project_files: tuple[str, ...]
    user_files: tuple[Path, ...]
    sections: tuple[tuple[str, ...], ...]
    """The keys above the servers; chosen like the files."""
    next_step: str
    fixed_fields: Mapping[str, str] = field(default_factory=dict)
    command_is_list: bool = False
    project_variable: str = ""
    """What an editor, which may start servers in any folder, replaces with the project's."""
    forwarding: Callable[[Mapping[str, Any]], dict[tuple[str, ...], Any]] = lambda _: {}
    """The values that an entry lacks to pass on the user's variables, by the keys that lead to them."""
    note_file: str = "AGENTS.md"
    """The file of rules to make in a project that has none."""
    rules_files: tuple[tuple[str, ...], ...] = ()
    """The names of files of rules, in ranks. The client reads only the first rank of which a file exists."""
    rules_above: Literal["none", "work tree", "all"] = "none"
    """The folders above the project whose files count in that choice."""
    fallback_setting: str = ""
    """The setting in which a user lists names of a lower rank."""
    skills_folder: str = ".agents/skills"
    user_skills: Path = field(default_factory=lambda: Path.home() / ".agents/skills")

    def files(self, root: Path | None) -> tuple[Path, ...]:
        """The project's settings files, or without a root the user's."""
        return self.user_files if root is None else tuple(root / name for name in self.project_files)

    def entry(self, command: list[str]) -> dict[str, Any]:
        start = {"command": command} if self.command_is_list else {"command": command[0], "args": command[1:]}
        return {**self.fixed_fields, **start}

    def server_command(self, root: Path | None) -> list[str]:
        if root is not None and self.project_variable:
            return [*LODEMAP, "-C", self.project_variable, "serve"]
        if root is None or enclosing_work_tree(root) == root:
            # An entry without a root keeps working in another work tree, and after the folder has moved.
            return [*LODEMAP, "serve"]
        return [*LODEMAP, "-C", str(root), "serve"]


def command_of(entry: Mapping[str, Any]) -> list[str]:
    """The words of an entry's command, in any client's form."""
    parts = (entry.get("command", []), entry.get("args", []))
    return [str(word) for part in parts for word in (part if isinstance(part, list) else [part])]


def known_clients() -> dict[str, Client]:
    home = Path.home()
    vscode_profile = platformdirs.user_config_path("Code", appauthor=False, roaming=True) / "User"
    opencode_names = ("opencode.jsonc", "opencode.json")
    return {
        "claude": Client(
            "Claude Code",
            (".mcp.json",),
            (_folder("CLAUDE_CONFIG_DIR", home) / ".claude.json",),
            (("mcpServers",),),
            "Start `claude`; it asks once before it uses a project's server.",
            {"type": "stdio"},
            note_file="CLAUDE.md",
            rules_files=(
                ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"),
                ("AGENTS.md", ".claude/AGENTS.md"),
            ),
            rules_above="all",
            skills_folder=".claude/skills",
            user_skills=_folder("CLAUDE_CONFIG_DIR", home / ".claude") / "skills",
        ),
        "codex": Client(
            "Codex",
            (".codex/config.toml",),
            (_folder("CODEX_HOME", home / ".codex") / "config.toml",),
            (("mcp_servers",),),
            "Start `codex`; it reads a project's settings once you trust the project.",
            forwarding=variables.by_list,
            rules_files=(("AGENTS.override.md",), ("AGENTS.md",)),
            fallback_setting="project_doc_fallback_filenames",
        ),
        "cursor": Client(
            "Cursor",
            (".cursor/mcp.json",),
            (home / ".cursor/mcp.json",),
            (("mcpServers",),),
            "Turn lodemap on in Cursor's MCP settings.",
            {"type": "stdio"},
            project_variable="${workspaceFolder}",
        ),
        "vscode": Client(
            "VS Code",
            (".vscode/mcp.json",),
            (vscode_profile / "mcp.json",),
            (("servers",),),
            'Run "MCP: List Servers" in VS Code and start lodemap.',
            {"type": "stdio"},
            project_variable="${workspaceFolder}",
        ),
        "gemini": Client(
            "Gemini CLI",
            (".gemini/settings.json",),
            (_folder("GEMINI_CLI_HOME", home) / ".gemini/settings.json",),
            (("mcpServers",),),
            "Start `gemini`; it starts servers only in folders that you trust.",
            forwarding=variables.by_reference,
            note_file="GEMINI.md",
            user_skills=_folder("GEMINI_CLI_HOME", home) / ".agents/skills",
        ),
        "opencode": Client(
            "opencode",
            opencode_names,
            tuple(config_home() / "opencode" / name for name in opencode_names),
            (("mcp", "servers"), ("mcp",)),
            "Start `opencode`.",
            {"type": "local"},
            command_is_list=True,
            rules_files=(("AGENTS.md",), ("CLAUDE.md",), ("CONTEXT.md",)),
            rules_above="work tree",
        ),
    }


def client_named(name: str) -> Client:
    clients = known_clients()
    if name.lower() not in clients:
        raise UsageError(f"unknown client {name!r}; choose from {', '.join(clients)}")
    return clients[name.lower()]


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default)
