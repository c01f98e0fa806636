import re

from lodemap.cli.colour import Colour
from lodemap.records import Pack, PackFile, Span


def test_a_pack_is_coloured_from_its_record_whatever_its_headings_say():
    file = PackFile("a.py", 1.0, ("names it",), (Span(7, 8, "def f():\n    return 1"),))
    text = "=== a.py: names it\n7\tdef f():\n8\t    return 1\n9\ta.py, cut short\nsee data.py and a.pyi\n"
    style = Colour()
    coloured = style.pack(Pack(text, 0, (file,)))
    heading, _, second, cut, other, _ = coloured.split("\n")
    assert re.sub(r"\x1b\[[\d;]*m", "", coloured) == text
    assert heading == f"=== {style.place('a.py')}: {style.faint('names it')}"
    assert re.search(r"\x1b\[[\d;]+mreturn\x1b", second)
    assert cut == f"{style.faint('9')}\ta.py, cut short"
    assert other == "see data.py and a.pyi"
