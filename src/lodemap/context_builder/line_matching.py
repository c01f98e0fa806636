"""Match the lines of two versions of a file, in linear time. Blocks may have changed places.

This is Heckel's method: a line that occurs once in each version is an anchor, and matches grow from anchors.
"""

from collections import Counter
from collections.abc import Hashable, Sequence


def match_lines(old: Sequence[Hashable], new: Sequence[Hashable]) -> dict[int, int]:
    """For each line of `new` that `old` has too, its number in `old`."""
    if old == new:
        return {number: number for number in range(1, len(new) + 1)}
    in_old, in_new = Counter(old), Counter(new)
    unique = {line: number for number, line in enumerate(old, 1) if in_old[line] == in_new[line] == 1}
    matches = {number: unique[line] for number, line in enumerate(new, 1) if line in unique}
    taken = set(matches.values())
    # The two ends of the file are anchors too.
    anchors = [(0, 0), *matches.items(), (len(new) + 1, len(old) + 1)]
    for step in (1, -1):
        for now, then in anchors:
            while (
                0 < (now := now + step) <= len(new)
                and 0 < (then := then + step) <= len(old)
                and now not in matches
                and then not in taken
                and new[now - 1] == old[then - 1]
            ):
                matches[now] = then
                taken.add(then)
    return matches
