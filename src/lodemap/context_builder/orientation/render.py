"""Write the findings within a budget, the most useful first.

Every line starts with a heading of ours or with spaces, and holds the repository's text only after that.
"""

import re
from collections.abc import Callable, Mapping

from lodemap.context_builder.orientation.findings import Finding, shell_word
from lodemap.context_builder.orientation.selection import Section
from lodemap.parsers.languages.ecosystems import COMMANDS, Topic
from lodemap.parsers.manifests import MASK_IN_YAML
from lodemap.workspace.mask_text import MASK
from lodemap.workspace.paths import name_of, printable

_TURNS = {
    Topic.TEST: 1,
    Topic.ABOUT: 0.5,
    Topic.BUILD: 0.7,
    Topic.LINT: 0.8,
    Topic.ENTRY: 1.5,
    Topic.PACKAGES: 3,
    Topic.ROUTES: 2,
    Topic.SETTINGS: 2,
    Topic.RUN: 0.5,
    Topic.SETUP: 0.4,
    Topic.GUIDES: 1,
    Topic.FORMAT: 0.3,
}
"""Topics get their first finding in this order, and then this many in each round."""
_MOST_COMMANDS = 5
_TOKENS_PER_ITEM, _MOST_ITEMS = 60, 100
"""Any other list may have an item for each of this many tokens of the budget, up to a limit."""
_BRIEF_BUDGET = 300
"""Below this many tokens, a task is named without what it runs, and a description is shorter."""
_UNREAD_NAMED = 3


def orientation(
    sections: Mapping[Topic, Section], unread: Mapping[str, str], count: Callable[[str], int], budget: int
) -> str:
    """As much as `count` puts within the budget, which may be nothing."""
    is_brief = budget < _BRIEF_BUDGET
    longest = min(max(budget // _TOKENS_PER_ITEM, 8), _MOST_ITEMS)
    items = {
        topic: [
            _item(each, is_brief) for each in findings[: _MOST_COMMANDS if topic in COMMANDS else longest]
        ]
        for topic, (findings, _) in sections.items()
    }
    shown = dict.fromkeys(sections, 0)

    def page() -> str:
        lines = [_lines(topic, items[topic][:n], sections[topic].total) for topic, n in shown.items() if n]
        if missing := len(shown) - len(lines):
            lines.append(f"(+{missing} more {'topic' if missing == 1 else 'topics'})\n")
        return "".join(lines) + _unread(unread, is_brief)

    text = ""
    turns = [
        (place / _TURNS[topic], topic, place)
        for topic in _TURNS
        for place in range(len(items.get(topic, ())))
    ]
    for _, topic, place in sorted(turns, key=lambda turn: turn[0]):
        if shown[topic] == place:
            shown[topic] += 1
            if count(fuller := page()) <= budget:
                text = fuller
            else:
                shown[topic] -= 1
    return text or (note if count(note := _unread(unread, is_brief)) <= budget else "")


def one_line(text: str, length: int) -> str:
    """A repository's text on one line, harmless to a terminal, and cut to a length."""
    line = " ".join(text[: 10 * length].split()).replace(MASK_IN_YAML, MASK)
    if not line.isprintable():
        line = "".join(filter(str.isprintable, line))
    return line if len(line) <= length else line[: length - 1] + "…"


def shown_path(path: str) -> str:
    """A path that cannot pass for a heading, or for a command."""
    return repr(path) if re.search(r"[:`]|^[\s(]", path) else printable(path)


def _lines(topic: Topic, items: list[str], total: int) -> str:
    separator = "\n  " if topic in (*COMMANDS, Topic.ABOUT) else ", "
    more = f" (+{total - len(items)} more)" if total > len(items) else ""
    return f"{topic.value}: {separator.join(items)}{more}\n"


def _item(finding: Finding, is_brief: bool) -> str:
    topic, text, source = finding.topic, finding.text, shown_path(finding.source)
    detail = one_line(finding.detail, 70)
    if topic is Topic.ABOUT:
        return f'"{_sentences(text, 100 if is_brief else 240)}" ({source})'
    if topic is Topic.PACKAGES:
        # The name of a Go module may be an address that ends with its folder.
        is_evident = text in ("", name_of(finding.folder)) or (
            "/" in finding.folder and text.endswith(finding.folder)
        )
        return source if is_evident else f"{one_line(text, 80)} ({source})"
    if topic in COMMANDS:
        command = f"cd {shell_word(finding.folder)} && {text}" if finding.folder else text
        origin = f"default for {source}" if finding.is_default else source
        return f"`{printable(command)}` ({origin}{f': {detail}' if detail and not is_brief else ''})"
    if text == finding.source:
        return f"{source} ({detail})" if detail else source
    return f"`{one_line(text, 100)}` ({source}{f': {detail}' if detail else ''})"


def _sentences(text: str, length: int) -> str:
    """As many whole sentences as fit, or else the start of the first."""
    line = one_line(text, length)
    end = line.rfind(". ") if line.endswith("…") else -1
    return line[: end + 1] if end > length // 4 else line


def _unread(unread: Mapping[str, str], is_brief: bool) -> str:
    named = [f"{shown_path(path)} ({why})" for path, why in unread.items()][
        : 1 if is_brief else _UNREAD_NAMED
    ]
    more = f" (+{len(unread) - len(named)} more)" if len(unread) > len(named) else ""
    return f"Not read: {', '.join(named)}{more}\n" if unread else ""
