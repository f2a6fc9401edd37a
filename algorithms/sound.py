"""The same synthesis for sound: one clean recording becomes many. Signals are sampled RATE times a second."""

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector

RATE = 16_000
VOWELS = {"ee": (270, 2300, 3000), "aw": (570, 840, 2400), "ah": (730, 1100, 2450), "oo": (300, 870, 2250)}
"""The resonances of the mouth, in hertz."""


def band(signal: Vector, low: float, high: float) -> Vector:
    """Keep only the frequencies from `low` to `high`. A telephone passes 300 to 3,400 Hz."""
    f = np.fft.rfftfreq(len(signal), 1 / RATE)
    return np.fft.irfft(np.fft.rfft(signal) * ((low <= f) & (f <= high)), len(signal))


def power(signal: Vector) -> float:
    return float(np.mean(signal**2))


def mixed(signal: Vector, noise: Vector, snr: float) -> Vector:
    """x′ = x + k · noise, with k such that 10 log₁₀(signal's power / added power) is `snr` decibels."""
    return np.asarray(signal + noise * np.sqrt(power(signal) / power(noise) / 10 ** (snr / 10)))


def faded(signal: Vector) -> Vector:
    """At a power of about 1, rising and falling like a syllable."""
    return np.asarray(signal / np.sqrt(power(signal)) * np.hanning(len(signal)) ** 0.4)


def vowel(name: str, pitch: float, seconds: float) -> Vector:
    """The harmonics of a falling pitch, each as loud as the mouth's resonances make it."""
    phase = np.cumsum(np.linspace(1.08, 0.92, int(seconds * RATE))) * (2 * np.pi * pitch / RATE)
    k = np.arange(1, 5000 // pitch)
    loudness = sum(1 / (1 + ((k * pitch - formant) / 90) ** 2) for formant in VOWELS[name]) + 0.4 / k
    return faded(loudness / np.sqrt(k) @ np.sin(np.outer(k, phase).astype(np.float32)))


def speech(random: Generator) -> Vector:
    """Something like the word “see-saw”."""
    hiss, rest = 0.35 * faded(band(random.standard_normal(RATE // 6), 4000, 7500)), np.zeros(RATE // 8)
    return np.concatenate([rest, hiss, vowel("ee", 140, 0.3), hiss, vowel("aw", 115, 0.45), rest])


def crowd(n: int, random: Generator) -> Vector:
    """Many people at once, each saying a vowel."""
    babble = np.zeros(n)
    for name in random.choice(list(VOWELS), 40):
        syllable = vowel(name, random.uniform(100, 240), random.uniform(0.1, 0.25))[:n]
        babble += np.roll(np.pad(syllable, (0, n - len(syllable))), random.integers(n))
    return babble


def machinery(n: int, random: Generator) -> Vector:
    """A motor's buzz, and a clatter nine times a second."""
    t = np.arange(n) / RATE
    return np.asarray(2 * (100 * t % 1) - 1 + 4 * np.exp(-8 * (9 * t % 1)) * band(random.standard_normal(n), 200, 3000))
