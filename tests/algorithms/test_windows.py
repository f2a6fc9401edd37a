import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy import ndimage

from algorithms.images import Box, crop, grey, levelled
from algorithms.windows import HEIGHT, WIDTH, Scan, blobs, expanded, features, passing, slide, strongest, zooms
from tests.algorithms.checks import seeds


def noise(seed, *shape):
    return np.random.default_rng(seed).random(shape, np.float32)


def test_grey_is_pillows():
    pixels = (noise(0, 9, 9, 3) * 255).astype(np.uint8)
    np.testing.assert_allclose(255 * grey(pixels), Image.fromarray(pixels).convert("L"), atol=0.51)


@given(seeds, st.integers(3, 60), st.integers(3, 60))
def test_a_crop_is_pillows_bilinear_resize(seed, height, width):
    image, box = noise(seed, 70, 80), Box(10.5, 12.25, 61, 50)
    theirs = Image.fromarray(image).resize((width, height), Image.Resampling.BILINEAR, box[:4])
    np.testing.assert_allclose(crop(image, box, height, width), theirs, atol=1e-4)


def test_a_sloping_box_is_levelled():
    y, x = np.indices((60, 80)) + 0.5
    height_above_the_line = (y - 30 - 0.2 * (x - 40)).astype(np.float32)
    strip = levelled(height_above_the_line, Box(20, 25, 60, 35, 0.2), 10, 40)
    np.testing.assert_allclose(strip[:, 2:-2], np.tile(1.04 * np.arange(-4.5, 5)[:, None], 36), atol=1e-4)


def test_sloping_boxes_are_compared_where_they_meet():
    upper, lower = Box(0, 0, 200, 10, 0.2), Box(160, 2, 200, 12, 0.2)
    assert upper.between(160, 200) == Box(160, 16, 200, 26, 0.2)
    assert (upper.shared(lower), upper.overlap(upper.between(0, 40))) == (0, 1)


def test_beyond_the_image_its_edge_goes_on():
    assert crop(np.array([[1, 2], [3, 4]], np.float32), Box(-2, 1, 3, 2), 1, 5).tolist() == [[3, 3, 3, 4, 4]]


@given(seeds)
def test_features_ignore_brightness_and_which_of_text_and_ground_is_lighter(seed):
    patches = noise(seed, 4, HEIGHT, WIDTH)
    X = features(patches)
    np.testing.assert_allclose(features(1.3 - patches), X, atol=1e-4)
    sigma = patches.std(axis=(1, 2))
    np.testing.assert_allclose(X.std(axis=1), sigma / (sigma + 0.02), rtol=1e-4)
    assert (
        X.reshape(patches.shape)[:, 4:12].mean(axis=(1, 2))
        >= X.reshape(patches.shape)[:, [0, 1, 14, 15]].mean(axis=(1, 2))
    ).all()


@given(seeds, st.integers(1, 9))
def test_each_score_is_that_of_the_window_cut_out_alone(seed, stride):
    image, theta = noise(seed, 70, 90), noise(seed, HEIGHT * WIDTH, 1) / 10
    scans = [scan for scan in slide(image, lambda X: X @ theta, stride, 8) if scan]
    assert [scan.zoom for scan in scans] == zooms(3), "larger windows do not fit"
    for scan in scans:
        row, column = np.subtract(scan.scores.shape, 1).tolist()
        window = scan.window(row, column)
        assert window.right <= 90 < scan.window(row, column + 1).right
        assert window.bottom <= 70 < scan.window(row + 1, column).bottom
        alone = features(crop(image, window, HEIGHT, WIDTH)[None]) @ theta
        assert scan.scores[row, column] == pytest.approx(alone.item(), abs=1e-3)


@given(seeds, st.integers(0, 20))
def test_expansion_is_a_dilation_along_the_rows(seed, expansion):
    scan = Scan(1, 4, noise(seed, 6, 30))
    theirs = ndimage.binary_dilation(scan.scores >= 0.9, np.ones((1, 2 * (expansion // 4) + 1)))
    assert (expanded(scan, 0.9, expansion) == theirs).all()


def test_expansion_joins_words_and_tall_patches_get_no_box():
    scores = np.zeros((8, 12))
    scores[1, [1, 2, 5, 6]] = scores[4:8, 10] = 1
    scan = Scan(2, 4, scores)
    assert list(blobs(scan, 0.5, 0)) == [(4, Box(8, 8, 64, 40)), (4, Box(40, 8, 96, 40))]
    assert list(blobs(scan, 0.5, 4)) == [(8, Box(8, 8, 96, 40))]


def test_of_overlapping_windows_the_best_is_kept():
    scan = Scan(1, 8, np.array([[0.7, 0.9, 0.2, 0.1, 0.8]]))
    assert strongest(list(passing(scan, 0.5))) == [Box(8, 0, 32, 16), Box(32, 0, 56, 16)]
