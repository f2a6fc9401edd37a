import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage, signal

from algorithms import sound
from algorithms.images import sampled
from algorithms.network import Network, hypothesis, one_hot
from algorithms.synthesis import distorted, noisy, printed, train
from tests.algorithms.checks import seeds


@given(seeds)
def test_sampling_is_scipys_bilinear_interpolation(seed):
    random = np.random.default_rng(seed)
    images, (y, x) = random.random((3, 7, 9)), random.uniform(-2, 11, (2, 3, 7, 9))
    for image, ours, *places in zip(images, sampled(images, y, x), y, x, strict=True):
        np.testing.assert_allclose(ours, ndimage.map_coordinates(image, places, order=1, mode="nearest"), atol=1e-12)


def dots(m):
    """A spot five pixels to the right of the middle."""
    y, x = np.indices((21, 21))
    return np.tile(np.exp(-((y - 10) ** 2 + (x - 15) ** 2) / 2), (m, 1, 1)).astype(np.float32)


def places(images):
    return np.array([ndimage.center_of_mass(image) for image in images]) - 10


def test_each_distortion_does_its_own_thing_within_its_limit():
    random = np.random.default_rng(0)
    np.testing.assert_allclose(distorted(dots(2), 0, 0, 0, random), dots(2), atol=1e-6)
    assert abs(places(distorted(dots(200), 2, 0, 0, random)) - [0, 5]).max(axis=0) == pytest.approx([2, 2], abs=0.1)
    y, x = places(distorted(dots(200), 0, 30, 0, random)).T
    assert np.hypot(y, x) == pytest.approx(5, abs=0.05)
    assert np.degrees(abs(np.arctan2(y, x))).max() == pytest.approx(30, abs=1)
    assert 0.4 < places(distorted(dots(200), 0, 0, 1, random))[:, 0].std() < 1


def test_noise_has_the_asked_deviation():
    assert noisy(np.full((50, 9, 9), 0.5), 0.1, np.random.default_rng(0)).std() == pytest.approx(0.1, rel=0.05)


@given(seeds, st.floats(0, 1))
def test_ink_stands_out_and_leaves_the_background_alone(seed, lightness):
    (ground, ink), *_ = printed(np.array([[[0.0, 1.0]]]), np.full((1, 1, 2), lightness), np.random.default_rng(seed))[0]
    assert ground == lightness
    assert abs(ink - ground) >= 0.349


@pytest.mark.parametrize("m", [4, 400])
def test_training_makes_the_same_number_of_updates_on_any_set(m):
    net, y = Network((2, 2)), np.arange(m) % 2
    X = one_hot(y, 2).astype(np.float32) * 10 - 5
    thetas = list(train(net, X, one_hot(y, 2), 400, 0))
    assert len(thetas) == 401
    assert (hypothesis(net, thetas[-1], X).argmax(axis=1) == y).all()


def test_a_telephone_passes_only_its_band():
    low, middle, high = (np.sin(2 * np.pi * f * np.arange(sound.RATE) / sound.RATE) for f in (120, 1000, 5000))
    np.testing.assert_allclose(sound.band(low + middle + high, 300, 3400), middle, atol=1e-9)


@given(seeds, st.floats(-20, 40))
def test_noise_is_mixed_at_the_asked_ratio(seed, snr):
    clean, noise = np.random.default_rng(seed).normal(size=(2, 500)) * [[1], [7]]
    added = sound.mixed(clean, noise, snr) - clean
    assert 20 * np.log10(np.linalg.norm(clean) / np.linalg.norm(added)) == pytest.approx(snr, abs=1e-6)


def test_a_vowel_is_loudest_at_its_first_resonance():
    f, power = signal.welch(sound.vowel("aw", 115, 0.4), sound.RATE, nperseg=512)
    assert f[power.argmax()] == pytest.approx(570, abs=60)
