"""Making new training examples out of old ones. Images are m × height × width, from 0 to 1."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Array, Matrix, Vector
from algorithms.images import resampling, sampled
from algorithms.network import Network, Progress, Training, mini_batches, random_weights
from algorithms.optimizers import adam, at_rest

KNOTS = 4  # along each side of the grid that a warp bends
BATCH, ALPHA = 50, 0.005
DECAY = 0.03  # λ/m, the same for every set. With none, noise would help a little just by standing in for it


def distorted(images: Array, shift: float, rotation: float, warp: float, random: Generator) -> Array:
    """x′(p) = x(Rp + t + w(p)): turn by up to `rotation` degrees, move by up to `shift` pixels, and bend smoothly."""
    m, height, width = images.shape
    y, x = np.indices((height, width), np.float32)
    down, across = y - (height - 1) / 2, x - (width - 1) / 2
    angle = np.radians(random.uniform(-rotation, rotation, (m, 1, 1))).astype(np.float32)
    t = random.uniform(-shift, shift, (2, m, 1, 1)).astype(np.float32)
    knots = warp * random.standard_normal((2, m, KNOTS, KNOTS), np.float32)
    w = resampling(KNOTS, 0, KNOTS, height) @ knots @ resampling(KNOTS, 0, KNOTS, width).T
    y = y + (np.cos(angle) - 1) * down + np.sin(angle) * across + t[0] + w[0]
    x = x + (np.cos(angle) - 1) * across - np.sin(angle) * down + t[1] + w[1]
    return sampled(images, y, x)


def noisy(images: Array, sigma: float, random: Generator) -> Array:
    """x′ = x + σε, with its own ε for every pixel."""
    return np.asarray((images + sigma * random.standard_normal(images.shape, np.float32)).clip(0, 1))


def printed(ink: Array, backgrounds: Array, random: Generator) -> Array:
    """Lay each character on its background, in a grey that stands out: x′ = (1 − ink) · background + ink · grey."""
    lightness = backgrounds.mean(axis=(1, 2), keepdims=True)
    contrast = random.uniform(0.35, 0.7, lightness.shape).astype(np.float32)
    grey = (lightness + np.where(lightness < 0.5, contrast, -contrast)).clip(0, 1)
    return np.asarray((1 - ink) * backgrounds + ink * grey)


def coarse(images: Array, side: int) -> Array:
    """Each image shrunk to side × side."""
    _, height, width = images.shape
    return np.asarray(resampling(height, 0, height, side) @ images @ resampling(width, 0, width, side).T)


def train(net: Network, X: Matrix, Y: Matrix, updates: int, seed: int) -> Iterator[Vector]:
    """Adam for so many updates, however many examples there are. Yields a running mean of θ, which jitters less."""
    theta = random_weights(net, seed).astype(np.float32)
    steps = mini_batches(net, X, Y, Progress(at_rest(theta)), Training(adam, ALPHA, BATCH, DECAY * len(X), seed))
    for t, progress in enumerate(islice(steps, updates + 1)):
        theta = theta + 8 / (t + 8) * (progress.state.theta - theta)
        yield theta
