"""scikit-learn's side of the benchmarks."""

import warnings
from typing import Any

import numpy as np
import scipy
import sklearn
from bridge import serve, timed
from sklearn.decomposition import NMF, MiniBatchNMF
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_info


def about() -> dict[str, str]:
    """Name the versions, and the BLAS with its kernel and threads."""
    blas = next(lib for lib in threadpool_info() if lib["user_api"] == "blas")
    return {
        "versions": f"scikit-learn {sklearn.__version__}, "
        f"NumPy {np.__version__}, SciPy {scipy.__version__}",
        "blas": f"{blas['internal_api']} {blas['version']}, "
        f"{blas.get('architecture')} kernel, {blas['num_threads']} threads",
    }


def fit(v: Any, settings: dict[str, Any], w: Any = None, h: Any = None) -> Any:
    """Factorize v as it stands, from w and h if they are given."""
    model = NMF(**settings)
    w, seconds = timed(lambda: model.fit_transform(v, W=w, H=h))
    return _answer(w, model.components_, model.n_iter_, seconds)


def transform(v: Any, settings: dict[str, Any], w: Any) -> Any:
    """Find H for the columns of v, which scikit-learn takes as rows."""
    model = NMF(**settings)
    model.components_ = np.ascontiguousarray(w.T, dtype=v.dtype)
    model.n_components_ = w.shape[1]
    ht, seconds = timed(lambda: model.transform(v.T))
    return _answer(w, ht.T, 0, seconds)


def minibatch(v: Any, settings: dict[str, Any]) -> Any:
    """Factorize v in batches of its columns."""
    model = MiniBatchNMF(**settings)
    ht, seconds = timed(lambda: model.fit_transform(v.T))
    return _answer(model.components_.T, ht.T, model.n_iter_, seconds)


def _answer(w: Any, h: Any, iterations: int, seconds: float) -> dict[str, Any]:
    return {"w": w, "h": h, "iterations": iterations, "seconds": seconds}


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    NMF(2).fit(np.eye(3))  # The first call pays for lazy imports.
    serve(about, fit, transform, minibatch)
