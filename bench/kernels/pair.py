"""Times OpenBLAS on the two products of an NMF iteration."""

import timeit

import bridge
import numpy as np
import threadpoolctl


def blas() -> str:
    """Name the BLAS and the kernel that it chose."""
    info = threadpoolctl.threadpool_info()[0]
    return f"OpenBLAS {info['version']} ({info['architecture']})"


def pair(rows: int, cols: int, rank: int, dtype: str) -> float:
    """Return the seconds for VH' and W'V, each in the orientation that is faster."""
    random = np.random.default_rng(0)
    v, w, h = (random.random(shape).astype(dtype) for shape in [(rows, cols), (rows, rank), (rank, cols)])

    def best(a: np.ndarray, b: np.ndarray) -> float:
        return min(timeit.repeat(lambda: a @ b, number=1, repeat=5))

    return min(best(v, h.T), best(h, v.T)) + min(best(w.T, v), best(v.T, w))


bridge.serve(blas, pair)
