"""Find the strongly connected components of a directed graph, by Kosaraju's algorithm without recursion."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping


def cycles_in(edges: Iterable[tuple[str, str]]) -> list[tuple[str, ...]]:
    """The components that have two or more nodes, each sorted, the largest first."""
    forward: dict[str, list[str]] = defaultdict(list)
    backward: dict[str, list[str]] = defaultdict(list)
    for source, target in edges:
        forward[source].append(target)
        backward[target].append(source)
    seen: set[str] = set()
    finished = [node for start in forward for node in _depth_first(start, forward, seen)]
    seen.clear()
    groups = [tuple(sorted(_depth_first(start, backward, seen))) for start in reversed(finished)]
    return sorted((group for group in groups if len(group) > 1), key=lambda group: (-len(group), group))


def _depth_first(start: str, links: Mapping[str, list[str]], seen: set[str]) -> Iterator[str]:
    """The unseen nodes that are reachable from `start`, in post-order."""
    if start in seen:
        return
    seen.add(start)
    path = [(start, iter(links.get(start, ())))]
    while path:
        following = next((node for node in path[-1][1] if node not in seen), None)
        if following is None:
            yield path.pop()[0]
        else:
            seen.add(following)
            path.append((following, iter(links.get(following, ()))))
