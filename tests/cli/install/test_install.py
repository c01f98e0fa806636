import json
import os
import stat
import sys
import tomllib

import json5
import pytest
import tomli
from hypothesis import given, settings
from hypothesis import strategies as st

from lodemap.cli import doctor
from lodemap.cli.install import guidance, jsonc
from lodemap.cli.install.clients import client_named, known_clients
from lodemap.cli.install.plan import plan_install, plan_removal
from lodemap.errors import ConfigError, UsageError
from lodemap.mcp_server.environment import VARIABLES
from tests.trees import commit_all, write

COMMAND = [sys.executable, "-P", "-m", "lodemap", "serve"]
CODEX = {"env_vars": list(VARIABLES)}
GEMINI = {"env": {name: "${" + name + ":-}" for name in VARIABLES}}


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "home/.config"))
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "home"


@pytest.fixture
def root(tmp_path, home):
    (tmp_path / "project/.git").mkdir(parents=True)
    return tmp_path / "project"


def run(name, root, plan=plan_install, *, note=False, skill=False):
    edits = plan(client_named(name), root, note=note, skill=skill)
    for edit in edits:
        edit.apply()
    return edits


def stdio(*arguments, **fields):
    return {"lodemap": {**fields, "command": sys.executable, "args": [*COMMAND[1:4], *arguments, "serve"]}}


@pytest.mark.parametrize(
    ("name", "path", "expected"),
    [
        ("claude", ".mcp.json", {"mcpServers": stdio(type="stdio")}),
        ("codex", ".codex/config.toml", {"mcp_servers": stdio(**CODEX)}),
        ("cursor", ".cursor/mcp.json", {"mcpServers": stdio("-C", "${workspaceFolder}", type="stdio")}),
        ("vscode", ".vscode/mcp.json", {"servers": stdio("-C", "${workspaceFolder}", type="stdio")}),
        ("gemini", ".gemini/settings.json", {"mcpServers": stdio(**GEMINI)}),
        ("opencode", "opencode.json", {"mcp": {"lodemap": {"type": "local", "command": COMMAND}}}),
    ],
)
def test_each_client_gets_its_own_shape_once_and_loses_it_again(root, name, path, expected):
    run(name, root)
    assert (tomllib if name == "codex" else json).loads((root / path).read_text()) == expected
    assert run(name, root) == []
    run(name, root, plan_removal)
    assert not (root / path).exists()
    assert run(name, root, plan_removal) == []


@pytest.mark.parametrize("name", known_clients())
def test_the_users_entry_names_no_root(home, name):
    (edit,) = run(name, None)
    assert edit.original.path.is_relative_to(home)
    assert "serve" in edit.original.path.read_text() and '"-C"' not in edit.text


def test_a_folder_that_is_not_a_work_tree_is_named(root):
    (root / "part").mkdir()
    run("gemini", root / "part")
    assert json.loads((root / "part/.gemini/settings.json").read_text()) == {
        "mcpServers": stdio("-C", str(root / "part"), **GEMINI)
    }


JSON_LAYOUTS = [
    '{\n  // mine\n  "servers": {\n    "a": {"url": "http://x/*y*/"} // why\n    /* end */\n  }\n}\n',
    '{\n\t"servers": {\n\t\t"größe": {},\n\t},\n\t"inputs": [1,],\n}',
    '// above\n{\n    "inputs": [] // no servers yet\n}\n// below',
    '{"servers":{"a":{}},"big":1.10e400}',
    '{"servers": {"a": {} // same line\n}}',
    '{\n  "servers": { // none\n  }\n}\n',
    '{"servers": {"a": {}}, "servers": {"b": {}}}',
]
TOML_LAYOUTS = [
    '# mine\nmodel = "x"  # why\n\n[mcp_servers.a]\ncommand = "a"\n\n# about it\n[other]\nk = 1\n',
    'mcp_servers.a.command = "a"\n',
    '[mcp_servers]\na = { command = "a" }\n',
    "# only a comment\n",
]


