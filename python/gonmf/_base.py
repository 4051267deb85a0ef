"""What the estimators share: checking scikit-learn's arguments and converting them."""

import math
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from numbers import Integral
from typing import Any

import numpy as np
import scipy.sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_array, check_random_state
from sklearn.utils._param_validation import (
    Interval,
    StrOptions,
    validate_parameter_constraints,
)
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from gonmf import _library
from gonmf._library import Array, Options, Report, transposed

FLOATS = (np.dtype(np.float64), np.dtype(np.float32))
COUNT = Interval(Integral, 1, 2**31, closed="left")
SHARED_EXTRAS = {
    "missing": [StrOptions({"nan", "absent"}), None],
    "n_threads": [COUNT, None],
}

_BETAS = {"frobenius": 2.0, "kullback-leibler": 1.0, "itakura-saito": 0.0}
_PLAIN = (int, float, str, bool, type(None))
_DEFAULT_TOL = 1e-4


@lru_cache(maxsize=1024, typed=True)
def _check_parameter(owner: Any, name: str, value: object) -> None:
    rules = owner._parameter_constraints
    validate_parameter_constraints(rules, {name: value}, owner.__name__)


def as_floats(a: Any) -> Any:
    """Return an array or a CSR or CSC matrix, leaving its entries to the library."""
    if _is_ready(a):
        return a
    return check_array(
        a, accept_sparse=("csr", "csc"), dtype=list(FLOATS), ensure_all_finite=False
    )


def _is_ready(a: Any) -> bool:
    compressed = scipy.sparse.issparse(a) and a.format in ("csr", "csc")
    if not (compressed or type(a) is np.ndarray):
        return False
    return a.ndim == 2 and a.dtype in FLOATS and 0 not in a.shape


def check_factor(
    a: Any, name: str, shape: tuple[Any, Any], X: Any, *, start: bool = True
) -> Array:
    """Return a factor that the user gave. A size of "auto" takes any."""
    whom = f"NMF (input {name})"
    factor: Array = a if type(a) is np.ndarray and _is_ready(a) else check_array(a)
    for side, got, want in zip(("first", "second"), factor.shape, shape, strict=True):
        if want not in ("auto", got):
            raise ValueError(
                f"Array with wrong {side} dimension passed to {whom}: "
                f"it is {got}, want {want}."
            )
    # A positive first entry spares a pass. The library finds any negative ones.
    if not factor[0, 0] > 0:
        check_non_negative(factor, whom)
        if start and not factor.any():
            raise ValueError(f"Array passed to {whom} is full of zeros.")
    if factor.dtype != X.dtype:
        raise TypeError(
            f"{name} should have the same dtype as X: {X.dtype}, not {factor.dtype}."
        )
    return factor


