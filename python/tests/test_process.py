"""Threads, signals and other processes."""

import multiprocessing
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.datasets import load_digits
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from gonmf import NMF

X, y = load_digits(return_X_y=True)


def components(seed):
    return NMF(5, init="random", random_state=seed).fit(X).components_


def test_threads_get_their_own_results():
    with ThreadPoolExecutor(4) as pool:
        for seed, got in enumerate(pool.map(components, range(8))):
            assert_array_equal(got, components(seed))


def test_ctrl_c_ends_an_endless_fit():
    # The timer can fire only if the fit has released the GIL.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        NMF(20, tol=0, max_iter=10**9).fit(X)
    signal.signal(signal.SIGINT, previous)
    assert np.isfinite(components(0)).all()


def test_grid_search_with_several_jobs():
    components(0)
    pipeline = make_pipeline(NMF(), RidgeClassifier())
    search = GridSearchCV(
        pipeline, {"nmf__n_components": [2, 16]}, cv=2, n_jobs=2, error_score="raise"
    ).fit(X, y)
    assert search.best_params_ == {"nmf__n_components": 16}
    assert search.best_score_ > 0.75


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_is_refused():
    components(0)
    with (
        multiprocessing.get_context("fork").Pool(1) as pool,
        pytest.raises(RuntimeError, match="forked"),
    ):
        pool.apply_async(components, [0]).get(60)
