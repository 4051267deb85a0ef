"""scikit-learn's and SciPy's sides of the rank benchmark."""

import warnings
from typing import Any

import numpy as np
import scipy.linalg
import scipy.sparse
import scipy.sparse.linalg
from bridge import serve, timed
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning


def survey(v: Any) -> dict[str, float]:
    """Fit ranks 2 to 10 from 20 random starts each, and do nothing with the fits."""

    def best(rank: int) -> float:
        fits = (NMF(rank, init="random", random_state=i).fit(v) for i in range(20))
        return float(min(fit.reconstruction_err_ for fit in fits))

    errors, seconds = timed(lambda: [best(rank) for rank in range(2, 11)])
    return {"seconds": seconds, "result": float(np.mean(errors) / np.linalg.norm(v))}


def rule(v: Any, method: str, delta: float, needed: int) -> dict[str, float]:
    """Apply a rule the quickest way. ARPACK is told how many values are needed."""
    sparse = scipy.sparse.issparse(v)

    def squares() -> Any:
        if sparse and needed < min(v.shape) / 12:
            values = scipy.sparse.linalg.svds(v, needed, return_singular_vectors=False)
            return values**2
        gram = v.T @ v if v.shape[0] > v.shape[1] else v @ v.T
        return scipy.linalg.eigvalsh(gram.toarray() if sparse else gram).clip(0)

    found, seconds = timed(squares)
    found = np.sort(found)[::-1]
    if method == "sum":
        short = np.cumsum(found**0.5) < (1 - delta) * np.sum(found**0.5)
    else:
        total = np.sum((v.data if sparse else v) ** 2)
        short = np.cumsum(found) < (1 - delta**2) * total
    return {"seconds": seconds, "result": float(1 + short.sum())}


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    NMF(2).fit(np.eye(3))  # The first call pays for lazy imports.
    serve(survey, rule)
