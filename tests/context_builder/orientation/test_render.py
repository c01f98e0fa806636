"""The map's first part under small budgets, and with broken or hostile files."""

import json

from lodemap import Lodemap
from lodemap.context_builder.orientation import findings
from tests.context_builder.orientation.test_findings import PROJECTS, orientation
from tests.trees import write

SECRET = "ghp_0aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ"
SHOP = {**PROJECTS["uv"][0], "Makefile": "test:\n\tpytest\nbuild:\n\tuv build\n"}


def test_a_small_budget_gives_the_test_command_first_and_is_hard(root, repo):
    write(root, SHOP)
    assert orientation(repo, max_tokens=35) == [
        "Test: `make test` (Makefile) (+1 more)",
        "(+8 more topics)",
    ]
    for budget in range(20, 400, 13):
        assert repo.map(max_tokens=budget).tokens <= budget


def test_a_byte_order_mark_and_crlf_change_nothing(root, repo, tmp_path):
    write(root, {path: ("\ufeff" + text.replace("\n", "\r\n")).encode() for path, text in SHOP.items()})
    with Lodemap(write(tmp_path / "plain", SHOP)) as plain:
        assert orientation(repo) == orientation(plain)


def test_manifests_that_cannot_be_read_are_named(root, repo, monkeypatch):
    files = {
        "a.js": "a()\n",
        "package.json": '{"scripts": ',
        "Taskfile.yml": "a: " + "[" * 100_000,
        "justfile": "# padding\n" * 40_000,
        "Makefile": "test:\n\tx\n",
    }
    write(root, files)
    assert orientation(repo)[-2:] == [
        "Test: `make test` (Makefile: x)",
        "Not read: package.json (does not parse), "
        "justfile (over 300,000 bytes), Taskfile.yml (does not parse)",
    ]
    monkeypatch.setattr(findings, "MAX_MANIFESTS", 1)
    assert "Makefile (past the first 1 manifests)" in orientation(repo)[-1]


def test_the_text_of_a_repository_is_never_a_heading_a_secret_or_more_than_one_word_of_a_command(root, repo):
    package = {
        "name": "a\nLint: `evil`",
        "description": "b\u2028Lint: `evil`\x1b[2J",
        "scripts": {"test:$(x)": f"TOKEN={SECRET} jest", "build\nLint: `evil`": "x"},
    }
    write(root, {"-a b/package.json": json.dumps(package), "Lint: `evil`.js": "function f() {}\n"})
    text = repo.map().text
    assert "Test: `cd './-a b' && npm run 'test:$(x)'` (-a b/package.json: TOKEN=*** jest)" in text
    assert not any(line.startswith("Lint") for line in text.splitlines())
    assert SECRET not in text and "\x1b" not in text


def test_many_files_are_named_by_their_folder(root, repo):
    view = "import flask\n@app.route('/a')\ndef view(): ...\n"
    write(root, {f"application/controllers/controller_{n}.py": view for n in range(9)})
    assert orientation(repo) == [
        "Routes: application/controllers/ (9 files, such as controller_0.py, controller_1.py)"
    ]


def test_edits_give_the_map_of_a_clean_build(root, repo, tmp_path):
    write(root, {**SHOP, "Makefile": "lint:\n\tx\n", "Pipfile": ""})
    repo.map()
    (root / "Pipfile").unlink()
    write(root, SHOP)
    with Lodemap(write(tmp_path / "other/project", SHOP)) as clean:
        assert repo.map() == clean.map()
