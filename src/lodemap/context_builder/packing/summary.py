"""A pack's first line: how many of each hint's lines it lists, and which hints and words match nothing."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.context_builder.evidence.exact_search import Occurrences, find_exactly
from lodemap.context_builder.evidence.sources import Sources
from lodemap.index.analysis.name_keys import key_of
from lodemap.index.analysis.terms import Field, words_of
from lodemap.index.search.symbols import search_names
from lodemap.workspace.paths import name_of, printable

if TYPE_CHECKING:
    import rapidfuzz
else:
    rapidfuzz = lazy.module("rapidfuzz")

_TASK_WORDS, _SEARCHED_NAMES, _NEAR_FILES, _SHOWN_LENGTH = 3, 4, 12, 50
_NEAR_ENOUGH = 72
_ASIDE = " (rest not in source)"
_QUOTED_NAME = re.compile(r"`(\w{4,60})(?:\(\))?`")


@dataclass
class HintSummary:
    sources: Sources
    best_paths: list[str]
    """The likeliest files, whose names are offered first for one that matches nothing."""

    def __call__(self, is_told: Callable[[str, int], bool] | None) -> str:
        counts = [self._count(found, is_told) for found in self.sources.occurrences if found.lines]
        common = [_shown(found.hint) for found in self.sources.occurrences if found.is_common]
        lists = {"Hint lines listed": counts, "Too common to list": common, "No match": self._unmatched}
        sentences = [f"{title}: {', '.join(entries)}." for title, entries in lists.items() if entries]
        return " ".join(sentences) + "\n" if sentences else ""

    def _count(self, found: Occurrences, is_told: Callable[[str, int], bool] | None) -> str:
        if is_told:
            untold = [path for path, lines in found.lines.items() for n in lines if not is_told(path, n)]
            is_rest_aside = bool(untold) and not any(map(self.sources.is_wanted, set(untold)))
        else:
            untold, is_rest_aside = [], not all(map(self.sources.is_wanted, found.lines))
        return f"{_shown(found.hint)} {found.count - len(untold)} of {found.count}" + _ASIDE * is_rest_aside

    @cached_property
    def _unmatched(self) -> list[str]:
        hints = [found.hint for found in self.sources.occurrences if found.is_absent]
        names = dict.fromkeys([*hints, *islice(self._unmatched_task_words(), _TASK_WORDS)])
        return [
            f"{_shown(name)} (nearest: {_shown(near)})"
            if (near := self._nearest(name))
            else _shown(name if name in hints else self._absent_part(name))
            for name in names
        ]

    def _absent_part(self, name: str) -> str:
        """The one word of a name that no file has, which says more than that none has the name."""
        absent = self.sources.unknown_words(name)
        return absent[0] if len(absent) == 1 < len(words_of(name)) else name

    def _unmatched_task_words(self) -> Iterable[str]:
        """Names, and those words of the title that requests seldom have, which no file holds in any form."""
        sources, stats = self.sources, self.sources.stats
        frequency = stats.document_frequency[Field.TEXT] + stats.document_frequency[Field.FILE_NAME]
        quoted = set(_QUOTED_NAME.findall(sources.task.text))
        words: dict[str, None] = {}
        for position, (key, term) in enumerate(sources.task.terms.items()):
            is_rare = (term.title or term.word in quoted) and key not in sources.vocabulary.necessity
            is_whole = len(words_of(term.word)) == 1 or len(key) > max(
                map(len, words_of(term.word)), default=0
            )
            if (
                is_rare
                and is_whole
                and stats.is_word[position]
                and not frequency[position]
                and term.word.isascii()
            ):
                words[term.word] = None
        # One may still stand inside a longer name.
        candidates = islice((word for word in words if word not in sources.hints), _SEARCHED_NAMES)
        return (word for word in candidates if find_exactly(sources.snapshot, word, sources.scope).is_absent)

    def _nearest(self, name: str) -> str:
        if corrected := self.sources.corrections.get(name):
            return corrected
        if near := rapidfuzz.process.extractOne(
            key_of(name), list(self._near_names), scorer=rapidfuzz.fuzz.ratio, score_cutoff=_NEAR_ENOUGH
        ):
            return self._near_names[near[0]]
        is_name = name.isidentifier() and len(words_of(name)) > 1
        symbols = (
            search_names(self.sources.snapshot, name, scope=self.sources.scope, limit=1) if is_name else []
        )
        return symbols[0].name if symbols else ""

    @cached_property
    def _near_names(self) -> dict[str, str]:
        snapshot, paths = self.sources.snapshot, self.best_paths[:_NEAR_FILES]
        names = [each.name for path in paths for each in snapshot.definitions(path)] + list(
            map(name_of, paths)
        )
        return {key_of(name): name for name in reversed(dict.fromkeys(names))}


def _shown(name: str) -> str:
    return printable(name if len(name) <= _SHOWN_LENGTH else f"{name[:_SHOWN_LENGTH]}…")
