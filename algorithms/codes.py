"""What a network's outputs should say for each class. Row k of the codes is the target for class k."""

import numpy as np

from algorithms.arrays import Indices, Matrix


def binary_codes(numbers: Indices) -> Matrix:
    """Each number in binary, highest bit first: ten digits need only four outputs."""
    bits = max(int(numbers.max()).bit_length(), 1)
    codes: Matrix = (numbers[:, None] >> np.arange(bits)[::-1] & 1).astype(float)
    return codes


def nearest_code(h: Matrix, codes: Matrix) -> Indices:
    """argminₖ ‖h − codeₖ‖² for each row of outputs. With an output for each class, that is the highest output."""
    classes: Indices = (h @ codes.T - (codes**2).sum(axis=1) / 2).argmax(axis=1)
    return classes
