"""Messages as JSON: plain numbers for programs, Plotly typed arrays for pictures."""

from binascii import b2a_base64
from dataclasses import is_dataclass
from typing import Any

import numpy as np
from pydantic_core import to_json

from algorithms.arrays import Array


def line(message: dict[str, Any]) -> bytes:
    return to_json(message, fallback=_plain, inf_nan_mode="null") + b"\n"


def _plain(value: Array | np.generic) -> Any:
    return value.tolist()


def drawn(value: Any, exact: bool = False) -> Any:
    """Views or a picture, with each array as a typed array: in single precision unless `exact`."""
    if isinstance(value, np.ndarray):
        return _typed(value, exact)
    if isinstance(value, dict):
        return {key: drawn(item, exact) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [drawn(item, exact) for item in value]
    if is_dataclass(value):
        fields = {key: drawn(item, exact) for key, item in vars(value).items() if item is not None}
        return {"kind": type(value).__name__.lower(), **fields}
    return value


def _typed(array: Array, exact: bool) -> dict[str, str]:
    if array.dtype.kind == "f":
        # Far from zero, as dates are, single precision would merge neighbouring points.
        dtype = "f8" if exact or (array.size and abs(array.flat[0]) > 1e5) else "f4"
    else:
        dtype = "u1" if array.dtype.char in "B?" else "i4"
    content = array.astype(f"<{dtype}", copy=False).tobytes()
    return {
        "dtype": dtype,
        "shape": ",".join(map(str, array.shape)),
        "bdata": b2a_base64(content, newline=False).decode(),
    }
