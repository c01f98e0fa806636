"""The places that a pack names without showing them, each with the line that best says why."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property

from lodemap.context_builder.evidence.candidates import Excerpt
from lodemap.context_builder.evidence.sources import Sources
from lodemap.context_builder.packing.budget import Draft
from lodemap.context_builder.packing.render import MAX_LINE, FileLeads, Pointer
from lodemap.index.analysis.terms import TEXT_IDS, Field, spaced, term_id
from lodemap.parsers.facts import Definition

MAX_LEAD_LINES = 80
_MERGED_GAP = 40
"""Places with at most this many lines between them are one lead, since one read gets both."""
_HINT_WORTH = 100


class Leads:
    def __init__(self, draft: Draft, sources: Sources) -> None:
        self._draft, self._sources, self._snapshot = draft, sources, sources.snapshot

    def add(self, place: Excerpt, definition: Definition | None, quoted: int = 0) -> bool:
        """Name a place, or widen a lead to take it in. False only if there is no room."""
        draft, leads = self._draft, self._draft.leads_in(place.path)
        if not draft.lacks(place) or self.widen(place):
            return True
        path, first, last = self._as_lead(place)
        name = definition.qualified_name if definition else ""
        quoted = quoted or self.best_line(Excerpt(path, first, last), definition)
        pointer = Pointer(first, last, name, quoted, draft.count_pointers())
        return draft.set_leads({path: replace(leads, pointers=(*leads.pointers, pointer))})

    def widen(self, place: Excerpt) -> bool:
        """Whether a lead nearby now takes the place in."""
        leads = self._draft.leads_in(place.path)
        if not leads.pointers or not self._draft.lacks(place):
            return False
        path, first, last = self._as_lead(place)
        for near in leads.pointers:
            wider = near._replace(first=min(first, near.first), last=max(last, near.last))
            if (
                wider.last - wider.first < MAX_LEAD_LINES
                and max(first - near.last, near.first - last) <= _MERGED_GAP
            ):
                pointers = tuple(wider if each is near else each for each in leads.pointers)
                return wider == near or self._draft.set_leads({path: replace(leads, pointers=pointers)})
        return False

    def list_hint_lines(self, most: int, share: float, *, quoted: bool) -> None:
        """List all the lines of each hint that has at most `most`, the rarest first, while they fit.

        Lines in tests, docs, translations and copies are only numbered, and do not count against the others.
        """
        for found in sorted(self._sources.occurrences, key=lambda each: each.count):
            wanted = {path: lines for path, lines in found.lines.items() if self._sources.is_wanted(path)}
            if found.count <= most and not quoted:
                wanted = found.lines
            if sum(map(len, wanted.values())) <= most:
                self._draft.set_leads(self._with_hint_lines(wanted, quoted), share)

    def _with_hint_lines(self, lines: dict[str, list[int]], quoted: bool) -> dict[str, FileLeads]:
        changed = {}
        for path, numbers in lines.items():
            leads = self._draft.leads_in(path)
            unseen = [line for line in numbers if self._draft.lacks(Excerpt(path, line, line))]
            if marks := {line: quoted or leads.hint_lines.get(line, False) for line in unseen}:
                changed[path] = replace(leads, hint_lines={**leads.hint_lines, **marks})
        return changed

    def best_line(self, place: Excerpt, definition: Definition | None = None) -> int:
        """The line with most of the task's words; 0 if none says more than the definition's name."""
        lines, worth, hinted = (
            self._snapshot.lines(place.path),
            self._worth,
            self._hint_worth.get(place.path, {}),
        )
        text = "\n".join(line[:MAX_LINE] for line in lines[place.first - 1 : place.last])
        scores = {
            number: hinted.get(number, 0)
            + sum(map(worth.__getitem__, sorted(worth.keys() & TEXT_IDS.of(line))))
            for number, line in enumerate(spaced(text).split(b"\n"), place.first)
            if line.strip()
        }
        best = max(scores, key=scores.__getitem__, default=0)
        says_more = (
            best and scores[best] and (best != definition.name_line or best in hinted) if definition else True
        )
        return best if says_more else 0

    def _as_lead(self, place: Excerpt) -> Excerpt:
        """A lead runs up to the next code, so that it includes the place where more would be added."""
        following = self._snapshot.lines(place.path)[place.last : place.last + 3]
        blanks = next((count for count, line in enumerate(following) if line.strip()), 0)
        return place._replace(last=min(place.last + blanks, place.first + MAX_LEAD_LINES - 1))

    @cached_property
    def _worth(self) -> dict[int, float]:
        worth = defaultdict[int, float](float)
        for stats in (self._sources.stats, self._sources.hint_stats):
            for term, value in zip(stats.task.terms, stats.worth.tolist(), strict=True):
                worth[term_id(Field.TEXT, term)] += value
        return worth

    @cached_property
    def _hint_worth(self) -> dict[str, dict[int, float]]:
        worth: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        for found in self._sources.occurrences:
            for path, lines in found.lines.items():
                for line in lines:
                    worth[path][line] += _HINT_WORTH / found.count
        return worth
