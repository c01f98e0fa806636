"""What masking changes in real checkouts, whether any of it is code, and the CPU time that it takes.

    python bench/secrets/overmasking.py CHECKOUT... [--sample N] [--seed N]

Each masked span of a file that has a grammar is looked up in the syntax tree of the original. It must lie in
one string, comment or shell word, and touch no interpolation. The status is 1 if any does not.
"""

import argparse
import importlib
import random
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import tree_sitter

from lodemap.index.analysis.file import analyse
from lodemap.parsers.registry import declaration_of, declarations, has_parser, language_of
from lodemap.workspace.file_roles import why_leave_out_file
from lodemap.workspace.masking import secret_spans

MAX_BYTES = 1 << 20
VALUE_NODES = (
    "string",
    "comment",
    "heredoc",
    "nowdoc",
    "template_lit",
    "quoted_content",
    "jsx_text",
    "str_text",
)
SHELL_VALUE_NODES = ("word", "number", "concatenation")
CODE_NODES = ("identifier", "interpolat", "substitution", "expansion", "variable_name")


def files_of(checkout: Path) -> Iterator[tuple[Path, str, bytes]]:
    listed = subprocess.run(["git", "-C", checkout, "ls-files", "-z"], capture_output=True, check=True)
    for name in listed.stdout.decode().split("\0"):
        path = checkout / name
        if path.is_file() and not why_leave_out_file(path.name) and path.stat().st_size <= MAX_BYTES:
            data = path.read_bytes()
            if b"\0" not in data:
                yield path, language_of(name, data), data


def is_minified(data: bytes, language: str) -> bool:
    """Whether the index leaves the file out, so that it is never masked."""
    has_long_lines = len(data) > 200 * data.count(b"\n")
    return has_long_lines and not analyse(data, language, parser_fault="not needed")[0].chunks


def tree_of(language: str, data: bytes) -> tree_sitter.Tree | None:
    if not has_parser(language) or not (grammar := declarations()[language].grammar):
        return None
    module, function, *arguments = grammar
    loaded = getattr(importlib.import_module(module), function)(*arguments)
    loaded = loaded if isinstance(loaded, tree_sitter.Language) else tree_sitter.Language(loaded)
    return tree_sitter.Parser(loaded).parse(data)


def is_value(tree: tree_sitter.Tree, language: str, start: int, end: int) -> bool:
    node = tree.root_node.named_descendant_for_byte_range(start, end)
    kinds = VALUE_NODES + (SHELL_VALUE_NODES if language == "bash" else ())
    if node is None or not any(kind in node.type for kind in kinds):
        return False
    touched = (child for child in node.children if child.start_byte < end and child.end_byte > start)
    return not any(kind in child.type for child in touched for kind in CODE_NODES)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", type=Path, nargs="+")
    parser.add_argument("--sample", type=int, default=100, help="distinct masked values to print")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    counts, seconds, masked = Counter[str](), 0.0, {}
    for checkout in options.checkouts:
        for path, language, data in files_of(checkout):
            if is_minified(data, language):
                continue
            started = time.process_time()
            spans = secret_spans(data, declaration_of(language).literals)
            seconds += time.process_time() - started
            counts.update(files=1, bytes=len(data), changed_files=bool(spans), spans=len(spans))
            tree = tree_of(language, data) if spans else None
            for start, end in spans:
                before = data[max(0, start - 50) : start].rpartition(b"\n")[2].lstrip()
                shown = b"%b<<%b>>" % (before, data[start:end][:60])
                line = f"{checkout.name}/{path.name}: {shown.decode(errors='replace')}"
                masked.setdefault(data[start:end], line)
                if tree:
                    counts["spans_in_trees"] += 1
                    if not is_value(tree, language, start, end):
                        counts["spans_in_code"] += 1
                        print("CODE", line)
    sample = random.Random(options.seed).sample(list(masked.values()), min(options.sample, len(masked)))
    print(*sorted(sample), sep="\n")
    print(f"{dict(counts)}; {len(masked)} distinct values; {counts['spans_in_code']} spans in code")
    print(f"{seconds * 1e9 / counts['bytes']:.1f} ms of CPU for each MB")
    return int(counts["spans_in_code"] > 0)


if __name__ == "__main__":
    sys.exit(main())
