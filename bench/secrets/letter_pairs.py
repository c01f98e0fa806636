"""Print the table of letter pairs in `masking/randomness.py`, from the words of Python's standard library.

python bench/secrets/letter_pairs.py
"""

import math
import re
import string
import sysconfig
from collections import Counter
from itertools import pairwise
from pathlib import Path

EDGE = " "
SYMBOLS = EDGE + string.ascii_lowercase
MAX_BITS = 13


def main() -> None:
    words = Counter[str]()
    for path in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")):
        words.update(map(str.lower, re.findall(r"[A-Z]?[a-z]{2,}", path.read_text("utf-8"))))
    pairs = Counter[tuple[str, str]]()
    for word, count in words.items():
        for pair in pairwise(EDGE + word + EDGE):
            pairs[pair] += count.bit_length()
    for first in SYMBOLS:
        row = [pairs[first, second] + 1 for second in SYMBOLS]
        print("".join(f"{min(MAX_BITS, round(math.log2(sum(row) / count))):x}" for count in row))


if __name__ == "__main__":
    main()
