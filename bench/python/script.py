"""The Python side of the comparison of gonmf with the Go library."""

import statistics
from typing import Any

from bridge import serve, timed
from gonmf import NMF


def fit(v: Any, w: Any, h: Any, beta: float, iterations: int, repeats: int) -> Any:
    """Factorize v, whose samples are columns, and return the median time."""
    x, start = v.T, {"W": h.T.astype(v.dtype, "C"), "H": w.T.astype(v.dtype, "C")}

    def run() -> Any:
        model = NMF(
            init="custom", solver="mu", beta_loss=beta, tol=0, max_iter=iterations
        )
        model.fit_transform(x, **start)
        return model

    models, seconds = zip(*(timed(run) for _ in range(repeats)), strict=True)
    loss = models[0].reconstruction_err_ ** 2 / 2
    return {"seconds": statistics.median(seconds), "loss": loss}


serve(fit)
