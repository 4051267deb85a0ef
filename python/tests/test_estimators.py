"""The estimators' results, against scikit-learn and against known answers."""

import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import decomposition
from sklearn.decomposition._nmf import _beta_divergence

from gonmf import NMF, MiniBatchNMF, non_negative_factorization

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

rng = np.random.default_rng(0)
PARTS = rng.random((4, 30)) ** 4
EXACT = rng.random((200, 4)) ** 3 @ PARTS
X = EXACT + 0.05 * rng.random(EXACT.shape)
START = {"W": rng.random((200, 4)), "H": rng.random((4, 30))}
PENALTIES = {"alpha_W": 0.002, "alpha_H": 0.0005, "l1_ratio": 0.3}


def objective(W, H, beta):
    def charge(a):
        return 0.3 * a.sum() + 0.7 * np.square(a).sum() / 2

    penalty = 0.002 * 30 * charge(W) + 0.0005 * 200 * charge(H)
    return _beta_divergence(X, W, H, beta) + penalty


@pytest.mark.parametrize("beta", [2, 1])
def test_penalized_optimum_is_scikit_learns(beta):
    settings = {"beta_loss": beta, "solver": "cd" if beta == 2 else "mu", **PENALTIES}
    settings |= {"tol": 1e-10, "max_iter": 5000, "random_state": 0}
    ours, peer = NMF(4, **settings), decomposition.NMF(4, **settings)
    W = ours.fit_transform(X)
    want = objective(peer.fit_transform(X), peer.components_, beta)
    assert objective(W, ours.components_, beta) == pytest.approx(want, rel=1e-3)
    error = _beta_divergence(X, W, ours.components_, beta, square_root=True)
    assert ours.reconstruction_err_ == pytest.approx(error)
    assert_allclose(ours.transform(X[:20]), W[:20], atol=2e-3)


@pytest.mark.parametrize("beta", [-1.2, 0, 0.2, 1, 2, 2.5])
def test_each_iteration_lowers_the_objective(beta):
    W, H = START.values()
    for _ in range(30):
        before = objective(W, H, beta)
        W, H, _ = non_negative_factorization(
            X, W, H, init="custom", solver="mu", beta_loss=beta, max_iter=1, **PENALTIES
        )
        assert objective(W, H, beta) < before


@pytest.mark.parametrize("beta", [2, 1])
@pytest.mark.parametrize(
    "store",
    [
        np.asfortranarray,
        lambda a: np.repeat(a, 2, axis=1)[:, ::2],
        lambda a: a.astype(np.float32),
        lambda a: a.astype(">f8"),
        np.ndarray.tolist,
        pd.DataFrame,
        scipy.sparse.csr_array,
        scipy.sparse.csc_matrix,
        scipy.sparse.coo_array,
    ],
)
def test_storage_does_not_change_the_optimum(store, beta):
    thin = np.where(X > 0.4, X, 0)
    assert np.count_nonzero(thin) < thin.size / 3
    model = NMF(4, solver="mu", beta_loss=beta, tol=1e-7, max_iter=2000)
    want = model.fit_transform(thin) @ model.components_
    assert_allclose(
        model.fit_transform(store(thin)) @ model.components_, want, atol=0.02
    )


def test_kl_recovers_an_exact_product():
    blocks = np.kron(np.eye(3), np.outer([1, 2, 3.0], [2, 1.0]))
    model = NMF(3, solver="mu", beta_loss=1)
    assert_allclose(
        model.inverse_transform(model.fit_transform(blocks)), blocks, atol=1e-5
    )


def test_arguments_are_only_read():
    frozen = {name: a.copy() for name, a in {"X": X, **START}.items()}
    NMF(init="custom").fit(**frozen)
    MiniBatchNMF(init="custom", batch_size=50).fit(**frozen)
    for name, a in {"X": X, **START}.items():
        assert_array_equal(frozen[name], a)


HIDDEN = rng.random(X.shape) < 0.2


@pytest.mark.parametrize(
    ("missing", "data", "extra"),
    [
        ("nan", np.where(HIDDEN, np.nan, EXACT), {}),
        ("absent", scipy.sparse.csr_array(np.where(HIDDEN, 0, EXACT)), {}),
        (None, np.where(HIDDEN, 9, EXACT), {"weights": ~HIDDEN}),
    ],
)
def test_hidden_entries_are_predicted(missing, data, extra):
    model = NMF(4, missing=missing, max_iter=2000, random_state=0).fit(data, **extra)
    assert_allclose(
        model.inverse_transform(model.transform(data, **extra)), EXACT, atol=0.02
    )


def test_frozen_components_stay():
    model = NMF(4, frozen_components=PARTS[:2], random_state=0, max_iter=1000).fit(
        EXACT
    )
    assert_array_equal(model.components_[:2], PARTS[:2])
    assert model.reconstruction_err_ < 1e-2 * np.linalg.norm(EXACT)


def test_restarts_keep_the_best():
    errors = [
        NMF(8, init="random", max_iter=3, n_init=n, random_state=1)
        .fit(X)
        .reconstruction_err_
        for n in (1, 20)
    ]
    assert errors[1] < errors[0]


@pytest.mark.parametrize("estimator", [NMF(2), MiniBatchNMF(2, batch_size=50)])
@pytest.mark.parametrize(
    ("value", "message"), [(np.nan, "NaN"), (np.inf, "infinity"), (-1, "Negative")]
)
def test_bad_entries_are_named(estimator, value, message):
    bad = X.copy()
    bad[170, 3] = value
    with pytest.raises(ValueError, match=message):
        estimator.fit(bad)


def test_data_frames_keep_their_names():
    frame = pd.DataFrame(X).add_prefix("gene")
    model = NMF(2).set_output(transform="pandas")
    assert list(model.fit_transform(frame)) == ["nmf0", "nmf1"]
    with pytest.raises(ValueError, match="feature names"):
        model.transform(frame.iloc[:, ::-1])


@pytest.mark.parametrize("beta", [2, 1])
def test_batches_come_close_to_the_full_fit(beta):
    full = NMF(4, solver="mu", beta_loss=beta).fit(X).reconstruction_err_
    model = MiniBatchNMF(4, batch_size=40, beta_loss=beta).fit(X)
    assert model.reconstruction_err_ < 1.05 * full


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("beta", [2, 1])
def test_a_pickled_stream_goes_on_exactly(beta, dtype):
    first, second = np.split(X.astype(dtype), 2)
    model = MiniBatchNMF(4, beta_loss=beta, **PENALTIES).partial_fit(first)
    copy = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(model))))
    assert_array_equal(
        copy.partial_fit(second).components_, model.partial_fit(second).components_
    )


def test_a_batch_that_uses_no_component_keeps_them_all():
    model = MiniBatchNMF(4).partial_fit(X)
    before = model.components_
    assert_allclose(model.partial_fit(0 * X[:5]).components_, before, atol=0.02)
