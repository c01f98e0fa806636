"""Read what the grammar gives as one token, such as a name in a string or an import in a comment."""

import re
from collections.abc import Iterator
from typing import cast

from lodemap.parsers.grammar import Captures, Match
from lodemap.parsers.scan import Scan


def read_texts(captures: Captures, source: bytes) -> None:
    """Add a match for each place where the `pattern` of a `@text` occurs in it.

    The group `node` becomes the capture that the setting `capture` names. Any other group becomes the capture
    of its own name, and the captures of the original match stay.
    """
    texts = [(settings, matches) for lead, settings, matches in captures.groups if lead == "text"]
    if not texts:
        return
    scan = Scan(source)
    for settings, matches in texts:
        pattern, capture = re.compile(str(settings["pattern"]).encode()), str(settings["capture"])
        found = [each for match in matches for each in _occurrences(scan, source, pattern, capture, match)]
        if capture == "reference":
            captures.marks[capture] += [match[capture][0].byte_range for match in found]
        else:
            captures.groups.append((capture, settings, found))


def _occurrences(
    scan: Scan, source: bytes, pattern: re.Pattern[bytes], capture: str, match: Match
) -> Iterator[Match]:
    for hit in pattern.finditer(source, *match["text"][0].byte_range):
        groups = {name: [scan.stretch(*hit.span(name))] for name in pattern.groupindex if hit[name]}
        if "node" in groups:
            yield cast("Match", {**match, **groups, capture: groups["node"]})
