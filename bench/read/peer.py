"""The usual ways of reading a matrix in Python."""

from typing import Any

import numpy as np
import pandas as pd
import scipy
from bridge import serve, timed


def about() -> str:
    """Name the versions."""
    return f"NumPy {np.__version__}, SciPy {scipy.__version__}, pandas {pd.__version__}"


def _load(path: str) -> Any:
    if ".mtx" in path:
        return scipy.io.mmread(path, spmatrix=False)
    if path.endswith(".npz"):
        return scipy.sparse.load_npz(path)
    if path.endswith(".npy"):
        array = np.load(path)
        return array if array.dtype.kind == "f" else array.astype(np.float64)
    separator = "\t" if ".tsv" in path else ","
    return pd.read_csv(path, sep=separator, index_col=0).to_numpy(np.float64)


def read(path: str) -> dict[str, float]:
    """Time the reading, and add up the entries afterwards."""
    matrix, seconds = timed(lambda: _load(path))
    return {"seconds": seconds, "sum": float(matrix.sum(dtype=np.float64))}


serve(about, read)
