import random

from lodemap.index.resolve.recursion import MAX_DEPTH, Memo


class Graph:
    """Queries whose results, and whose further queries, depend on where a cycle was cut."""

    def __init__(self, edges):
        self.edges, self.memo, self.steps = edges, Memo(), 0

    def ask(self, node):
        return self.memo.get(node, 0, self._compute, node)

    def _compute(self, node):
        self.steps += 1
        total = node + 1
        for other in self.edges[node]:
            total = total * 31 + self.ask(other)
            if total % 5 == 0:
                break
        return total % 1009


def test_no_answer_depends_on_earlier_queries():
    for seed in range(300):
        chance = random.Random(seed)
        edges = [chance.sample(range(9), chance.randrange(4)) for _ in range(9)]
        shared = Graph(edges)
        for node in chance.choices(range(9), k=20):
            assert shared.ask(node) == Graph(edges).ask(node), seed


def test_a_cycle_is_not_computed_again_for_each_query_that_reaches_it():
    graph = Graph([list(range(10))] * 10 + [[0]] * 100)
    graph.ask(10)
    before = graph.steps
    for node in range(11, 110):
        graph.ask(node)
    assert graph.steps - before == 99


def test_a_kept_answer_still_reports_the_depth_limit():
    graph = Graph([[node + 1] for node in range(MAX_DEPTH + 5)] + [[]])
    first = graph.ask(0)
    cuts = graph.memo.depth_cuts
    assert graph.ask(0) == first
    assert graph.memo.depth_cuts > cuts > 0
    assert graph.ask(10) == Graph(graph.edges).ask(10)
