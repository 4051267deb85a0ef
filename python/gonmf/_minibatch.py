"""The estimator that learns from batches of samples."""

import math
from typing import Any, Self

import numpy as np
import scipy.sparse
from sklearn import decomposition

from gonmf._base import SHARED_EXTRAS, Base
from gonmf._library import Array
from gonmf._online import Online


class MiniBatchNMF(Base, decomposition.MiniBatchNMF):
    """Learn components from batches of samples, which `partial_fit` can stream.

    Parameters, attributes and objective are those of
    `sklearn.decomposition.MiniBatchNMF`; `missing` and `n_threads` are as in `NMF`.
    Every batch is coded afresh, and `fresh_restarts_max_iter` has no effect. An X
    that is one batch is fitted as `NMF` would. If X is in memory, `NMF` is the better
    choice.
    """

    _parameter_constraints = {  # noqa: RUF012
        **decomposition.MiniBatchNMF._parameter_constraints,
        **SHARED_EXTRAS,
    }

    n_steps_: int

    def __init__(
        self,
        n_components: int | str | None = "auto",
        *,
        init: str | None = None,
        batch_size: int = 1024,
        beta_loss: float | str = "frobenius",
        tol: float = 1e-4,
        max_no_improvement: int | None = 10,
        max_iter: int = 200,
        alpha_W: float = 0.0,
        alpha_H: float | str = "same",
        l1_ratio: float = 0.0,
        forget_factor: float = 0.7,
        fresh_restarts: bool = False,
        fresh_restarts_max_iter: int = 30,
        transform_max_iter: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        verbose: int = 0,
        missing: str | None = None,
        n_threads: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.init = init
        self.batch_size = batch_size
        self.beta_loss = beta_loss
        self.tol = tol
        self.max_no_improvement = max_no_improvement
        self.max_iter = max_iter
        self.alpha_W = alpha_W
        self.alpha_H = alpha_H
        self.l1_ratio = l1_ratio
        self.forget_factor = forget_factor
        self.fresh_restarts = fresh_restarts
        self.fresh_restarts_max_iter = fresh_restarts_max_iter
        self.transform_max_iter = transform_max_iter
        self.random_state = random_state
        self.verbose = verbose
        self.missing = missing
        self.n_threads = n_threads

    def fit(self, X: Any, y: Any = None, W: Any = None, H: Any = None) -> Self:
        """Learn the components, as `fit_transform` does."""
        self._fit(X, W, H)
        return self

    def fit_transform(
        self, X: Any, y: Any = None, W: Any = None, H: Any = None
    ) -> Array:
        """Learn the components in up to max_iter passes, and return the W of X."""
        return self._fit(X, W, H)

    def transform(self, X: Any) -> Array:
        """Return the W that best fits X to the components."""
        return self._transform(X, self.transform_max_iter or self.max_iter)

    def partial_fit(self, X: Any, y: Any = None, W: Any = None, H: Any = None) -> Self:
        """Learn from one more batch. W and H serve the first call's init="custom"."""
        first = not hasattr(self, "_online")
        if first:
            self._check_parameters()
        X = self._data(X, reset=first)
        if first:
            rank, _, H = self._start(X, W, H)
            batches = max(1, X.shape[0] / self.batch_size)
            online, steps = self._new_online(rank, X.shape[0] * batches, H), 0
        else:
            online, steps = self._online, self.n_steps_
        with self._explained(X):
            self.components_, report = online.update(X)
        self._online: Online = online
        self.n_components_, self.n_steps_ = len(self.components_), steps + 1
        self._tell(report, limited=False)
        return self

    def _new_online(self, rank: int, span: float, start: Array | None) -> Online:
        """Return a fit whose past fades by forget_factor over `span` samples."""
        halvings = -math.log2(max(self.forget_factor, 1e-300))
        settings = self._settings()
        if start is not None:
            settings["init"] = None
            start = start.copy()
        return Online(rank, span / halvings if halvings else math.inf, settings, start)

    def _fit(self, X: Any, W: Any, H: Any) -> Array:
        self._check_parameters()
        X = self._data(X, reset=True)
        rank, W, H = self._start(X, W, H)
        samples = X.shape[0]
        if whole := samples <= self.batch_size:
            fitted, H, report = self._factorize(X, rank, W, H, **self._settings())
            online, steps = self._new_online(rank, samples, H), report.iterations
            online.update(X)  # for a later partial_fit
        else:
            online = self._new_online(rank, samples, H)
            with self._explained(X, H=H):
                H, steps = self._cycle(online, X)
        if self.fresh_restarts or not whole:
            fitted, report = self._encode(
                X, H, self.transform_max_iter or self.max_iter
            )
        passes = math.ceil(steps / math.ceil(samples / self.batch_size))
        self._tell(report, limited=passes == self.max_iter)
        self._keep(H, report, passes)
        self._online, self.n_steps_ = online, steps
        return fitted

    def _cycle(self, online: Online, X: Any) -> tuple[Array, int]:
        """Feed the batches in turn until the components or the cost settle."""
        if scipy.sparse.issparse(X):
            X = X.tocsr()
        starts = range(0, X.shape[0], self.batch_size)
        H: Array = np.zeros(1)
        cost, lowest, lowest_step = 0.0, math.inf, 0
        for step in range(self.max_iter * len(starts)):
            start, before = starts[step % len(starts)], H
            batch = X[start : start + self.batch_size]
            H, report = online.update(batch)
            # The cost of a sample, averaged over about the last pass.
            latest, share = (
                report.objective / batch.shape[0],
                batch.shape[0] / X.shape[0],
            )
            cost += max(share, 1 / (step + 1)) * (latest - cost)
            if step + 1 < len(starts):  # no sample goes unseen
                continue
            if cost * (1 + self.tol) < lowest:
                lowest, lowest_step = cost, step
            if step - lowest_step >= (self.max_no_improvement or math.inf):
                break
            if np.square(H - before).sum() < self.tol**2 * np.square(H).sum():
                break
        return H, step + 1