class Base:
    """Comes before one of scikit-learn's estimators, and replaces its numerics."""

    n_components: int | str | None
    init: str | None
    beta_loss: float | str
    tol: float
    max_iter: int
    random_state: int | np.random.RandomState | None
    alpha_W: float
    alpha_H: float | str
    l1_ratio: float
    verbose: int
    missing: str | None
    n_threads: int | None

    components_: Array
    n_components_: int
    n_features_in_: int
    n_iter_: int
    reconstruction_err_: float

    _parameter_constraints: dict[str, list[Any]]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.allow_nan = self.missing is not None
        return tags

    def _check_parameters(self) -> None:
        """Validate as scikit-learn does, which uncached takes as long as a small fit."""
        owner: Any = type(self)
        for name in self._parameter_constraints:
            value = getattr(self, name, None)
            if type(value) in _PLAIN:
                _check_parameter(owner, name, value)
            else:
                _check_parameter.__wrapped__(owner, name, value)

    def _data(self, X: Any, *, reset: bool) -> Any:
        """Return X as the library takes it, and note or check its features."""
        if _is_ready(X) and not hasattr(self, "feature_names_in_"):
            if reset:
                self.n_features_in_ = X.shape[1]
            if X.shape[1] == getattr(self, "n_features_in_", None):
                return self._cheapest(X)
        floats = as_floats(X)
        validate_data(self, X, reset=reset, skip_check_array=True)
        return self._cheapest(floats)

    def _cheapest(self, X: Any) -> Any:
        """Return a sparse X that is at least half full as an array. That is faster, and
        about as small as the transposed copy which a sparse fit makes."""
        if isinstance(X, np.ndarray) or self.missing == "absent":
            return X
        return X.toarray(order="C") if 2 * X.nnz >= math.prod(X.shape) else X

    @contextmanager
    def _explained(self, X: Any, **factors: Array | None) -> Iterator[None]:
        """Give scikit-learn's errors for bad entries, at no cost if there are none."""
        try:
            yield
        except _library.EntryError as error:
            values = X.data if scipy.sparse.issparse(X) else X
            finite = "allow-nan" if self.missing else True
            check_array(X, ("csr", "csc"), ensure_all_finite=finite, input_name="X")
            for name, a in {"X": values, **factors}.items():
                if a is not None and (a < 0).any():
                    message = f"Negative values in data passed to NMF (input {name})."
                    raise ValueError(message) from error
            if self._beta() <= 0 and X.min() == 0:
                raise ValueError(
                    "When beta_loss <= 0 and X contains zeros, the solver may diverge. "
                    "Add a small constant to X, or raise beta_loss above 0."
                ) from error
            raise

    def _start(self, X: Any, W: Any, H: Any) -> tuple[int, Array | None, Array | None]:
        """Return the rank and the user's starting factors."""
        rank: Any = self.n_components or X.shape[1]
        if self.init == "custom":
            if W is None or H is None:
                raise ValueError("init='custom' needs both W and H.")
            H = check_factor(H, "H", (rank, X.shape[1]), X)
            return len(H), check_factor(W, "W", (X.shape[0], len(H)), X), H
        if W is not None or H is not None:
            message = "When init!='custom', provided W or H are ignored."
            warnings.warn(message, RuntimeWarning, stacklevel=4)
        rank = X.shape[1] if rank == "auto" else int(rank)
        if self.init not in (None, "random") and rank > min(X.shape):
            raise ValueError(
                f"init = '{self.init}' can only be used when "
                "n_components <= min(n_samples, n_features)"
            )
        return rank, None, None

    def _beta(self) -> float:
        loss = self.beta_loss
        return _BETAS[loss] if isinstance(loss, str) else float(loss)

    def _objective(self) -> dict[str, Any]:
        """Return the options that a fit and a transform share."""
        on_w = self.alpha_W
        on_h = on_w if isinstance(self.alpha_H, str) else self.alpha_H
        l1, l2 = self.l1_ratio, 1 - self.l1_ratio
        # joblib sets this in its workers, so that they do not crowd each other.
        limit = os.environ.get("OMP_NUM_THREADS", "")
        return {
            "loss": repr(self._beta()).encode(),
            "missing": self.missing and self.missing.encode(),
            "l1_w": on_h * l1,
            "l2_w": on_h * l2,
            "l1_h": on_w * l1,
            "l2_h": on_w * l2,
            "threads": self.n_threads or (int(limit) if limit.isdecimal() else 0),
        }

    def _settings(self) -> dict[str, Any]:
        """Return the options of a fit that are not limits or matrices."""
        if self.init == "custom":
            init = None
        else:
            init = self.init and self.init.encode()
        seed = self.random_state
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**31 - 1)
        return {**self._objective(), "init": init, "seed": seed}

    def _factorize(
        self, X: Any, rank: int, W0: Array | None, H0: Array | None, **options: Any
    ) -> tuple[Array, Array, Report]:
        W, H = (
            np.empty((X.shape[0], rank), X.dtype),
            np.empty((rank, X.shape[1]), X.dtype),
        )
        limits = {"tol": min(self.tol, 1) or -1, "max_iter": self.max_iter}
        start = {"w0": transposed(H0), "h0": transposed(W0)}
        with self._explained(X, W=W0, H=H0):
            report = _library.solve(
                "nmf_fit", X, W, H, Options(**limits, **start, **options)
            )
        return W, H, report

    def _encode(
        self, X: Any, H: Array, max_iter: int, weights: Any = None
    ) -> tuple[Array, Report]:
        """Fit W to X for the components H."""
        W = np.empty((X.shape[0], len(H)), X.dtype)
        # The library's own default is the tighter one, and costs next to nothing.
        tol = 0 if self.tol >= _DEFAULT_TOL else self.tol or -1
        options = Options(**self._objective(), tol=tol, max_iter=max_iter)
        if weights is not None:
            options.weights = transposed(as_floats(weights))
        with self._explained(X, H=H):
            report = _library.solve("nmf_transform", X, W, H, options)
        return W, report

    def _transform(self, X: Any, max_iter: int, weights: Any = None) -> Array:
        check_is_fitted(self, "components_")
        X = self._data(X, reset=False)
        H = as_floats(self.components_)
        W, report = self._encode(X, H, max_iter, weights)
        self._tell(report, limited=False)
        return W

    def _tell(self, report: Report, *, limited: bool) -> None:
        """Pass on a call's warnings, and that it ran to max_iter."""
        if report.message:
            # The details in brackets have W and H the other way round.
            message = re.sub(r" \(.*?\)", "", report.message.decode())
            warnings.warn(message, stacklevel=4)
        if limited and self.tol > 0:
            warnings.warn(
                f"Maximum number of iterations {self.max_iter} reached. "
                "Increase it to improve convergence.",
                ConvergenceWarning,
                stacklevel=4,
            )

    def _keep(self, H: Array, report: Report, iterations: int) -> None:
        """Set the attributes of a fitted estimator."""
        self.components_, self.n_iter_ = H, iterations
        self.n_components_ = self._n_components = len(H)
        self.reconstruction_err_ = math.sqrt(2 * max(report.loss, 0))
        if self.verbose:
            print(f"{iterations} iterations, error {self.reconstruction_err_:.7g}")