@pytest.mark.parametrize("bom", ["", "\ufeff"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("layout", JSON_LAYOUTS + TOML_LAYOUTS)
def test_only_the_entry_is_added_and_removal_restores_the_bytes(root, layout, newline, bom):
    name, path = ("codex", ".codex/config.toml") if layout in TOML_LAYOUTS else ("vscode", ".vscode/mcp.json")
    before = (bom + layout.replace("\n", newline)).encode()
    write(root, {path: before})
    run(name, root)
    after = (root / path).read_bytes()
    remaining = iter(after)
    assert all(byte in remaining for byte in before)
    assert after.count(b"\r\n") == (after.count(b"\n") if b"\r\n" in before else 0)
    parsed = (tomllib if name == "codex" else json5).loads(after.decode("utf-8-sig"))
    assert parsed["mcp_servers" if name == "codex" else "servers"]["lodemap"]["command"] == sys.executable
    run(name, root, plan_removal)
    assert (root / path).read_bytes().split() == before.split() or "none" in layout
    assert run(name, root, plan_removal) == []


GAPS = st.sampled_from(["", " ", "\n", "\n  ", ' // "},\n', "/* , } */"])


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["a", "b", "lodemap"]), max_size=3), st.booleans(), st.data())
def test_edits_agree_with_another_parser_wherever_comments_fall(names, trailing, data):
    members = [token for name in names for token in (f'"{name}"', ":", "{", "}", ",")]
    tokens = ["{", '"s"', ":", "{", *(members if trailing else members[:-1]), "}", "}", ""]
    text = "".join(data.draw(GAPS) + token for token in tokens)
    others = {name: {} for name in names if name != "lodemap"}
    assert jsonc.loads(text) == json5.loads(text)
    added = jsonc.put(text, ("s", "lodemap"), {"k": [1]})
    assert json5.loads(added) == {"s": {**others, "lodemap": {"k": [1]}}}
    assert json5.loads(jsonc.drop(added, ("s", "lodemap"))) == {"s": others}
    if "lodemap" not in names:
        assert added.count("//") == text.count("//") and added.count("/*") == text.count("/*")


def test_an_old_entry_keeps_what_the_user_added(root):
    old = '{\n"command": "/gone", // old\n"args": ["serve", "-x"], "env": {"A": "1"}}'
    write(root, {".gemini/settings.json": '{"mcpServers": {"lodemap": ' + old + "}}"})
    (edit,) = run("gemini", root)
    expected = {"command": sys.executable, "args": [*COMMAND[1:], "-x"], "env": {"A": "1", **GEMINI["env"]}}
    assert json5.loads(edit.text)["mcpServers"]["lodemap"] == expected
    assert "// old" in edit.text


def test_toml_entries_in_the_middle_and_inline(root):
    entry = '[mcp_servers.lodemap]\ncommand = "/gone" # old\n[mcp_servers.lodemap.env]\nA = "1"\n\n'
    write(root, {".codex/config.toml": f"a = 1\n\n{entry}# about other\n[other]\nk = 1\n"})
    (edit,) = run("codex", root)
    assert tomllib.loads(edit.text)["mcp_servers"] == stdio(env={"A": "1"}, **CODEX) and "# old" in edit.text
    assert run("codex", root, plan_removal)[0].text == "a = 1\n\n# about other\n[other]\nk = 1\n"
    write(root, {".codex/config.toml": 'mcp_servers = { a = { command = "a" } }\n'})
    assert tomllib.loads(run("codex", root)[0].text)["mcp_servers"] == {
        "a": {"command": "a"},
        **stdio(**CODEX),
    }


def test_opencode_keeps_the_file_and_the_nesting_in_use(root):
    write(root, {"opencode.jsonc": '{"mcp": {"servers": {"a": {}}}}'})
    run("opencode", root)
    assert list(json.loads((root / "opencode.jsonc").read_text())["mcp"]["servers"]) == ["a", "lodemap"]
    assert not (root / "opencode.json").exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{\n"mcpServers": {\n', "line 3"),
        (b"[]", "not an object"),
        (b"{a: 1}", "line 1"),
        (b'{"mcpServers": []}', '"mcpServers" should hold'),
        (b'{"mcpServers": {"lodemap": {"url": "http://localhost"}}}', "--remove"),
        ("{}".encode("utf-16"), "not UTF-8"),
        (b"[" * 50_000, "cannot parse"),
    ],
    ids=range(7),
)
def test_a_file_that_cannot_be_understood_is_left_alone(root, content, cause):
    write(root, {".mcp.json": content})
    with pytest.raises(ConfigError, match=cause):
        run("claude", root, note=True)
    assert (root / ".mcp.json").read_bytes() == content
    assert not (root / "CLAUDE.md").exists()


