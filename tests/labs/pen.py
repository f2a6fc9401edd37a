"""Digits as a pen would draw them, in a box 100 tall. They are synthetic, and the benchmark uses them too."""

import numpy as np


def arc(x, y, across, down, start, stop):
    """Angles are in degrees, clockwise from the right."""
    angles = np.radians(np.linspace(start, stop, 16))
    return np.column_stack([x + across * np.cos(angles), y + down * np.sin(angles)]).tolist()


DIGITS = [
    [arc(35, 50, 33, 50, -90, -450)],
    [[[32, 0], [28, 100]]],
    [[*arc(32, 25, 28, 25, -160, 35), [0, 98], [75, 95]]],
    [arc(30, 24, 30, 24, -150, 90) + arc(30, 74, 34, 26, -90, 150)],
    [[[12, 0], [2, 55], [70, 52]], [[58, 0], [54, 100]]],
    [[[70, 0], [14, 2], [10, 42], *arc(30, 70, 32, 30, -110, 150)]],
    [[[52, 0], [22, 25], *arc(33, 74, 30, 26, 190, -150)]],
    [[[0, 2], [65, 0], [25, 100]]],
    [arc(32, 23, 26, 23, 90, -270), arc(30, 73, 28, 27, -90, 270)],
    [[*arc(30, 24, 28, 24, -10, -370), [50, 100]]],
]


def shaky(digit, random):
    """The digit at any size and place, slanted, stretched and bent a little."""
    shape = np.array([[random.uniform(0.8, 1.25), 0], [random.uniform(-0.3, 0.15), 1]])
    zoom, place, phase = random.uniform(0.3, 3), random.uniform(0, 200, 2), random.uniform(0, 7, 2)
    strokes = (np.array(stroke, dtype=float) for stroke in DIGITS[digit])
    return [(zoom * (points + 4 * np.sin(points[:, ::-1] / 25 + phase)) @ shape + place).tolist() for points in strokes]
