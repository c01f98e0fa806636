from lodemap.cli.graph_formats.text import dot, mermaid
from lodemap.records import FileGraph

ODD = 'z/<!--<script>"]; $x &amp;\\N\n<img src=x onerror=alert(1)>.py'
SMALL = FileGraph(
    ("a.py", "b.py", ODD), (("a.py", "b.py"), ("b.py", "a.py"), (ODD, "a.py")), (("a.py", "b.py"),)
)


def test_mermaid():
    lines = mermaid(SMALL).split("\n")
    assert lines[:3] == ["flowchart LR", '  n0["a.py"]:::cycle', '  n1["b.py"]:::cycle']
    assert (
        lines[3].startswith('  n2["z/#60;#33;--#60;script#62;#34;#93;#59; #36;x') and lines[3].count('"') == 2
    )
    assert lines[4:7] == ["  n0 ==> n1", "  n1 ==> n0", "  n2 --> n0"]


def test_dot():
    lines = dot(SMALL).split("\n")
    assert (
        lines[5]
        == '  n2 [label="z/<!--<script>\\"]; $x &amp;amp;\\\\N\ufffd<img src=x onerror=alert(1)>.py"];'
    )
    assert lines[6:] == ['  n0 -> n1 [color="#d9480f"];', '  n1 -> n0 [color="#d9480f"];', "  n2 -> n0;", "}"]
