"""Lets Go call the functions of a script, one line of JSON each way.

A matrix travels as an object that names .npy files.
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse


def timed(call: Callable[[], Any]) -> tuple[Any, float]:
    """Return the result of call and the seconds that it took."""
    began = time.perf_counter()
    result = call()
    return result, time.perf_counter() - began


@lru_cache(maxsize=1)
def _load_sparse(path: str, rows: int, cols: int) -> Any:
    values, index, ptr = (np.load(path + part) for part in ("", ".index", ".ptr"))
    arrays = (values, index, ptr.astype(index.dtype))
    return scipy.sparse.csr_matrix(arrays, shape=(rows, cols))


def _decode(fields: dict[str, Any]) -> Any:
    if "npy" not in fields:
        return fields
    path, shape = fields["npy"], fields.get("sparse")
    lines = _load_sparse(path, *shape) if shape else np.load(path)
    return lines.T if fields["transposed"] else lines


def _encode(array: Any) -> dict[str, str]:
    folder = Path(__file__).parent
    with tempfile.NamedTemporaryFile(dir=folder, delete=False) as file:
        np.save(file, array)
    return {"npy": file.name}


def serve(*functions: Callable[..., Any]) -> None:
    """Answer calls of the functions until standard input ends."""
    by_name = {function.__name__: function for function in functions}
    print(json.dumps("ready"), flush=True)
    for line in sys.stdin:
        name, arguments = json.loads(line, object_hook=_decode)
        print(json.dumps(by_name[name](**arguments), default=_encode), flush=True)
