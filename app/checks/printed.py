"""Numbers as Octave and NumPy print them, each with the precision to which it was printed."""

import re
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Array, Vector
from app.errors import Refusal

NUMBER = re.compile(r"(?<![\w.])([-+]?)(?:(\d+\.?\d*|\.\d+)(?:e([-+]?\d{1,3}))?|(nan|inf))(?!\w)( ?%)?", re.I | re.A)
NOISE = re.compile(r"\b(dtype=[\w.]+|shape=\([\d, ]*\))")
LABEL = re.compile(r"(?<![\w.])[^\W\d](?:[^=:,;\n\[\]()]|\([^)\n]{0,40}\)|\[[^\]\n]{0,40}\]){0,80}[=:]")
COLUMNS = re.compile(r"^ *Columns? \d+( (through|and) \d+)?:? *$", re.M)
FACTOR = re.compile(r"^ *(1\.0+e[-+]\d{1,3}) +\*", re.M)
EXPECTED = re.compile(r"expected|this value should|you should see", re.I)
LISTED = re.compile(r"\.\d+,\d")
THOUSANDS = re.compile(r"(?<![\d,.])[1-9]\d{0,2}(,\d{3})+(?![\d,])")


class Printed(NamedTuple):
    values: Vector
    units: Vector
    """What one in each value's last digit is worth."""
    tail: int = 0
    """How many of the values come after a "...", and so are the last ones."""

    def digits_apart(self, exact: Array) -> float:
        """In how many digits, all values together, these differ from the exact ones at the same places."""
        return float(np.log10(1 + np.nan_to_num(np.abs(self.values - exact) / self.units, nan=np.inf)).sum())

    def places(self, size: int) -> Array:
        """Where these belong among `size` values. Fewer are the first ones, as handouts print them."""
        return np.concatenate([np.arange(len(self.values) - self.tail), np.arange(size - self.tail, size)])

    def agreement(self, exact: Array, noise: float) -> Array:
        """For each value, whether printing the exact one could give it. `noise` is a share of the largest."""
        exact = np.ravel(exact).astype(float)
        if len(exact) < len(self.values):
            return np.zeros(len(self.values), bool)
        slack = noise * np.abs(exact[np.isfinite(exact)]).max(initial=0)
        exact = exact[self.places(len(exact))]
        off = np.abs(exact - self.values)
        cut_short = (
            (np.abs(self.values) >= 100 * self.units) & (np.abs(exact) >= np.abs(self.values)) & (off < self.units)
        )
        both_broken = ~np.isfinite(exact) & ~np.isfinite(self.values)
        return np.asarray((off <= self.units / 2 + slack) | cut_short | both_broken)


def read_printed(text: str, field: str, size: int) -> Printed:
    """`size` is how many values there should be, which settles what commas mean and which numbers are only prose."""
    text = NOISE.sub(" ", text.replace("−", "-").replace("…", "...").replace("\r", ""))
    own = EXPECTED.split(text)[0]
    text = own if _numbers(own) else text
    scale = float(found[1]) if (found := FACTOR.search(text)) else 1
    in_prose = bool(re.search(r"[a-z]{4}", text))
    text = LABEL.sub(" ", _side_by_side(FACTOR.sub("", text)))
    joined = re.sub(r"(?<=\d),(?=\d)", ".", THOUSANDS.sub(lambda number: number[0].replace(",", ""), text))
    if len(_numbers(text)) > size and (in_prose or 0 < len(_numbers(joined)) <= size) and not LISTED.search(text):
        text = joined
    head, *rest = text.split("...")
    last = _numbers(rest[-1]) if rest else []
    if not (numbers := _numbers(head) + last):
        raise Refusal(field, "There is no number in this. Paste what your code printed.")
    if in_prose and len(numbers) > size:
        numbers, last = numbers[-size:], []
    values, units = np.array(numbers).T * scale
    return Printed(values, np.clip(units, 1e-300, 1e300), len(last))


def _side_by_side(text: str) -> str:
    """Octave prints a wide matrix as blocks of columns, one below another."""
    before, *blocks = COLUMNS.split(text)[:: COLUMNS.groups + 1]
    rows = zip_longest(*(block.strip("\n").splitlines() for block in blocks), fillvalue="")
    return before + "\n".join(map(" ".join, rows))


def _numbers(text: str) -> list[tuple[float, float]]:
    numbers = []
    for sign, digits, exponent, word, percent in NUMBER.findall(text):
        power = int(exponent or 0) - 2 * bool(percent)
        value = float(sign + (word or f"{digits}e{power}"))
        numbers.append((value, float(f"1e{power - len(digits.partition('.')[2])}")))
    return numbers
