"""Compare lodemap's routes with a framework's own listing.

    python bench/routes/compare.py ROOT LISTING [--path FOLDER] [--show]

Each line of LISTING is `METHOD PATH`, with `{}` for each parameter. The method `*` is for a framework that
does not know it. A line that ends in `library` has a handler from outside the tree, and is neither required
nor counted as wrong. HEAD and OPTIONS, which frameworks add, are not compared.
The exit status is 1 if recall or precision is below 95%.
"""

import argparse
import re
import sys
from pathlib import Path

from lodemap import Lodemap

LEAST = 0.95


def read_listing(text):
    """The required routes, and those of libraries."""
    required, libraries = set(), set()
    for method, path, *rest in map(str.split, filter(str.strip, text.splitlines())):
        (libraries if rest == ["library"] else required).add((method, path))
    return required, libraries - required


def compare(found, required, libraries):
    """The numbers of right routes, and the lists of those that are missing and of those that are wrong."""
    listed = required | libraries
    found = {("*", path) if ("*", path) in listed else (method, path) for method, path in found}
    return len(found & required), sorted(required - found), sorted(found - listed)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("root")
    parser.add_argument("listing", type=Path)
    parser.add_argument("--path", action="append", default=[], help="the application's folder, if not all")
    parser.add_argument("--show", action="store_true", help="list the disagreements")
    options = parser.parse_args()
    with Lodemap(options.root) as repo:
        symbols = repo.search_symbols("/", kind="route", limit=0, paths=options.path)
    found = {tuple(re.sub(r"\{[^}]*\}", "{}", each.name).split(" ", 1)) for each in symbols}
    found = {each for each in found if each[0] not in ("HEAD", "OPTIONS")}
    right, missing, wrong = compare(found, *read_listing(options.listing.read_text()))
    recall, precision = (right / max(1, right + len(each)) for each in (missing, wrong))
    print(f"{right + len(missing)} routes: recall {recall:.1%}, precision {precision:.1%}")
    for label, routes in (("missing", missing), ("wrong", wrong)) if options.show else ():
        print("".join(f"  {label} {method} {path}\n" for method, path in routes), end="")
    return int(min(recall, precision) < LEAST)


if __name__ == "__main__":
    sys.exit(main())
