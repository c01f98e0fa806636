"""Exhaustive search in faiss over vectors that are quantised to 8-bit integers.

The query is quantised too, so a score is exact, and the same on any processor and in any row.
"""

from typing import Any

import faiss
import numpy as np
from numpy.typing import NDArray

from lodemap.index.base.codec import DamagedError
from lodemap.index.semantic.vectors.model import Vectors
from lodemap.index.storage.segments import Ints

CODING = b"int8"
_SCALE = 127
_NOISE = 0.01
"""About the most by which the rounding shifts a cosine."""


class Int8Index:
    def __init__(self, dimensions: int, room: int = 0) -> None:
        self._faiss: Any = faiss.IndexScalarQuantizer(
            dimensions, faiss.ScalarQuantizer.QT_8bit_direct_signed, faiss.METRIC_INNER_PRODUCT
        )
        self._dimensions = dimensions
        # Reserve the rows up front, since growing by doubling could take twice the memory.
        self._faiss.codes.resize(room * dimensions)
        self._faiss.reset()

    def __len__(self) -> int:
        return int(self._faiss.ntotal)

    def encode(self, vectors: Vectors) -> bytes:
        return bytes(self._faiss.sa_encode(np.rint(vectors * _SCALE)))

    def append(self, codes: bytes) -> int:
        """Add encoded vectors, and return how many there were."""
        if not isinstance(codes, bytes) or len(codes) % self._dimensions:
            raise DamagedError("a vector has the wrong size")
        self._faiss.add_sa_codes(np.frombuffer(codes, np.uint8).reshape(-1, self._dimensions))
        return len(codes) // self._dimensions

    def nearest(self, question: Vectors, count: int, eligible: NDArray[np.bool_]) -> tuple[Ints, Vectors]:
        """Rows and cosines, best first. All rows that tie for last place are kept, so order cannot matter."""
        scale = _SCALE / (float(abs(question).max()) or 1)
        reach = 2 * count
        while True:
            rows, products = self._search(np.rint(question * scale), reach, eligible)
            kept = products >= max(products[count - 1], _NOISE * scale * _SCALE)
            if not kept[-1]:
                return rows[kept], np.minimum(products[kept] / (scale * _SCALE), 1)
            reach *= 4

    def _search(self, question: Vectors, count: int, eligible: NDArray[np.bool_]) -> tuple[Ints, Vectors]:
        bitmap = np.packbits(eligible, bitorder="little")
        selector = faiss.IDSelectorBitmap(len(bitmap), faiss.swig_ptr(bitmap))
        parameters = faiss.SearchParameters()
        parameters.sel = selector
        # faiss searches for one query on one thread, and any others would only spin.
        threads = faiss.omp_get_max_threads()
        faiss.omp_set_num_threads(1)
        try:
            (products,), (rows,) = self._faiss.search(question, count, params=parameters)
        finally:
            faiss.omp_set_num_threads(threads)
        return rows, products
