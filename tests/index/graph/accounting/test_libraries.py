from tests.index.resolve.marked import repository
from tests.trees import write


def resolved(found):
    return [(each.path, each.line, each.kind) for each in found if each.confidence == "resolved"]


def test_a_librarys_name_is_followed_through_aliases_and_told_from_namesakes(tmp_path):
    files = """
        --- a.py
        from web import Abort as Stop
        import web as w
        class Gone(Stop): ...
        w.Abort(404)
        def f(Stop): return Stop
        --- b.py
        from jobs import Abort
        Abort()
        --- c.py
        class Abort: ...
        Abort()
        patch("web.Abort")
        """
    with repository(tmp_path, files) as repo:
        found = repo.references("web.Abort")
        assert resolved(found) == [("a.py", 1, "import"), ("a.py", 3, "extends"), ("a.py", 4, "call")]
        assert ([(each.line, each.where) for each in found[3:]], found.unlisted) == ([(3, "string")], 4)
        assert resolved(repo.callers("web.Abort")) == [("a.py", 4, "call")]
        assert resolved(repo.references("Abort")) == [("c.py", 2, "call")]


CALLS = [
    ("Abort", "a.py", "from web import Abort\nAbort()"),
    ("os.path.join", "b.py", "import os\nos.path.join()"),
    ("react.useState", "a.ts", "import React from 'react'\nReact.useState()"),
    ("@angular/core.inject", "b.ts", "import { inject } from '@angular/core'\ninject()"),
    ("net/http.Get", "a.go", 'package a; import "net/http"\nfunc f() { http.Get("") }'),
    ("serde_json::to_string", "a.rs", "use serde_json::to_string;\nfn f() { to_string(); }"),
    ("java.util.List.of", "A.java", "import java.util.List;\nclass A { Object a = List.of(); }"),
    ("Carbon\\Carbon", "a.php", "<?php use Carbon\\Carbon;\nnew Carbon();"),
]


def test_calls_into_libraries(root, repo):
    write(root, {path: text for _, path, text in CALLS})
    for target, path, _ in CALLS:
        assert resolved(repo.callers(target)) == [(path, 2, "call")], target


def test_a_method_of_a_librarys_class_has_mentions(root, repo):
    write(root, {"a.py": "from orm import Session\ndef f(db: Session, commit):\n    db.commit()"})
    assert [(each.line, each.kind) for each in repo.references("Session.commit")] == [(3, "mention")]
