from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms import ocr
from algorithms.ceiling import gains, standard_error, weakened
from algorithms.images import Box
from algorithms.network import Network, random_weights, reshape
from tests.algorithms.checks import seeds

texts = st.text("AB1", max_size=7)


def line(text, left=0, top=0):
    return ocr.Line(Box(left, top, left + 50, top + 10), np.empty((0, 2)), text)


@cache
def by_definition(a, b):
    if not a or not b:
        return len(a + b)
    return min(by_definition(a[1:], b) + 1, by_definition(a, b[1:]) + 1, by_definition(a[1:], b[1:]) + (a[0] != b[0]))


def test_edit_distance_by_hand():
    assert ocr.edit_distance("KITTEN", "SITTING") == 3


@given(texts, texts)
def test_edit_distance_is_its_recursive_definition(a, b):
    assert ocr.edit_distance(a, b) == by_definition(a, b)


def test_missed_invented_and_misread_characters_all_count():
    truth = [line("BUS STOP"), line("TAXI", top=30)]
    read = [line("ST0P", left=25), line("BUS", left=-20), line("II", top=80)]
    assert ocr.paired(read, truth) == [("BUS STOP", "BUS ST0P"), ("TAXI", ""), ("", "II")]
    assert ocr.mistakes(read, truth) == 1 + 4 + 2
    assert (ocr.accuracy(7, 28), ocr.accuracy(30, 28)) == (0.75, 0)


@pytest.mark.parametrize("slope", [0, 0.06])
def test_a_loose_box_is_tightened_to_the_strokes(slope):
    y, x = np.indices((100, 200)) + 0.5
    image = ((abs(y - 52 - slope * (x - 100)) < 10) & (abs(x - 100) < 70) & (x % 10 < 4)).astype(np.float32)
    box = ocr.tightened(image, Box(10, 34, 190, 66))
    assert (box.top, box.bottom) == pytest.approx((42, 62), abs=0.5)
    assert box.slope == pytest.approx(slope, abs=0.01)


def test_characters_lie_between_gaps():
    spans = ocr.split(Box(100, 0, 120, 32), np.array([0.1, 0.9, 0.9, 0.2, 0.1, 0.3, 0.8]))
    assert spans.tolist() == [[97.5, 102.5], [103.5, 112.5]]


def test_spelling_drops_what_is_no_character_and_spaces_the_words():
    spans = np.array([[0, 2], [5, 12], [13, 20], [27, 34], [35, 42]])
    H = np.eye(37)[[36, 0, 1, 27, 28]]
    assert ocr.spell(Box(0, 0, 50, 10), spans, H).text == "AB 12"
    assert ocr.spell(Box(0, 0, 50, 10), spans[:2], H[:2]).text == ""


def test_gains_of_the_courses_pipeline():
    assert gains([0.72, 0.89, 0.9, 1]) == pytest.approx([0.17, 0.01, 0.1])


@given(seeds)
def test_with_equal_scenes_the_standard_error_is_that_of_a_mean(seed):
    from scipy.stats import sem

    saved = np.random.default_rng(seed).integers(-2, 9, 12)
    assert standard_error(saved, np.full(12, 40)) == pytest.approx(sem(saved / 40))


def test_damage_is_noise_in_proportion_to_each_layer():
    net = Network((200, 30, 20))
    theta = random_weights(net, 0)
    assert (weakened(net, theta, 0, 1) == theta).all()
    for before, after in zip(reshape(net, theta), reshape(net, weakened(net, theta, 0.5, 1)), strict=True):
        assert (after - before).std() == pytest.approx(0.5 * before.std(), rel=0.1)
