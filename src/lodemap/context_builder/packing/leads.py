"""The lists that end a pack: what to read next."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest

from lodemap.context_builder.packing.budget import Draft
from lodemap.context_builder.packing.render import Pointer
from lodemap.context_builder.ranking.rank import Ranking

_NEXT_CANDIDATES, _RELATED_TESTS = 4, 3


def point_at(draft: Draft, *lists: list[Pointer]) -> None:
    """The lists take turns, so that each has its best entry when room is short."""
    for pointer in filter(None, chain.from_iterable(zip_longest(*lists))):
        draft.point(pointer)


def listed(title: str, targets: Iterable[str], limit: int) -> list[Pointer]:
    return [Pointer(title, target) for target in islice(targets, limit)]


def next_candidates(draft: Draft, ranking: Ranking) -> list[Pointer]:
    tests, matches = set(ranking.leaders.tests), ranking.rough[ranking.rows.chunks] > 0
    rows = (row for row in ranking.order.tolist() if matches[row] and row not in tests)
    return listed("Next candidates", _unseen(draft, ranking, rows), _NEXT_CANDIDATES)


def related_tests(draft: Draft, ranking: Ranking) -> list[Pointer]:
    return listed("Related tests", _unseen(draft, ranking, ranking.leaders.tests), _RELATED_TESTS)


def _unseen(draft: Draft, ranking: Ranking, order: Iterable[int]) -> Iterator[str]:
    """One for each definition."""
    rows, symbols = ranking.rows, set()
    for row in order:
        if rows.symbol[row] not in symbols and draft.lacks(excerpt := rows.excerpt(row)):
            symbols.add(rows.symbol[row])
            yield excerpt.as_target(rows.definition(row))
