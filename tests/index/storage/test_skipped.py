from lodemap import Lodemap

LATIN = "# café crème brûlée, déjà vu à la française\n".encode("latin-1")
NESTED = b"x = " + b"(" * 6000 + b")" * 6000


def test_each_skipped_entry_has_a_kind(root):
    files = {
        "fine.py": b"x = 1\n",
        "blob.txt": bytes(range(256)) * 2,
        "latin.py": LATIN,
        "deep.py": NESTED,
        "both.py": LATIN + NESTED,
        "broken.go": b"package a\n" + b"@@ ?? ## $$\n" * 50,
    }
    for name, data in files.items():
        (root / name).write_bytes(data)
    with Lodemap(root) as repo:
        assert {each.path: each.kind for each in repo.status().skipped} == {
            "blob.txt": "left_out",
            "latin.py": "guessed_encoding",
            "deep.py": "text_only",
            "both.py": "text_only",
            "broken.go": "partly_parsed",
        }
        assert [name for name in ("fine.py", "latin.py", "deep.py", "both.py") if repo.show(name).note] == [
            "latin.py",
            "both.py",
        ]
