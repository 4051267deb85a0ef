"""The library's online fit, as an object that pickles."""

import ctypes as c
import weakref
from typing import Any

import numpy as np

from gonmf import _library
from gonmf._library import Array, Report, check, library, transposed

_BATCH_ITERATIONS = 10


class Online:
    """Learns components from batches of rows. Without `start` it picks its own."""

    def __init__(
        self, rank: int, half_life: float, settings: dict[str, Any], start: Array | None
    ) -> None:
        self._arguments = rank, half_life, settings, start
        self._handle: int | None = None
        self._saved = b""

    def update(self, X: Any) -> tuple[Array, Report]:
        """Learn from X, and return the components so far."""
        rank, handle = self._arguments[0], self._open()
        H = np.empty((rank, X.shape[1]), X.dtype)
        W = np.empty((X.shape[0], rank), X.dtype, order="F")
        matrices = [transposed(a) for a in (X, H, W)]
        return H, _library.run(
            lambda *rest: library().nmf_online_update(handle, *matrices, *rest),
            _library.work(X, rank, _BATCH_ITERATIONS),
        )

    def _open(self) -> int:
        if self._handle is not None:
            return self._handle
        rank, half_life, settings, start = self._arguments
        options = _library.Options(
            **settings, max_iter=_BATCH_ITERATIONS, w0=transposed(start)
        )
        lib, handle, report = library(), c.c_size_t(), Report()
        check(lib.nmf_online_new(handle, rank, half_life, options, report), report)
        weakref.finalize(self, lib.nmf_online_free, handle)
        if saved := self._saved:
            check(lib.nmf_online_load(handle, saved, len(saved), report), report)
        self._handle, self._saved = handle.value, b""
        return handle.value

    def _save(self) -> bytes:
        size, report = c.c_int64(), Report()
        while True:  # the first round finds the size
            state = c.create_string_buffer(size.value)
            check(library().nmf_online_save(self._handle, state, size, report), report)
            if size.value <= len(state):
                return state.raw[: size.value]

    def __getstate__(self) -> dict[str, Any]:
        saved = self._saved if self._handle is None else self._save()
        return {"_arguments": self._arguments, "_handle": None, "_saved": saved}
