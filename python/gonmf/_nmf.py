"""The estimator that fits all the data at once, and its form as a function."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn import decomposition

from gonmf._base import COUNT, SHARED_EXTRAS, Base, as_floats, check_factor
from gonmf._library import Array, transposed


class NMF(Base, decomposition.NMF):
    """Approximate a non-negative X by W @ components_, with a sample in each row.

    Parameters, attributes and objective are those of `sklearn.decomposition.NMF`.
    Either `solver` runs the fastest method for the loss, and `shuffle` has no
    effect. The fit ends once five iterations together gain less than `tol` of the
    objective. The parameters below are additions.

    Parameters
    ----------
    missing : {"nan", "absent"} or None
        The entries to leave out of the loss: NaNs, or also those that a sparse X
        does not store. `inverse_transform` predicts them.
    frozen_components : array of shape (k, n_features) or None
        Known values that the first k components keep. NaN marks a free entry.
    n_init : int
        The number of fits, of which the best is kept. All but the first start at
        random.
    n_threads : int or None
        None is OMP_NUM_THREADS, or else all cores. The result does not depend on it.
    """

    _parameter_constraints = {  # noqa: RUF012
        **decomposition.NMF._parameter_constraints,
        **SHARED_EXTRAS,
        "frozen_components": ["array-like", None],
        "n_init": [COUNT],
    }

    def __init__(
        self,
        n_components: int | str | None = "auto",
        *,
        init: str | None = None,
        solver: str = "cd",
        beta_loss: float | str = "frobenius",
        tol: float = 1e-4,
        max_iter: int = 200,
        random_state: int | np.random.RandomState | None = None,
        alpha_W: float = 0.0,
        alpha_H: float | str = "same",
        l1_ratio: float = 0.0,
        verbose: int = 0,
        shuffle: bool = False,
        missing: str | None = None,
        frozen_components: Any = None,
        n_init: int = 1,
        n_threads: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.init = init
        self.solver = solver
        self.beta_loss = beta_loss
        self.tol = tol
        self.max_iter = max_iter
        self.random_state = random_state
        self.alpha_W = alpha_W
        self.alpha_H = alpha_H
        self.l1_ratio = l1_ratio
        self.verbose = verbose
        self.shuffle = shuffle
        self.missing = missing
        self.frozen_components = frozen_components
        self.n_init = n_init
        self.n_threads = n_threads

    def fit(
        self, X: Any, y: Any = None, W: Any = None, H: Any = None, weights: Any = None
    ) -> Self:
        """Learn the components, as `fit_transform` does."""
        self._fit(X, W, H, weights)
        return self

    def fit_transform(
        self, X: Any, y: Any = None, W: Any = None, H: Any = None, weights: Any = None
    ) -> Array:
        """Learn the components, and return the W of X.

        W and H are the start for init="custom", and are only read. `weights`, in the
        shape of X, multiplies each entry's loss.
        """
        return self._fit(X, W, H, weights)

    def transform(self, X: Any, weights: Any = None) -> Array:
        """Return the W that best fits X to the components."""
        return self._transform(X, self.max_iter, weights)

    def _check_parameters(self) -> None:
        super()._check_parameters()
        if self.solver == "cd" and self._beta() != 2:
            raise ValueError(
                "Invalid beta_loss parameter: solver 'cd' does not handle "
                f"beta_loss = {self.beta_loss!r}. Use solver='mu'."
            )

    def _fit(self, X: Any, W: Any, H: Any, weights: Any) -> Array:
        self._check_parameters()
        X = self._data(X, reset=True)
        rank, W, H = self._start(X, W, H)
        given = {"frozen_w": self.frozen_components, "weights": weights}
        options = self._settings() | {
            name: transposed(as_floats(a)) for name, a in given.items() if a is not None
        }
        fitted, H, report = self._factorize(
            X, rank, W, H, restarts=self.n_init, **options
        )
        self._tell(report, limited=report.iterations == self.max_iter)
        self._keep(H, report, report.iterations)
        return fitted


def non_negative_factorization(
    X: Any,
    W: Any = None,
    H: Any = None,
    n_components: int | str | None = "auto",
    *,
    init: str | None = None,
    update_H: bool = True,
    solver: str = "cd",
    beta_loss: float | str = "frobenius",
    tol: float = 1e-4,
    max_iter: int = 200,
    alpha_W: float = 0.0,
    alpha_H: float | str = "same",
    l1_ratio: float = 0.0,
    random_state: int | np.random.RandomState | None = None,
    verbose: int = 0,
    shuffle: bool = False,
) -> tuple[Array, Array, int]:
    """Return W, H and the number of iterations, with X close to W @ H.

    The arguments are those of `NMF`. With update_H=False only W is fitted.
    """
    model = NMF(
        n_components,
        init=init,
        solver=solver,
        beta_loss=beta_loss,
        tol=tol,
        max_iter=max_iter,
        random_state=random_state,
        alpha_W=alpha_W,
        alpha_H=alpha_H,
        l1_ratio=l1_ratio,
        verbose=verbose,
        shuffle=shuffle,
    )
    if update_H:
        return model._fit(X, W, H, None), model.components_, model.n_iter_
    model._check_parameters()
    if W is not None:
        message = "When update_H=False, the provided initial W is not used."
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    if H is None:
        raise ValueError("update_H=False needs H.")
    X = model._data(X, reset=True)
    H = check_factor(H, "H", (n_components or X.shape[1], X.shape[1]), X, start=False)
    W, report = model._encode(X, H, max_iter)
    model._tell(report, limited=report.iterations == max_iter)
    return W, H, report.iterations