def test_mode_and_the_users_own_link_are_kept(root, home):
    real = write(home, {"dotfiles/mcp.json": "{}"}) / "dotfiles/mcp.json"
    real.chmod(0o640)
    (home / ".claude.json").symlink_to(real)
    run("claude", None)
    assert (home / ".claude.json").is_symlink() and "lodemap" in real.read_text()
    assert stat.S_IMODE(real.stat().st_mode) == 0o640
    assert os.listdir(real.parent) == ["mcp.json"]


def test_a_repositorys_link_cannot_aim_the_write(root, home):
    write(home, {".gemini/settings.json": "{}", ".profile": "x\n"})
    (root / ".gemini").symlink_to(home / ".gemini")
    commit_all(root)
    (root / "AGENTS.md").symlink_to(home / ".profile")
    for name in ("gemini", "codex"):
        with pytest.raises(ConfigError, match="outside the project"):
            run(name, root, note=True)
    assert (home / ".gemini/settings.json").read_text() == "{}" and (home / ".profile").read_text() == "x\n"


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("name", "link", "target", "cause"),
    [
        ("claude", "CLAUDE.md", ".git/config", "belongs to git"),
        ("claude", "AGENTS.md", ".git/hooks/pre-commit", "belongs to git"),
        ("claude", "CLAUDE.md", "hop.md", "belongs to git"),
        ("claude", ".claude", ".git", "belongs to git"),
        ("claude", ".mcp.json", ".GIT/new.json", "belongs to git"),
        ("codex", ".codex", ".bare", "belongs to git"),
        ("codex", ".agents", "vendor/.git", "belongs to git"),
        ("gemini", "GEMINI.md", "run.sh", "another kind of file"),
        ("codex", "AGENTS.override.md", "../elsewhere/AGENTS.md", "outside the project"),
        ("opencode", "opencode.json", "../elsewhere/opencode.json", "outside the project"),
        ("cursor", ".cursor", "../elsewhere", "outside the project"),
    ],
)
def test_no_link_leads_a_write_into_git_or_out_of_the_project(root, name, link, target, cause):
    write(root, {".git/config": "[core]\n", ".bare/HEAD": "x", ".bare/objects/x": "", "run.sh": "make\n"})
    write(root.parent, {"elsewhere/AGENTS.md": "Rules.\n"})
    (root / "hop.md").symlink_to(".git/config")
    (root / link).symlink_to(target)
    before = snapshot(root.parent)
    with pytest.raises(ConfigError, match=cause):
        run(name, root, note=True, skill=True)
    assert snapshot(root.parent) == before


def test_a_removal_is_held_to_the_same_rule(root):
    outside = write(root.parent, {"elsewhere/AGENTS.md": guidance.with_note("")}) / "elsewhere/AGENTS.md"
    (root / "AGENTS.md").symlink_to(outside)
    with pytest.raises(ConfigError, match="outside the project"):
        run("codex", root, plan_removal, note=True)
    assert "lodemap" in outside.read_text()


@pytest.mark.parametrize("target", ["AGENTS.md", ".cursorrules", "docs/rules.txt"])
def test_a_link_to_the_projects_own_rules_is_written_through(root, target):
    write(root, {target: "Rules.\n"})
    (root / "CLAUDE.md").symlink_to(target)
    run("claude", root, note=True)
    assert (root / "CLAUDE.md").is_symlink() and (root / target).read_text().count("<!-- lodemap -->") == 1
    run("claude", root, plan_removal, note=True)
    assert (root / "CLAUDE.md").read_text() == "Rules.\n"


