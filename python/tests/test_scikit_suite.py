"""scikit-learn's own installed NMF tests, with gonmf's names in place of its own."""

import inspect
import types

import gonmf
import pytest
from sklearn.decomposition.tests import test_nmf as suite
from sklearn.utils.estimator_checks import check_estimator

# These call only private functions of scikit-learn, and so say nothing of gonmf.
PRIVATE = {
    "test_initialize_nn_output",
    "test_initialize_close",
    "test_initialize_variants",
    "test_beta_divergence",
    "test_special_sparse_dot",
    "test_nmf_underflow",
}

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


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
