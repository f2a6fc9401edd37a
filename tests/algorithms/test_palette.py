import numpy as np
from hypothesis import given, settings
from scipy.spatial.distance import cdist

from algorithms.palette import compressed_bits, even_greys, index_bits, palette_indices
from tests.algorithms.checks import seeds


def test_the_courses_bird_takes_65_920_bits():
    assert compressed_bits(128 * 128, 16) == 65_920
    assert [index_bits(K) for K in (1, 2, 3, 4, 5, 255, 256)] == [0, 1, 2, 2, 3, 8, 8]


def test_greys_are_spread_over_the_brightness():
    X = np.array([[0.0, 0, 60], [100, 100, 100]])
    assert even_greys(X, 2, np.random.default_rng(0)).tolist() == [[40] * 3, [80] * 3]


@settings(max_examples=5)
@given(seeds)
def test_each_pixel_gets_the_colour_that_scipy_finds_nearest(seed):
    random = np.random.default_rng(seed)
    pixels = random.integers(0, 256, (70_000, 3), dtype=np.uint8)
    palette = random.integers(0, 256, (random.integers(1, 40), 3), dtype=np.uint8)
    np.testing.assert_array_equal(
        palette_indices(pixels, palette), cdist(pixels, palette, "sqeuclidean").argmin(axis=1)
    )


def test_all_256_entries_can_be_named():
    greys = np.repeat(np.arange(256, dtype=np.uint8)[:, None], 3, axis=1)
    assert palette_indices(greys[::-1], greys).tolist() == list(range(256))[::-1]
