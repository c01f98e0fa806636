"""A pack in the making: the lines chosen so far, and what they leave of the budget."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Set

from lodemap.context_builder.packing.excerpts import Excerpt, readable
from lodemap.context_builder.packing.render import Block, Caption, Layout, Pointer
from lodemap.context_builder.packing.tokens import estimate_tokens
from lodemap.context_builder.query.request import Request
from lodemap.errors import UsageError
from lodemap.records import Pack

OPENING_BYTES = 8000
"""Some clients show an agent no more than this, so the best code comes first as a pack of its own."""
_UNLIMITED = 1 << 40


class Draft:
    """Costs are summed as pieces come in. `finish` counts the real text, so the limits hold regardless."""

    def __init__(
        self, layout: Layout, request: Request, known: Mapping[str, Set[int]], notes: list[str]
    ) -> None:
        self._layout, self._snapshot, self._request, self._known = layout, layout.snapshot, request, known
        self._count = request.count_tokens or estimate_tokens
        self._max_bytes = request.max_bytes or _UNLIMITED
        self._preface = "".join(f"Note: {' '.join(note.split())}\n" for note in notes)
        self._blocks: list[Block] = []
        self._pointers: list[Pointer] = []
        self._captions: dict[str, Caption] = {}
        self._shown: dict[str, dict[int, int]] = defaultdict(dict)
        """For each file, the section of each line that is in the pack."""
        self._section, self._opening_bytes, self._overflowed = 0, OPENING_BYTES, False
        self._bytes = self._tokens = 0
        self._spend(self._preface, 1)

    def __bool__(self) -> bool:
        return bool(self._blocks)

    def end_opening(self) -> None:
        """A second section starts only if the opening could not hold what the budget can."""
        self._section, self._opening_bytes = int(self._overflowed), _UNLIMITED

    def lacks(self, excerpt: Excerpt) -> bool:
        """Whether the reader has yet to see some of it."""
        return bool(self._unseen(excerpt.path, excerpt.numbers))

    def admits(self, path: str) -> bool:
        return path in self._captions or len(self._captions) < (self._request.max_files or _UNLIMITED)

    def add(self, excerpt: Excerpt, caption: Callable[[], Caption], share: float = 1) -> bool:
        """Take the excerpt, under its signatures, if the pack then fills at most `share` of the budget."""
        path, shown = excerpt.path, self._shown[excerpt.path]
        if not self.lacks(excerpt) or not self.admits(path):
            return False
        in_sight = {number for number, section in shown.items() if section == self._section}
        numbers = self._unseen(path, readable(self._snapshot, excerpt, in_sight))
        text = self._layout.numbered(path, numbers)
        if not self._has_room(len(text), 0, share):
            return False
        described = self._captions.get(path) or caption()
        heading = "" if in_sight else self._layout.heading(path, described, is_repeat=bool(shown))
        in_sight.update(numbers)
        gaps = "".join([self._layout.gap(path, n, in_sight) for n in numbers if n - 1 not in in_sight])
        if not self._spend(heading + gaps + text, share):
            return False
        self._captions[path] = described
        self._blocks.append(Block(self._section, path, numbers))
        shown.update(dict.fromkeys(numbers, self._section))
        return True

    def point(self, pointer: Pointer) -> None:
        is_listed = any(other.title == pointer.title for other in self._pointers)
        if self._spend(pointer.line if is_listed else pointer.heading + pointer.line, 1):
            self._pointers.append(pointer)

    def finish(self, if_empty: str = "") -> Pack:
        """The pack, without its last pieces if a tokenizer counts the whole higher than its parts."""
        pieces = len(self._blocks) + len(self._pointers)
        for kept in _dwindling(pieces) if pieces or if_empty else ():
            pointers = self._pointers[: max(0, kept - len(self._blocks))]
            body, files = self._layout.render(self._blocks[:kept], self._captions, pointers)
            text = self._preface + (body or f"{if_empty}\n")
            if _size(text) <= self._max_bytes and (tokens := self._count(text)) <= self._request.max_tokens:
                return Pack(text, tokens, files)
        raise UsageError("the budget is too small to hold anything: raise max_tokens or max_bytes")

    def _spend(self, text: str, share: float) -> bool:
        size = _size(text)
        # Counting takes time, and a token is rarely less than a byte.
        tokens_bind = self._request.count_tokens or self._request.max_tokens < self._max_bytes
        tokens = self._count(text) if tokens_bind and text else 0
        if fits := self._has_room(size, tokens, share):
            self._bytes += size
            self._tokens += tokens
        return fits

    def _has_room(self, size: int, tokens: int, share: float) -> bool:
        size, tokens = self._bytes + size, self._tokens + tokens
        if size > share * self._max_bytes or tokens > share * self._request.max_tokens:
            return False
        if size > self._opening_bytes:
            self._overflowed = True
        return size <= self._opening_bytes

    def _unseen(self, path: str, numbers: Iterable[int]) -> list[int]:
        shown, known = self._shown.get(path, ()), self._known.get(path, ())
        return [number for number in numbers if number not in shown and number not in known]


def _dwindling(count: int) -> Iterator[int]:
    """`count`, then ever fewer, down to 1."""
    step = 1
    while count > 1:
        yield count
        count, step = count - step, step + 1
    yield 1


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))
