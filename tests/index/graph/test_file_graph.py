import random

from lodemap.index.graph.cycles import cycles_in
from lodemap.records import FileGraph
from tests.trees import write

FILES = {
    "main.py": "import a.x\n",
    "a/x.py": "import b.y\nimport a.z\nimport os\n",
    "a/z.py": "",
    "b/y.py": "import a.x\n",
    "README.md": "# Not code\n",
}


def test_by_file_by_folder_and_in_part(root, repo):
    write(root, FILES)
    assert repo.graph() == FileGraph(
        ("a/x.py", "a/z.py", "b/y.py", "main.py"),
        (("a/x.py", "a/z.py"), ("a/x.py", "b/y.py"), ("b/y.py", "a/x.py"), ("main.py", "a/x.py")),
        (("a/x.py", "b/y.py"),),
    )
    folders = FileGraph((".", "a", "b"), ((".", "a"), ("a", "b"), ("b", "a")), (("a", "b"),))
    assert repo.graph(by="folder") == folders
    assert repo.graph(paths="a") == FileGraph(("a/x.py", "a/z.py"), (("a/x.py", "a/z.py"),), ())


def test_cycles_are_the_groups_that_reach_each_other():
    chance = random.Random(1)
    for size in range(60):
        edges = [tuple(chance.choices("abcdefghijkl", k=2)) for _ in range(size // 2)]
        reach = set(edges)
        for _ in range(4):
            reach |= {(a, d) for a, b in reach for c, d in reach if b == c}
        groups = {tuple(sorted(b for c, b in reach if c == a and (b, a) in reach)) for a, _ in edges}
        assert sorted(cycles_in(edges)) == sorted(group for group in groups if len(group) > 1)


def test_a_cycle_deeper_than_the_stack():
    (cycle,) = cycles_in((str(n), str((n + 1) % 20_000)) for n in range(20_000))
    assert len(cycle) == 20_000
