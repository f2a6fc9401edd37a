"""Boxes in a picture, and cutting them out at any size.

An image is rows × columns of grey from 0 to 1. Places are in its pixels, from the top left corner.
"""

from math import ceil
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Array, Matrix


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    slope: float = 0  # how far it falls for each pixel to the right; `top` and `bottom` are those of its middle

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def between(self, left: float, right: float) -> "Box":
        """The same band, from one x to another."""
        fall = self.slope * (left + right - self.left - self.right) / 2
        return Box(left, self.top + fall, right, self.bottom + fall, self.slope)

    def taller(self, by: float) -> "Box":
        """With so much more above, and below."""
        return self._replace(top=self.top - by, bottom=self.bottom + by)

    def shared(self, other: "Box") -> float:
        """The area that lies in both."""
        left, right = max(self.left, other.left), min(self.right, other.right)
        if right <= left:
            return 0
        a, b = self.between(left, right), other.between(left, right)
        return (right - left) * max(min(a.bottom, b.bottom) - max(a.top, b.top), 0)

    def overlap(self, other: "Box") -> float:
        """The share of the smaller box that lies in the other."""
        return self.shared(other) / min(self.width * self.height, other.width * other.height)


def grey(pixels: Array) -> Matrix:
    """Bytes of red, green and blue as the brightness that an eye sees."""
    return np.asarray(pixels.astype(np.float32) @ np.array([0.299, 0.587, 0.114], np.float32) / 255)


def resampling(n: int, start: float, stop: float, count: int) -> Matrix:
    """The count × n weights that turn `start` to `stop` of n pixels into `count` pixels, each a mean of its nearest."""
    step = (stop - start) / count
    centres = np.fmin(np.fmax(start + step * np.arange(0.5, count) - 0.5, 0), n - 1).astype(np.float32)
    weights = np.maximum(max(float(step), 1) - abs(centres[:, None] - np.arange(n, dtype=np.float32)), 0)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def crop(image: Matrix, box: Box, height: int, width: int) -> Matrix:
    """What is in the box, at this size. Beyond the image, its edge goes on."""
    reach = max(box.height / height, box.width / width) + 1  # pixels further from the box than this have no weight
    top, left = (
        int(min(max(edge - reach, 0), n - 1)) for edge, n in zip((box.top, box.left), image.shape, strict=True)
    )
    near = image[top : max(int(box.bottom + reach), top) + 1, left : max(int(box.right + reach), left) + 1]
    down = resampling(near.shape[0], box.top - top, box.bottom - top, height)
    across = resampling(near.shape[1], box.left - left, box.right - left, width)
    return down @ near @ across.T


def sampled(images: Array, y: Array, x: Array) -> Array:
    """Each image at its own places (y, x), between the four nearest pixels. Beyond the image, its edge goes on."""
    m, height, width = images.shape
    y, x = y.clip(0, height - 1), x.clip(0, width - 1)
    top, left = np.minimum(np.floor(y), height - 2), np.minimum(np.floor(x), width - 2)
    at = (top * width + left).astype(np.intp) + height * width * np.arange(m)[:, None, None]
    pixels = images.ravel()
    a, b, c, d = (pixels[offset:].take(at) for offset in (0, 1, width, width + 1))
    above, below = a + (x - left) * (b - a), c + (x - left) * (d - c)
    return np.asarray(above + (y - top) * (below - above))


def levelled(image: Matrix, box: Box, height: int, width: int) -> Matrix:
    """Like `crop`, but a sloping box is turned level."""
    across, down = box.width / width, box.height / height
    y, x = np.indices((height, width), np.float32)
    fall = box.slope * (x - (width - 1) / 2) * across / down
    lean = box.slope * (y - (height - 1) / 2) * down / across
    more = ceil(abs(fall[0, 0]))
    around = crop(image, box.taller(more * down), height + 2 * more, width)
    return np.asarray(sampled(around[None], (y + more + fall)[None], (x - lean)[None])[0], np.float32)
