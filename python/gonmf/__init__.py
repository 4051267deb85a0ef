"""Fast non-negative matrix factorization with scikit-learn's interface."""

from gonmf._minibatch import MiniBatchNMF
from gonmf._nmf import NMF, non_negative_factorization

__all__ = ["NMF", "MiniBatchNMF", "non_negative_factorization"]
