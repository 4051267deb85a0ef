"""scikit-learn's own installed NMF tests, with gonmf's names in place of its own."""

import inspect
import types

import pytest
from sklearn.decomposition.tests import test_nmf as suite
from sklearn.utils.estimator_checks import check_estimator

import gonmf

# These call only private functions of scikit-learn, and so say nothing of gonmf.
PRIVATE = {
    "test_initialize_nn_output",
    "test_initialize_close",
    "test_initialize_variants",
    "test_beta_divergence",
    "test_special_sparse_dot",
    "test_nmf_underflow",
}

# These fail, for the reasons given. test_estimators.py checks what holds instead.
EXCEPTIONS = {
    "test_nmf_true_reconstruction": "wants exact zeros in WH; KL leaves up to 1e-8",
    "test_nmf_multiplicative_update_sparse": "momentum amplifies a 1e-5 change of beta",
    "test_nmf_float32_float64_consistency": "extrapolation amplifies float32 rounding",
    "test_nmf_decreasing": "doubles the L2 terms, so its sum is not the objective",
    "test_minibatch_nmf_partial_fit": "holds only if both fits overwrite the same H",
}

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def ours(value):
    if isinstance(value, list | tuple):
        return type(value)(ours(item) for item in value)
    if inspect.isclass(value) or inspect.isfunction(value):
        return getattr(gonmf, value.__name__, value)
    return value


def adopt(test):
    """Return a copy of the test whose globals and parameters are gonmf's."""
    names = vars(suite) | {name: getattr(gonmf, name) for name in gonmf.__all__}
    copy = types.FunctionType(test.__code__, names)
    copy.pytestmark = [
        getattr(pytest.mark, mark.name)(*ours(mark.args), **mark.kwargs).mark
        for mark in getattr(test, "pytestmark", [])
    ]
    if reason := EXCEPTIONS.get(test.__name__):
        return pytest.mark.xfail(reason=reason, raises=AssertionError)(copy)
    return copy


globals().update(
    (name, adopt(test))
    for name, test in vars(suite).items()
    if name.startswith("test_") and name not in PRIVATE
)


@pytest.mark.parametrize(
    "estimator",
    [
        gonmf.NMF(),
        gonmf.NMF(solver="mu", beta_loss=1),
        gonmf.NMF(missing="nan"),
        gonmf.MiniBatchNMF(),
        gonmf.MiniBatchNMF(batch_size=10),
    ],
    ids=repr,
)
def test_check_estimator(estimator):
    check_estimator(estimator)
