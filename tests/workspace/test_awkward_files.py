import os

import pytest

from lodemap import NotFoundError
from lodemap.tools.toolbox import Toolbox
from tests.trees import indexed, names, skipped, write

SOURCE = "# {0}\n\x0c\ndef measure():\n    return '{0}'\n"


@pytest.mark.parametrize(
    ("encoding", "words", "newline"),
    [
        ("utf-8", "größe ✓ \u2028", "\r\n"),
        ("utf-8", "a+AGE-b ~{ab~}", "\r"),
        ("utf-8-sig", "größe ✓", "\n"),
        ("utf-16", "größe ✓", "\r\n"),
        ("utf-16-le", "plain", "\n"),
        ("latin-1", "die Größe für alle", "\n"),
        ("shift_jis", "合計を計算する", "\r\n"),
        ("gbk", "计算订单的总价", "\n"),
    ],
)
def test_text_and_lines_are_those_that_an_editor_shows(root, repo, encoding, words, newline):
    write(root, {"a.py": SOURCE.format(words).replace("\n", newline).encode(encoding)})
    shown = repo.show("measure")
    assert (shown.start_line, shown.end_line, shown.content) == (
        3,
        4,
        f"def measure():\n    return '{words}'",
    )


@pytest.mark.parametrize(
    "data", ["# Grüße\nprice = 5\n".encode() + b"# \xa9\n", "price = 'Price: £5 each'\n".encode("cp1252")]
)
def test_a_guessed_encoding_is_named_wherever_its_text_is_shown(root, repo, data):
    write(root, {"a.py": data, "b.py": "price = 'größe'\n"})
    ((path, reason),) = skipped(repo).items()
    assert (path, reason[:28]) == ("a.py", "not valid UTF-8, so read as ")
    assert repo.show("a.py").content == data.decode(reason[28:]).rstrip()
    assert repo.grep("price").note == f"a.py is {reason}"
    assert f"Note: a.py is {reason}\n" in repo.build_context("the price").text
    assert repo.grep("größe").note == repo.show("b.py").note == ""
    write(root, {"a.py": data + b"def cost(): return price\ncost()\n"})
    note = f"a.py is {skipped(repo)['a.py']}"
    assert repo.show("cost").note == note
    for found in (repo.outline("a.py"), repo.search_symbols("cost"), repo.callers("cost")):
        assert found.note == note
    for tool, arguments in [("read", "target"), ("outline", "path")]:
        assert Toolbox(repo).call(tool, {arguments: "a.py"}).text.endswith(note)


def test_a_long_list_of_names_is_not_minified(root, repo):
    words = [f"ItemsCreate{n}" for n in range(400)]
    exports = f"export type {{ {', '.join(words)} }} from './types';\n"
    union = f"export type Icon = {' | '.join(map(repr, words))};\n"
    write(root, {"index.ts": exports, "icons.ts": union, "bundle.js": f"export{{{','.join(words)}}}"})
    assert skipped(repo) == {"bundle.js": "minified"}


@pytest.mark.parametrize("words", ["£5", "€5", "Größe", "© 2020 Acme", "café"])
def test_a_few_western_letters_are_not_taken_for_an_encoding_of_dos(root, repo, words):
    write(root, {"a.py": SOURCE.format(words).encode("cp1252")})
    assert words in repo.show("measure").content


@pytest.mark.parametrize("note", ["plain", "größe"])
def test_a_nul_in_a_string_does_not_make_a_file_binary(root, repo, note):
    source = f"// {note}\nfunction join(a, b) {{\n  return a + '\0' + b\n}}\nfunction after() {{}}\n"
    write(
        root,
        {
            "a.js": source,
            "zeros.dat": b"head" + bytes(400),
            "noise.dat": b"text " * 99 + b"\0\xff\xfe\x01" * 3,
        },
    )
    assert names(repo) == ["a.js:after", "a.js:join"]
    assert skipped(repo) == {"noise.dat": "binary", "zeros.dat": "binary"}


def test_utf8_far_into_a_file(root, repo):
    write(root, {"a.py": "# filler\n" * 40_000 + "def größe(): ...\n"})
    assert names(repo) == ["a.py:größe"]


def test_odd_names(root, repo):
    paths = ["a b.py", "line\nbreak.py", "UPPER.PY", "-dash.py", "it's.py", "100%.py", "a:b.py"]
    write(root, dict.fromkeys(paths, "def f(): ...") | {"tool": "#!/usr/bin/env python3\ndef f(): ..."})
    assert names(repo) == sorted(f"{path}:f" for path in [*paths, "tool"])
    assert all(repo.show(f"{path}:f").path == path for path in paths)


def test_each_bad_file_costs_only_itself_and_says_why(root, repo, tmp_path):
    write(root, {"good.py": "def good(): ...", "image.dat": bytes(range(256)) * 9})
    write(root, {"line.py": "x = '" + "a" * 5_000_000 + "'", "deep.py": "x = " + "[" * 50_000 + "]" * 50_000})
    write(root, {"app.js": "/* licence */\n" + "function a(){return 1};" * 400})
    write(root, {"data.js": "function logo() {\n  return '" + "a" * 9000 + "';\n}\n"})
    with open(root / "huge.py", "wb") as huge:
        huge.truncate(100 << 20)
    with open(os.fsencode(root) + b"/caf\xe9.py", "w"):
        pass
    os.mkfifo(root / "pipe.py")
    (root / "loop").symlink_to(root)
    reasons = skipped(repo)
    assert reasons.pop("deep.py").endswith("searchable as text only")
    assert reasons == {
        "app.js": "minified",
        "caf\\udce9.py": "the name is not UTF-8",
        "huge.py": "larger than the limit of 10,485,760 bytes",
        "image.dat": "binary",
        "line.py": "a line is longer than the limit of 2,000,000 characters",
        "loop": "symbolic link",
        "pipe.py": "not a regular file",
    }
    assert names(repo) == ["data.js:logo", "good.py:good"]
    assert repo.build().parsed == 0


def test_a_new_size_limit_applies_at_once(root, repo):
    write(root, {"a.py": "x = 1\n" * 100})
    for limit, expected in [(1000, True), (100, False), (1000, True)]:
        write(root, {".lodemap.toml": f"max_file_bytes = {limit}"})
        assert ("a.py" in indexed(repo)) == expected


def test_nothing_outside_the_root_is_served(root, repo, tmp_path):
    write(tmp_path, {"outside/a.py": "def hidden(): ..."})
    write(root, {"real/a.py": "def shown(): ...", "swapped/a.py": ""})
    repo.build()
    (root / "swapped/a.py").unlink()
    (root / "swapped").rmdir()
    for name, target in {"swapped": "outside", "link.py": "outside/a.py", "alias": "project/real"}.items():
        (root / name).symlink_to(tmp_path / target)
    for path in ["../outside/a.py", str(tmp_path / "outside/a.py"), "link.py", "swapped/a.py", "a\0b"]:
        for ask in (repo.show, repo.outline, repo.update):
            with pytest.raises(NotFoundError):
                ask(path)
    assert names(repo) == ["real/a.py:shown"]
    for path in ["alias/a.py", "./real/../real/a.py", "real\\a.py", root / "real/a.py"]:
        assert repo.outline(path)[0].path == "real/a.py"