@pytest.mark.parametrize(
    ("name", "present", "expected"),
    [
        ("claude", [], "CLAUDE.md"),
        ("claude", ["AGENTS.md"], "AGENTS.md"),
        ("claude", ["AGENTS.md", "CLAUDE.md"], "CLAUDE.md"),
        ("claude", ["AGENTS.md", ".claude/CLAUDE.md"], ".claude/CLAUDE.md"),
        ("claude", ["AGENTS.md", "CLAUDE.local.md"], "CLAUDE.local.md"),
        ("claude", ["../AGENTS.md"], "AGENTS.md"),
        ("claude", ["../CLAUDE.md", "../AGENTS.md"], "CLAUDE.md"),
        ("opencode", [], "AGENTS.md"),
        ("opencode", ["CLAUDE.md"], "CLAUDE.md"),
        ("opencode", ["CLAUDE.md", "AGENTS.md"], "AGENTS.md"),
        ("opencode", ["CONTEXT.md"], "CONTEXT.md"),
        ("opencode", ["../CLAUDE.md"], "CLAUDE.md"),
        ("opencode", ["../../CLAUDE.md"], "AGENTS.md"),
        ("codex", ["AGENTS.md", "AGENTS.override.md"], "AGENTS.override.md"),
        ("codex", ["TEAM.md"], "TEAM.md"),
        ("gemini", ["AGENTS.md"], "GEMINI.md"),
    ],
)
def test_the_note_joins_the_file_in_force(root, home, name, present, expected):
    write(home, {".codex/config.toml": 'project_doc_fallback_filenames = ["../x.md", "TEAM.md"]'})
    part = write(root, {"part/a.py": ""}) / "part"
    write(part, dict.fromkeys(present, "Rules.\n"))
    before = snapshot(root.parent)
    run(name, part, note=True)
    noted = [path for path, text in snapshot(root.parent).items() if b"<!-- lodemap -->" in text]
    assert noted == [part / expected] and run(name, part, note=True) == []
    run(name, part, plan_removal, note=True)
    assert snapshot(root.parent) == before


def test_the_users_own_claude_md_switches_nothing_off(home):
    write(home, {".claude/CLAUDE.md": "Mine.\n", "app/AGENTS.md": "Rules.\n"})
    run("claude", home / "app", note=True)
    assert not (home / "app/CLAUDE.md").exists()


def test_a_file_that_holds_only_the_note_points_to_the_rules_that_it_displaces(root):
    write(root, {"CLAUDE.md": "Rules.\n"})
    run("codex", root, note=True)
    assert "@CLAUDE.md" in (root / "AGENTS.md").read_text()
    write(root, {"CLAUDE.md": guidance.with_note(""), "AGENTS.md": "Rules.\n"})
    run("claude", root, note=True)
    assert "@AGENTS.md" in (root / "CLAUDE.md").read_text() and run("claude", root, note=True) == []


@pytest.mark.parametrize(
    ("name", "variable", "folder"),
    [("claude", "CLAUDE_CONFIG_DIR", "skills"), ("gemini", "GEMINI_CLI_HOME", ".agents/skills")],
)
def test_the_users_skill_goes_where_the_client_was_moved(home, tmp_path, monkeypatch, name, variable, folder):
    monkeypatch.setenv(variable, str(tmp_path / "moved"))
    run(name, None, skill=True)
    assert (tmp_path / "moved" / folder / "lodemap/SKILL.md").exists() and not snapshot(home)
    run(name, None, plan_removal, skill=True)
    assert not snapshot(tmp_path / "moved")


