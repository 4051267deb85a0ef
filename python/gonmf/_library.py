"""Calls into the C interface, whose header nmf.h the structures here mirror.

The library's samples are columns, so it is shown every matrix transposed, which
copies nothing: its V is X.T, its W is components_.T and its H is W.T.
"""

import ctypes as c
import os
import sys
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]

_ABI_VERSION = 1
_ENTRY, _FORKED, _INTERNAL = 1, 6, 7
_ROW_MAJOR, _COL_MAJOR, _CSR, _CSC = range(4)

# Jobs of fewer multiply-adds end within moments, and run on the caller's thread.
_BRIEF = 1e9


class EntryError(ValueError):
    """An entry of a matrix is negative, infinite or NaN."""


class Matrix(c.Structure):
    _fields_ = (
        ("rows", c.c_int64),
        ("cols", c.c_int64),
        ("values", c.c_void_p),
        ("layout", c.c_int32),
        ("type", c.c_int32),
        ("stored", c.c_int64),
        ("offsets", c.c_void_p),
        ("indices", c.c_void_p),
    )


_matrix, _flag = c.POINTER(Matrix), c.POINTER(c.c_int32)


class Options(c.Structure):
    _fields_ = (
        *((name, c.c_char_p) for name in ("loss", "solver", "init", "missing")),
        *((name, _matrix) for name in ("w0", "h0", "frozen_w", "frozen_h", "weights")),
        *((name, c.c_double) for name in ("l1_w", "l2_w", "l1_h", "l2_h", "tol")),
        ("max_iter", c.c_int64),
        ("seed", c.c_uint64),
        *((name, c.c_int32) for name in ("restarts", "threads", "precision")),
        ("cancel", _flag),
    )


class Report(c.Structure):
    _fields_ = (
        *((name, c.c_double) for name in ("loss", "objective", "relative_error")),
        ("iterations", c.c_int64),
        ("converged", c.c_int32),
        ("message", c.c_char * 512),
    )


@cache
def library() -> c.CDLL:
    """Load the library at its first use, so that a fork before that is harmless."""
    name = {"win32": "nmf.dll", "darwin": "libnmf.dylib"}.get(sys.platform, "libnmf.so")
    path = os.environ.get("GONMF_LIBRARY") or str(Path(__file__).with_name(name))
    lib = c.CDLL(path)
    if (version := lib.nmf_abi_version()) != _ABI_VERSION:
        raise ImportError(f"{path} has ABI version {version}, want {_ABI_VERSION}")
    options, report, online = c.POINTER(Options), c.POINTER(Report), c.c_size_t
    three = (_matrix, _matrix, _matrix)
    lib.nmf_fit.argtypes = lib.nmf_transform.argtypes = (*three, options, report)
    lib.nmf_online_new.argtypes = (
        c.POINTER(online), c.c_int64, c.c_double, options, report,
    )  # fmt: skip
    lib.nmf_online_update.argtypes = (online, *three, _flag, report)
    lib.nmf_online_save.argtypes = (online, c.c_void_p, c.POINTER(c.c_int64), report)
    lib.nmf_online_load.argtypes = (online, c.c_char_p, c.c_int64, report)
    lib.nmf_online_free.argtypes = (online,)
    return lib


def transposed(a: Any) -> Any:
    """Point to the transpose of a float array or a CSR or CSC matrix, or to none."""
    if a is None:
        return None
    rows, cols = a.shape
    single = a.dtype.itemsize == 4
    if isinstance(a, np.ndarray):
        if not (a.flags.forc and a.flags.aligned):
            a = a.copy()
        layout = _COL_MAJOR if a.flags.c_contiguous else _ROW_MAJOR
        matrix = Matrix(cols, rows, a.ctypes.data, layout, single)
    else:
        layout = _CSC if a.format == "csr" else _CSR
        a = (
            np.ascontiguousarray(a.data),
            np.ascontiguousarray(a.indptr, np.int64),
            np.ascontiguousarray(a.indices, np.int32),
        )
        values, offsets, indices = (part.ctypes.data for part in a)
        if len(a[1]) != 1 + (rows if layout == _CSC else cols):
            raise ValueError(f"indptr has {len(a[1])} entries for {rows} x {cols}")
        stored = min(len(a[0]), len(a[2]), int(a[1][-1]))
        matrix = Matrix(cols, rows, values, layout, single, stored, offsets, indices)
    matrix.owner = a
    return c.pointer(matrix)


def check(code: int, report: Report) -> None:
    """Raise the exception for what a call returned."""
    if code == 0:
        return
    if code == _FORKED:
        raise RuntimeError(
            "gonmf cannot run in a process that was forked after its first use. "
            "Use joblib's default backend, or multiprocessing's 'spawn' start method."
        )
    if code == _INTERNAL:
        raise RuntimeError(report.message.decode())
    error = (EntryError if code == _ENTRY else ValueError)(report.message.decode())
    error.add_note("V is X.T here, W is components_.T and H is the transformed X.T.")
    raise error


def work(X: Any, rank: int, iterations: int) -> float:
    """Estimate the multiply-adds of a job, with the fixed cost of an iteration."""
    return float(X.size + 10 * rank * sum(X.shape) + 10_000) * (rank + 4) * iterations


def run(call: Callable[[Any, Report], int], size: float) -> Report:
    """Make call(cancel, report). A long one gets a thread, so that this one is free
    to take signals. ctypes releases the GIL either way."""
    report = Report()
    library()
    if size < _BRIEF:
        check(call(None, report), report)
        return report
    cancel, code, done = c.c_int32(), _INTERNAL, threading.Event()

    def serve() -> None:
        nonlocal code
        try:
            code = call(c.pointer(cancel), report)
        finally:
            done.set()

    try:
        threading.Thread(target=serve, name="gonmf").start()
    except BaseException:
        cancel.value = 1
        raise
    try:
        # A signal that lands on another thread does not end a wait.
        while not done.wait(0.1):
            pass
    finally:
        cancel.value = 1
        done.wait()
    check(code, report)
    return report


def solve(name: str, X: Any, W: Array, H: Array, options: Options) -> Report:
    """Call nmf_fit, which fills W and H, or nmf_transform, which fills W."""
    function, matrices = getattr(library(), name), [transposed(a) for a in (X, H, W)]

    def call(cancel: Any, report: Report) -> int:
        options.cancel = cancel
        return int(function(*matrices, options, report))

    return run(call, work(X, len(H), options.max_iter * max(options.restarts, 1)))
