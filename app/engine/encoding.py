"""Messages as JSON: plain numbers for programs, Plotly typed arrays for pictures."""

from binascii import b2a_base64
from dataclasses import is_dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from pydantic_core import to_json

from algorithms.arrays import Array


def line(message: dict[str, Any]) -> bytes:
    return to_json(message, fallback=_plain, inf_nan_mode="null") + b"\n"


def line_with_picture(frame: dict[str, Any], picture: dict[str, Any]) -> bytes:
    """The two parts spell arrays differently, so each is written on its own."""
    return b'%b,"picture":%b}\n' % (line(frame)[:-2], to_json(picture, fallback=_drawn, inf_nan_mode="null"))


def declared(value: Any) -> Any:
    """Views, with each one's and each layer's `kind`, and their arrays at full precision."""
    if isinstance(value, (str, float, int)):
        return value
    if isinstance(value, np.ndarray):
        return _typed(value, exact=True)
    if isinstance(value, dict):
        return {key: declared(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [declared(item) for item in value]
    if is_dataclass(value):
        fields = {key: declared(item) for key, item in vars(value).items() if item is not None}
        return {"kind": type(value).__name__.lower(), **fields}
    return value


def _plain(value: Array | np.generic) -> Any:
    return value.tolist()


def _drawn(value: Array | np.generic) -> Any:
    return _typed(value, exact=False) if isinstance(value, np.ndarray) else value.item()


def _typed(array: Array, exact: bool) -> dict[str, str | bytes]:
    if array.dtype.kind == "f":
        # Far from zero, as dates are, single precision would merge neighbouring points.
        dtype = "<f8" if exact or (array.size and abs(array.item(0)) > 1e5) else "<f4"
    else:
        dtype = "<u1" if array.dtype.char in "B?" else "<i4"
    content = b2a_base64(np.ascontiguousarray(array, dtype).data, newline=False)
    return {"dtype": dtype[1:], "shape": _shape(array.shape), "bdata": content}


@lru_cache(maxsize=1024)
def _shape(shape: tuple[int, ...]) -> str:
    return ",".join(map(str, shape))
