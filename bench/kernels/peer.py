"""Times OpenBLAS on the two products of an NMF iteration, and on single routines."""

import functools
import timeit
from collections.abc import Callable

import bridge
import numpy as np
import threadpoolctl
from scipy.linalg import blas


def library() -> str:
    """Name the BLAS and the kernel that it chose."""
    info = next(i for i in threadpoolctl.threadpool_info() if i["user_api"] == "blas")
    return f"OpenBLAS {info['version']} ({info['architecture']})"


def best(call: Callable[[], object]) -> float:
    """Return the seconds of the fastest of a few calls."""
    return min(timeit.repeat(call, number=1, repeat=3))


@functools.lru_cache(maxsize=6)
def matrix(seed: int, rows: int, cols: int, dtype: str = "float64") -> np.ndarray:
    """Return a random matrix."""
    return np.random.default_rng(seed).random((rows, cols)).astype(dtype)


def pair(rows: int, cols: int, rank: int, dtype: str) -> float:
    """Return the seconds for VH' and W'V, each in the orientation that is faster."""
    v, w, h = (
        matrix(0, rows, cols, dtype),
        matrix(1, rows, rank, dtype),
        matrix(2, rank, cols, dtype),
    )
    return min(best(lambda: v @ h.T), best(lambda: h @ v.T)) + min(
        best(lambda: w.T @ v), best(lambda: v.T @ w)
    )


def routine(name: str, n: int) -> float:
    """Return the seconds of one routine. SciPy gets transposes, which are in Fortran order."""
    a, b, c = (
        matrix(seed, n, n, "float32" if name == "sgemm" else "float64")
        for seed in range(3)
    )
    np.fill_diagonal(a, n)

    def solve() -> None:
        np.copyto(c, b)
        blas.dtrsm(1, a.T, c.T, side=1, overwrite_b=True)

    calls: dict[str, Callable[[], object]] = {
        "dgemm": lambda: np.matmul(a, b, out=c),
        "dgemm AB'": lambda: np.matmul(a, b.T, out=c),
        "sgemm": lambda: np.matmul(a, b, out=c),
        "dsyrk": lambda: blas.dsyrk(1, a.T, c=c.T, trans=1, lower=1, overwrite_c=True),
        "dtrsm": solve,
        "dgemv": lambda: a @ b[0],
        "dgemv A'": lambda: b[0] @ a,
        "dger": lambda: blas.dger(1, b[0], a[0], a=c.T, overwrite_a=True),
    }
    return best(calls[name])


bridge.serve(library, pair, routine)
