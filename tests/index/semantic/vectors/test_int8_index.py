import numpy as np
import pytest

from lodemap.index.semantic.vectors.int8_index import Int8Index


def table_of(vectors):
    table = Int8Index(vectors.shape[1])
    table.append(table.encode(vectors))
    return table


@pytest.mark.parametrize("dimensions", [3, 50, 384, 3072])
def test_scores_are_cosines_whatever_the_order_of_the_rows(dimensions):
    chance = np.random.default_rng(dimensions)
    vectors = chance.normal(0.3, 1, (301, dimensions)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    eligible, order = chance.random(301) < 0.7, chance.permutation(301)
    rows, scores = table_of(vectors).nearest(vectors[:1], 20, eligible)
    moved, same = table_of(vectors[order]).nearest(vectors[:1], 20, eligible[order])
    cosines = vectors @ vectors[0]
    assert eligible[rows].all() and scores == pytest.approx(cosines[rows], abs=0.01)
    assert scores[:20] == pytest.approx(np.sort(cosines[eligible])[:-21:-1], abs=0.01)
    assert dict(zip(rows, scores, strict=True)) == dict(zip(order[moved], same, strict=True))


def test_all_that_tie_for_the_last_place_stay_and_the_unrelated_go():
    vectors = np.array([[1, 0]] * 50 + [[0, 1], [0, 0], [-1, 0]], np.float32)
    table, everything = table_of(vectors), np.ones(53, bool)
    for count in (2, 100):
        assert sorted(table.nearest(vectors[:1], count, everything)[0]) == list(range(50))
    assert not len(table.nearest(vectors[51:52], 2, everything)[0])
    assert not len(Int8Index(2).nearest(vectors[:1], 2, everything[:0])[0])
