"""SciPy's and RcppML's sides of the least-squares benchmark."""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import scipy.optimize
from bridge import serve, timed

# Reads A and B from a folder, and leaves X and the median of five times there.
# In RcppML 0.3.7, project fails on a dense matrix under R 4.2 and later, so this
# calls the compiled routine behind it, with project's defaults.
PROJECT = """
args <- commandArgs(TRUE)
setwd(args[1])
size <- as.integer(args[2:4])
a <- matrix(readBin("a", "double", size[1] * size[2]), size[1])
b <- matrix(readBin("b", "double", size[1] * size[3]), size[1])
invisible(loadNamespace("RcppML"))
seconds <- numeric(5)
for (i in 1:5) {
  began <- Sys.time()
  x <- RcppML:::Rcpp_projectW_dense(b, t(a), TRUE, 0, 0, FALSE)
  seconds[i] <- as.numeric(Sys.time() - began, units = "secs")
}
writeBin(c(median(seconds), x), "x")
"""


def scipy_nnls(a: Any, b: Any) -> dict[str, Any]:
    """Solve each column of b in turn."""
    columns, limit = np.ascontiguousarray(b.T), 50 * a.shape[1]
    x, seconds = timed(
        lambda: [scipy.optimize.nnls(a, c, maxiter=limit)[0] for c in columns]
    )
    return {"x": np.array(x).T, "seconds": seconds}


def rcppml_project(a: Any, b: Any) -> dict[str, Any]:
    """Run RcppML's project, on all cores."""
    rscript = Path(sys.executable).with_name("Rscript")
    sizes = [str(size) for size in (*a.shape, b.shape[1])]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        a.T.tofile(folder / "a")
        b.T.tofile(folder / "b")
        (folder / "project.R").write_text(PROJECT)
        subprocess.run([rscript, folder / "project.R", folder, *sizes], check=True)
        result = np.fromfile(folder / "x")
    return {"x": result[1:].reshape(b.shape[1], -1).T, "seconds": float(result[0])}


if __name__ == "__main__":
    serve(scipy_nnls, rcppml_project)
