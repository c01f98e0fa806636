from lodemap import BadTarget
from lodemap.tools import render
from tests.trees import write


def test_a_bad_target_does_not_fail_the_others(root, repo):
    write(root, {"a.py": "def one(): ...\ndef twin(): ...\n", "b.py": "def twin(): ...\n"})
    found = repo.show_many(["twin", "one", "nowhere", "a.py:9", "a.py:2-1", "", "b.py"])
    assert [isinstance(each, BadTarget) for each in found] == [True, False, True, True, True, True, False]
    assert found[1] == repo.show("one") and "b.py:twin" in found[0].error and "try search" in found[2].error


def test_long_targets_share_what_the_short_ones_leave(root, repo):
    long = "".join(f"value_{n} = 'größe'\n" for n in range(500))
    write(root, {"a.py": long, "b.py": long, "c.py": "def one(): ...\n", "d.txt": "word " * 3000})
    for limit in (700, 2000, 9000):
        found = repo.show_many(["a.py", "b.py", "one", "d.txt"], max_bytes=limit)
        assert limit / 2 < len("\n".join(render.sources(found)).encode()) < limit
        assert (
            found[2] == repo.show("one") and found[0].note == f"the rest is a.py:{found[0].end_line + 1}-500"
        )


def test_a_key_is_shown_where_it_is_set(root, repo):
    write(root, {"config.yml": "name: x\nmail:\n  smtp:\n    port: 25\n  from: a\n"})
    assert repo.show("mail.smtp").content == "  smtp:\n    port: 25"
