"""The script that a user of scikit-learn would write in place of `nmf fit`."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import sklearn
from bridge import serve, timed
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning


def factorize(path: str, rank: int, beta: float, out: Path) -> None:
    """Read a matrix, fit it with the defaults, and save the factors."""
    v: Any
    if path.endswith(".npy"):
        v = np.load(path)
        if v.ndim == 3:
            v = v.reshape(len(v), -1).T
    else:
        v = scipy.io.mmread(path, spmatrix=False).tocsr()
    solver = "cd" if beta == 2 else "mu"
    model = NMF(rank, beta_loss=beta, solver=solver, random_state=0)
    w = model.fit_transform(v)
    out.mkdir(exist_ok=True)
    np.save(out / "W.npy", w)
    np.save(out / "H.npy", model.components_)


def run(path: str, rank: int, beta: float, out: str) -> float:
    """Return the seconds that factorize takes."""
    return timed(lambda: factorize(path, rank, beta, Path(out)))[1]


def version() -> str:
    """Name the peer."""
    return f"scikit-learn {sklearn.__version__}"


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    NMF(2).fit(np.eye(3))  # The first call pays for lazy imports.
    serve(run, version)
