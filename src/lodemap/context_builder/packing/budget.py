"""A pack in the making: the code and the leads chosen so far, and what they leave of the budget."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Set

from lodemap.context_builder.evidence.candidates import Excerpt
from lodemap.context_builder.packing.excerpts import readable
from lodemap.context_builder.packing.render import LEADS, Caption, FileLeads, Layout, escaped
from lodemap.context_builder.packing.tokens import estimate_tokens
from lodemap.context_builder.query.request import Request
from lodemap.errors import UsageError
from lodemap.records import Lead, Pack

type Summary = Callable[[Callable[[str, int], bool] | None], str]
"""Words the pack's line on the hints, given whether the reader is told of a path's line.

Given `None`, it returns the longest that the line can be.
"""

_UNLIMITED = 1 << 40
_BYTES_PER_TOKEN = 3.5
_SUMMARY_SHARE = 0.3


class Draft:
    """Costs are summed as pieces come in. `finish` counts the real text, so the limits hold regardless."""

    def __init__(
        self, layout: Layout, request: Request, known: Mapping[str, Set[int]], notes: list[str]
    ) -> None:
        self._layout, self._snapshot, self._request, self._known = layout, layout.snapshot, request, known
        self._count = request.count_tokens or estimate_tokens
        self._max_bytes, self._max_tokens = request.max_bytes or _UNLIMITED, request.max_tokens or _UNLIMITED
        self.size = min(self._max_bytes, _BYTES_PER_TOKEN * self._max_tokens)
        """About how many bytes the budget holds."""
        self._preface = "".join(f"Note: {' '.join(note.split())}\n" for note in notes)
        self._summary: Summary = lambda _: ""
        self._blocks: list[tuple[str, list[int]]] = []
        self._captions: dict[str, Caption] = {}
        self._shown: dict[str, set[int]] = defaultdict(set)
        self._leads: dict[str, FileLeads] = {}
        self._lead_texts: dict[str, str] = {}
        self._bytes = self._tokens = 0
        self._spend(self._preface, 1)

    def __bool__(self) -> bool:
        return bool(self._blocks)

    def lacks(self, excerpt: Excerpt) -> bool:
        """Whether the reader has yet to see some of it."""
        return bool(self._unseen(excerpt.path, excerpt.numbers))

    def adjoins(self, excerpt: Excerpt) -> bool:
        """Whether it would go on from lines that are shown."""
        return not self._shown[excerpt.path].isdisjoint(range(excerpt.first - 3, excerpt.last + 3))

    def shows(self, path: str) -> bool:
        return path in self._captions

    def admits(self, path: str) -> bool:
        return path in self._captions or len(self._captions) < (self._request.max_files or _UNLIMITED)

    def summarise(self, summary: Summary) -> None:
        """Keep room for the summary, unless it would crowd out the code."""
        if self._spend(escaped(summary(None)), _SUMMARY_SHARE):
            self._summary = summary

    def add(self, excerpt: Excerpt, caption: Callable[[], Caption], share: float = 1) -> bool:
        """Take the excerpt, under its signatures, if the pack then fills at most `share` of the budget."""
        path, shown = excerpt.path, self._shown[excerpt.path]
        if not self.lacks(excerpt) or not self.admits(path):
            return False
        numbers = self._unseen(path, readable(self._snapshot, excerpt, shown))
        text = self._layout.numbered(path, numbers)
        if not numbers or self._bytes + len(text) > share * self._max_bytes:
            return False
        described = self._captions.get(path) or caption()
        heading = "" if shown else self._layout.heading(path, described)
        in_sight = shown.union(numbers)
        gaps = "".join([self._layout.gap(path, n, in_sight) for n in numbers if n - 1 not in in_sight])
        if not self._spend(escaped(heading + gaps + text), share):
            return False
        self._captions[path] = described
        self._blocks.append((path, numbers))
        shown.update(numbers)
        return True

    def leads_in(self, path: str) -> FileLeads:
        return self._leads.get(path) or FileLeads()

    def count_pointers(self) -> int:
        return sum(len(leads.pointers) for leads in self._leads.values())

    def set_leads(self, leads: Mapping[str, FileLeads], share: float = 1) -> bool:
        """Replace the leads of these files: all of them or, if they do not fit, none."""
        texts = {path: self._layout.leads(path, own) for path, own in leads.items()}
        old = "".join(self._lead_texts.get(path, "") for path in leads)
        if fits := self._spend(
            ("" if self._leads or not leads else LEADS) + "".join(texts.values()), share, old
        ):
            self._leads |= leads
            self._lead_texts |= texts
        return fits

    def finish(self, if_empty: str = "") -> Pack:
        """The pack, without its last pieces if a tokenizer counts the whole higher than its parts."""
        pieces = len(self._blocks) + len(self._leads)
        for kept in _dwindling(pieces) if pieces or if_empty else ():
            pack = self._assembled(kept, if_empty)
            if _size(pack.text) <= self._max_bytes and pack.tokens <= self._max_tokens:
                return pack
        raise UsageError("the budget is too small to hold anything: raise max_tokens or max_bytes")

    def _assembled(self, kept: int, if_empty: str) -> Pack:
        shown: dict[str, set[int]] = defaultdict(set)
        for path, numbers in self._blocks[:kept]:
            shown[path].update(numbers)
        paths = sorted(shown, key=lambda path: (-self._captions[path].score, path))
        code = [self._layout.code(path, self._captions[path], shown[path]) for path in paths]
        ranks = {
            path: min((p.rank for p in own.pointers), default=_UNLIMITED) for path, own in self._leads.items()
        }
        led = {
            path: self._leads[path]
            for path in sorted(ranks, key=ranks.__getitem__)[: max(0, kept - len(self._blocks))]
        }

        def is_told(path: str, line: int) -> bool:
            leads = led.get(path) or FileLeads()
            is_led = line in leads.hint_lines or any(pointer.quoted == line for pointer in leads.pointers)
            return is_led or line in shown.get(path, ()) or line in self._known.get(path, ())

        leads = "".join(map(self._lead_texts.__getitem__, led))
        body = "".join(text for text, _ in code) + (leads and LEADS + leads)
        text = self._preface + escaped(self._summary(is_told)) + (body or f"{if_empty}\n")
        return Pack(text, self._count(text), tuple(file for _, file in code), tuple(_records(led)))

    def _spend(self, text: str, share: float, replaced: str = "") -> bool:
        size, tokens = self._bytes + _size(text) - _size(replaced), self._tokens
        # Counting takes time, and a token is rarely less than a byte.
        if self._max_tokens < (_UNLIMITED if self._request.count_tokens else self._max_bytes):
            tokens += (self._count(text) if text else 0) - (self._count(replaced) if replaced else 0)
        if fits := size <= share * self._max_bytes and tokens <= share * self._max_tokens:
            self._bytes, self._tokens = size, tokens
        return fits

    def _unseen(self, path: str, numbers: Iterable[int]) -> list[int]:
        shown, known = self._shown.get(path, ()), self._known.get(path, ())
        return [number for number in numbers if number not in shown and number not in known]


def _records(led: Mapping[str, FileLeads]) -> Iterator[Lead]:
    """Best first, and then the lines that hold a hint and lie in no other lead."""
    for _, path, pointer in sorted((p.rank, path, p) for path, leads in led.items() for p in leads.pointers):
        yield Lead(path, pointer.first, pointer.last, pointer.name)
    for path, leads in led.items():
        for line in sorted(leads.hint_lines):
            if not any(pointer.first <= line <= pointer.last for pointer in leads.pointers):
                yield Lead(path, line, line, "")


def _dwindling(count: int) -> Iterator[int]:
    """`count`, then ever fewer, down to 1."""
    step = 1
    while count > 1:
        yield count
        count, step = count - step, step + 1
    yield 1


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))
