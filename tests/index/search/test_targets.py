import pytest

from lodemap import AmbiguousError, NotFoundError
from tests.trees import write


def place(repo, target):
    shown = repo.show(target)
    return f"{shown.path}:{shown.start_line}"


@pytest.mark.parametrize(
    "files",
    [
        {"a.java": "class Item {\n  Item() {}\n  Item(int n) {}\n}\n"},
        {"a.cs": "class Item {\n  public Item() {}\n}\n"},
        {"a.dart": "class Item {\n  Item();\n}\n"},
        {"a.hpp": "class Item {\n  Item();\n};\n", "b.cpp": '#include "a.hpp"\nItem::Item() {}\n'},
    ],
)
def test_a_class_is_not_ambiguous_with_its_constructor(root, repo, files):
    write(root, files)
    assert place(repo, "Item") == f"{min(files)}:1"
    assert place(repo, "Item.Item") == f"{max(files)}:2"


@pytest.mark.parametrize(
    "files",
    [
        {
            "a.py": "class Base:\n    def save(self): ...\n",
            "b.py": "from a import Base\nclass User(Base): ...\n",
        },
        {
            "a.ts": "export class Base {\n  save() {}\n}\n",
            "b.ts": "import {Base} from './a'\nclass User extends Base {}",
        },
        {"a.java": "class Base {\n  void save() {}\n}\n", "b.java": "class User extends Base {}\n"},
        {"a.rb": "module Base\n  def save; end\nend\n", "b.rb": "class User\n  include Base\nend\n"},
        {
            "a.go": "package p; type Base struct{}\nfunc (Base) save() {}\n",
            "b.go": "package p\ntype User struct{ Base }\n",
        },
    ],
)
def test_an_inherited_member_is_a_target(root, repo, files):
    write(root, files | {"user/views.py": "def save(): ...\n"})
    assert place(repo, "User.save") == place(repo, f"{max(files)}:User.save") == f"{min(files)}:2"
    with pytest.raises(NotFoundError):
        repo.show("User.load")


def test_a_hash_starts_a_private_name_or_joins_a_member(root, repo):
    write(
        root,
        {
            "a.ts": "class Meter {\n  #reset() {}\n  reset() {}\n}\n",
            "b.rb": "class Dial\n  def reset; end\nend\n",
        },
    )
    for target in ("Meter.#reset", "a.ts:Meter.#reset", "#reset", "Meter#reset", "Meter.#reset()"):
        assert place(repo, target) == "a.ts:2"
    assert (place(repo, "Meter.reset"), place(repo, "Dial#reset")) == ("a.ts:3", "b.rb:2")


def test_a_heading_yields_to_the_code_that_it_describes(root, repo):
    write(root, {"README.md": "# API v1.2\n## total\n## a.b()\n", "a.py": "class Cart:\n    total = 0\n"})
    assert place(repo, "total") == "a.py:2"
    for symbol in repo.outline("README.md"):
        assert place(repo, f"README.md:{symbol.qualified_name}") == f"README.md:{symbol.start_line}"
    write(root, {"s.sql": "CREATE TABLE carts (total INT);\n"})
    with pytest.raises(AmbiguousError) as raised:
        repo.show("total")
    assert sorted(raised.value.candidates) == ["a.py:Cart.total", "s.sql:carts.total"]


@pytest.mark.parametrize("path", [".env", "./.env", "server.key", "local.env"])
def test_a_file_that_is_left_out_is_not_read_as_a_name(root, repo, path):
    files = {"local.py": "env = 1\n", "server.py": "key = 1\n", ".gitignore": "local.env\n"}
    write(root, files | {path: "A=1\n"})
    with pytest.raises(NotFoundError, match="is not indexed"):
        repo.show(path)
