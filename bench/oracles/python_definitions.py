"""Compare the functions, methods and classes that lodemap extracts with those of Python's `ast`.

python bench/oracles/python_definitions.py ROOT
"""

import ast
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

from lodemap.parsers.extract import extract


def from_ast(node: ast.AST, prefix: str = "") -> Iterator[tuple[str, int, int]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            first = min(each.lineno for each in (child, *child.decorator_list))
            yield prefix + child.name, first, child.end_lineno
            yield from from_ast(child, f"{prefix}{child.name}.")
        else:
            yield from from_ast(child, prefix)


def main() -> None:
    warnings.simplefilter("ignore")
    agreed = total = 0
    for path in sorted(Path(sys.argv[1]).rglob("*.py")):
        try:
            text = path.read_text(encoding="utf-8-sig")
            theirs = set(from_ast(ast.parse(text)))
        except SyntaxError, UnicodeDecodeError:
            continue
        definitions = extract("python", text).definitions
        kinds = ("function", "method", "class")
        ours = {
            (each.qualified_name, each.start_line, each.end_line)
            for each in definitions
            if each.kind in kinds
        }
        agreed += len(ours & theirs)
        total += len(ours | theirs)
        for difference in sorted(ours ^ theirs):
            print(path, "only lodemap" if difference in ours else "only ast", *difference)
    print(f"{agreed:,} of {total:,} agree in name, first line and last line: {agreed / total:.3%}")


if __name__ == "__main__":
    main()
