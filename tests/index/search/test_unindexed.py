from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil

from lodemap.index.search.unindexed import Parser

TOKEN = "ghp_" + "aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1dF3hJ5"


def children():
    return {child.pid for child in psutil.Process().children()}


def test_one_worker_serves_every_parse_and_the_cache_spares_even_that(root):
    before, source = children(), f"import os\r\nkey = '{TOKEN}'\r\n".encode()
    with closing(Parser(root)) as parser:
        fresh = parser.parse("a.py", source)
        kept = children() - before
        assert parser.parse("b.go", b"package b\nfunc B() {}\n").definitions[-1].name == "B"
        assert len(kept) == 1 and children() - before == kept
    assert not children() - before
    with closing(Parser(root)) as parser:
        cached = parser.parse("other.py", source)
        assert not children() - before
    assert (cached.lines, cached.imports) == (fresh.lines, fresh.imports)
    assert cached.lines[0] == "import os" and TOKEN not in cached.lines[1]


def test_threads_get_their_own_answers_and_leave_one_worker(root):
    before = children()
    with closing(Parser(root)) as parser, ThreadPoolExecutor(2) as threads:
        found = threads.map(lambda n: parser.parse("a.py", f"def f{n}(): ...\n".encode()), range(8))
        assert [each.definitions[0].name for each in found] == [f"f{n}" for n in range(8)]
        assert len(children() - before) == 1
        left_out = parser.parse_all({".env": b"A=1\n", "a.bin": bytes(range(32))}).values()
        assert all(each.why_left_out and not each.lines and not each.definitions for each in left_out)
