import numpy as np
import pytest
from hypothesis import given
from scipy.ndimage import center_of_mass
from scipy.spatial.distance import cdist

from algorithms.codes import binary_codes, nearest_code
from algorithms.handwriting import as_mnist, inked
from tests.algorithms.checks import seeds

SEVEN = [np.array([[0.0, 0], [6, 0], [2, 10]])]


def test_a_line_worked_by_hand():
    ink = inked(np.array([[1.0, 1]]), np.array([[2.0, 1]]), pen=2, height=3, width=5)
    corner = 1.5 - 2**0.5
    np.testing.assert_allclose(ink[:2], [[corner, 0.5, 0.5, corner, 0], [0.5, 1, 1, 0.5, 0]])


@given(seeds)
def test_size_and_place_make_no_difference(seed):
    random = np.random.default_rng(seed)
    moved = [SEVEN[0] * 10 ** random.uniform(-2, 3) + random.normal(0, 100, 2)]
    np.testing.assert_allclose(as_mnist(moved, 20, 20), as_mnist(SEVEN, 20, 20), atol=1e-6)


def test_a_digit_is_20_pixels_of_28_tall_with_its_mass_in_the_middle():
    ink = as_mnist(SEVEN, 28, 28)
    assert center_of_mass(ink) == pytest.approx((13.5, 13.5), abs=0.1)
    assert (ink.max(axis=1) > 0.5).sum() == pytest.approx(20, abs=1)


def test_a_single_touch_is_a_dot():
    assert center_of_mass(as_mnist([np.array([[3.0, 4]])], 20, 30)) == pytest.approx((9.5, 14.5))


def test_binary_codes_have_the_highest_bit_first():
    assert binary_codes(np.array([0, 1, 6, 9])).tolist() == [[0, 0, 0, 0], [0, 0, 0, 1], [0, 1, 1, 0], [1, 0, 0, 1]]


@given(seeds)
def test_the_nearest_code_is_scipys(seed):
    h, codes = np.random.default_rng(seed).random((30, 4)), binary_codes(np.arange(10))
    assert nearest_code(h, codes).tolist() == cdist(h, codes).argmin(axis=1).tolist()
    assert nearest_code(h, np.eye(4)).tolist() == h.argmax(axis=1).tolist()