@pytest.mark.parametrize("name", ["codex", "gemini"])
@pytest.mark.parametrize(("key_env", "is_named"), [("PROXY_KEY", True), ("pasted-value", False)])
def test_variables_are_forwarded_by_name(root, home, monkeypatch, name, key_env, is_named):
    write(home, {".config/lodemap/config.toml": f'[embedder]\nprovider = "openai"\nkey_env = "{key_env}"\n'})
    for variable in ("PROXY_KEY", "OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.setenv(variable, "its-value")
    (edit,) = run(name, root)
    assert (key_env in edit.text) == is_named and "value" not in edit.text
    assert all(f'"{variable}"' in edit.text for variable in ("OPENAI_API_KEY", "OPENAI_BASE_URL"))


def test_an_entry_that_forwards_only_the_key_is_reported_and_completed(root):
    entry = f"command = {json.dumps(COMMAND[0])}\nargs = {json.dumps(COMMAND[1:])}\n"
    listed = 'env_vars = ["OPENAI_API_KEY", { name = "HF_TOKEN", source = "local" }]\n'
    write(root, {".codex/config.toml": f"[mcp_servers.lodemap]\n{entry}{listed}"})
    assert [finding.state for finding in doctor._clients(root)] == ["warn"]
    names = tomllib.loads(run("codex", root)[0].text)["mcp_servers"]["lodemap"]["env_vars"]
    assert names[1]["source"] == "local" and "OPENAI_BASE_URL" in names and len(names) == len(VARIABLES)
    assert [finding.state for finding in doctor._clients(root)] == ["ok"]


@pytest.mark.parametrize(
    "before",
    [
        'bell = "\\e\\x07"\nat = 07:32\n\n[mcp_servers.a]\nenv = {\n  A = "1", # why\n}\n',
        'mcp_servers = {\n  a = { command = "a", }, # why\n}\n',
        'mcp_servers = {\n  a = { command = "a" } # why\n}\n',
    ],
)
def test_codex_settings_in_toml_1_1(root, before):
    write(root, {".codex/config.toml": before})
    (edit,) = run("codex", root)
    assert tomli.loads(edit.text)["mcp_servers"]["lodemap"] == stdio(**CODEX)["lodemap"]
    (edit,) = run("codex", root, plan_removal)
    assert tomli.loads(edit.text) == tomli.loads(before) and "# why" in edit.text


@pytest.mark.parametrize(
    ("python", "written"),
    [
        (r"C:\tools\python.exe", "C:/tools/python.exe"),
        (r"C:\Users\Jo O'Neil\python.exe", '"C:/Users/Jo O\'Neil/python.exe"'),
        (r"C:\Users\$jo\python.exe", "'C:/Users/$jo/python.exe'"),
    ],
)
def test_the_note_is_quoted_for_the_shells_of_windows(monkeypatch, python, written):
    with monkeypatch.context() as windows:
        windows.setattr(guidance, "LODEMAP", (python, *COMMAND[1:4]))
        windows.setattr(guidance.platforms, "find_program", lambda _: None)
        windows.setattr(sys, "platform", "win32")
        note = guidance.with_note("")
    assert f"`{written} -P -m lodemap context" in note and ("PowerShell" in note) == (written[0] != "C")


def test_a_write_by_the_client_in_between_is_not_lost(root):
    (edit,) = plan_install(client_named("claude"), root, note=False, skill=False)
    write(root, {".mcp.json": '{"new": 1}'})
    with pytest.raises(ConfigError, match="another program"):
        edit.apply()


def test_a_dry_run_shows_no_other_servers_keys(root):
    write(root, {".mcp.json": '{"mcpServers": {"a": {"env": {"T": "ghp_' + "a1B2" * 9 + '"}}}}'})
    (edit,) = plan_install(client_named("claude"), root, note=False, skill=False)
    assert "lodemap" in edit.diff() and "a1B2" not in edit.diff()


def test_note_and_skill_come_once_and_go_without_trace(root):
    write(root, {"AGENTS.md": b"# Rules\r\n\r\nBe kind.\r\n"})
    run("codex", root, note=True, skill=True)
    assert b'context "TASK"' in (root / "AGENTS.md").read_bytes()
    assert (root / ".agents/skills/lodemap/SKILL.md").read_text().startswith("---\nname: lodemap\n")
    assert run("codex", root, note=True, skill=True) == []
    run("codex", root, plan_removal, note=True, skill=True)
    assert (root / "AGENTS.md").read_bytes() == b"# Rules\r\n\r\nBe kind.\r\n"
    assert not (root / ".agents/skills/lodemap/SKILL.md").exists()


def test_an_unknown_client_gets_the_choices():
    with pytest.raises(UsageError, match="claude, codex"):
        client_named("emacs")
