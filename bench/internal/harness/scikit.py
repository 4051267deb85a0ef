"""scikit-learn's side of the benchmarks."""

import time
import warnings
from typing import Any
from unittest import mock

import numpy as np
import scipy.sparse
import sklearn
from bridge import serve, timed
from sklearn.decomposition import NMF, MiniBatchNMF, _nmf
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_info, threadpool_limits

# The factors of the last trace, after 0, 1, 2... iterations.
_states: list[tuple[Any, Any]] = []


def about() -> dict[str, str]:
    """Name the versions, and the BLAS with its kernel and threads."""
    blas = next(lib for lib in threadpool_info() if lib["user_api"] == "blas")
    return {
        "versions": f"scikit-learn {sklearn.__version__}, "
        f"NumPy {np.__version__}, SciPy {scipy.__version__}",
        "blas": f"{blas['internal_api']} {blas['version']}, "
        f"{blas.get('architecture')} kernel, {blas['num_threads']} threads",
    }


def _by_rows(v: Any) -> Any:
    """Store a sparse v by rows, before any clock starts.

    On a CSC matrix, mu pairs the values of V with the wrong ones of WH under any
    loss but Frobenius, and so silently fits another matrix (seen in 1.9.1).
    """
    return v.tocsr() if scipy.sparse.issparse(v) else v


def fit(v: Any, settings: dict[str, Any], w: Any = None, h: Any = None) -> Any:
    """Factorize v as it stands, from w and h if they are given."""
    model, v = NMF(**settings), _by_rows(v)
    w, seconds = timed(lambda: model.fit_transform(v, W=w, H=h))
    return _answer(w, model.components_, model.n_iter_, seconds)


def trace(v: Any, settings: dict[str, Any], w: Any, h: Any) -> list[float]:
    """Run fit once, and return its time so far after 0, 1, 2... iterations.

    The clock stands still while the factors are copied, into memory that was
    touched beforehand, and no loss is computed meanwhile.
    """
    is_mu = settings.get("solver") == "mu"
    name = "_multiplicative_update_w" if is_mu else "_update_coordinate_descent"
    update, seconds, calls = getattr(_nmf, name), list[float](), 0
    began = 0.0
    _states.clear()
    for _ in range(settings["max_iter"]):
        _states.append((np.ones_like(w), np.ones_like(h, order="C" if is_mu else "F")))

    def watched(x: Any, first: Any, second: Any, *args: Any, **named: Any) -> Any:
        nonlocal began, calls
        if is_mu or calls % 2 == 0:  # cd calls the same function for H
            paused = time.perf_counter()
            kept_w, kept_h = _states[len(seconds)]
            kept_w[:], kept_h[:] = first, second if is_mu else second.T
            seconds.append(paused - began)
            began += time.perf_counter() - paused
        calls += 1
        return update(x, first, second, *args, **named)

    model, v = NMF(**settings), _by_rows(v)
    with mock.patch.object(_nmf, name, watched):
        began = time.perf_counter()
        w = model.fit_transform(v, W=w, H=h)
        seconds.append(time.perf_counter() - began)
    _states[model.n_iter_ :] = [(w, model.components_)]
    assert len(seconds) == len(_states), "an iteration was not seen"
    return seconds


def state(iterations: int) -> Any:
    """Return the factors of the last trace after that many iterations."""
    return _answer(*_states[iterations], iterations, 0)


def limit(threads: int) -> None:
    """Set the number of threads of later calls."""
    threadpool_limits(threads)


def transform(v: Any, settings: dict[str, Any], w: Any) -> Any:
    """Find H for the columns of v, which scikit-learn takes as rows."""
    model = NMF(**settings)
    model.components_ = np.ascontiguousarray(w.T, dtype=v.dtype)
    model.n_components_ = w.shape[1]
    samples = _by_rows(v.T)
    ht, seconds = timed(lambda: model.transform(samples))
    return _answer(w, ht.T, 0, seconds)


def minibatch(v: Any, settings: dict[str, Any]) -> Any:
    """Factorize v in batches of its columns."""
    model = MiniBatchNMF(**settings)
    samples = _by_rows(v.T)
    ht, seconds = timed(lambda: model.fit_transform(samples))
    return _answer(model.components_.T, ht.T, model.n_iter_, seconds)


def _answer(w: Any, h: Any, iterations: int, seconds: float) -> dict[str, Any]:
    return {"w": w, "h": h, "iterations": iterations, "seconds": seconds}


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    NMF(2).fit(np.eye(3))  # The first call pays for lazy imports.
    serve(about, fit, trace, state, limit, transform, minibatch)
