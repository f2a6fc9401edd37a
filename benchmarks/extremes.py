"""The largest data of each kind that the default limits allow, as files."""

import io

import numpy as np
from PIL import Image

TABLES = [
    (1_000_000, 2, 2),
    (1_000_000, 19, 2),
    (200_000, 2, 100),
    (100_000, 6, 6),
    (50_000, 399, 10),
    (20_000, 999, 2),
    (10_000, 20, 100),
    (2_000, 2_000, 2),
    (400, 49_000, 2),
]
"""Rows, features and classes."""


def table(m, n, classes):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(m, n)).astype(np.float32)
    rank = (X[:, 0] * X[:, 1] + X[:, 0] + rng.normal(size=m)).argsort().argsort()
    np.savez(file := io.BytesIO(), X=X, y=(rank * classes // m).astype(np.uint8))
    return "table.npz", file.getvalue()


def photo(width, height):
    rng = np.random.default_rng(0)
    small = Image.fromarray(rng.integers(256, size=(height // 8 + 1, width // 8 + 1, 3), dtype=np.uint8))
    small.resize((width, height)).save(file := io.BytesIO(), "JPEG")
    return "photo.jpg", file.getvalue()


def ratings(users, items, count):
    rng = np.random.default_rng(0)
    cells = rng.choice(users * items, count, replace=False)
    rows = zip((cells // items).tolist(), (cells % items).tolist(), rng.integers(1, 6, count).tolist(), strict=True)
    return "ratings.csv", ("user,item,rating\n" + "".join(f"{u},{i},{r}\n" for u, i, r in rows)).encode()


def mails(count, length):
    rng = np.random.default_rng(0)
    words = np.array(["".join(letters) for letters in rng.choice(list("abcdefghijklmnop"), (60_000, 5))])
    rows = (f"{' '.join(words[rng.zipf(1.1, length) % len(words)])},{number % 2}\n" for number in range(count))
    return "mails.csv", ("text,spam\n" + "".join(rows)).encode()


LARGEST = {
    "table": [(table, shape) for shape in TABLES],
    "image": [(photo, (8_660, 5_770)), (photo, (60_000, 800)), (photo, (1_000, 1_000))],
    "ratings": [(ratings, (6_000, 4_000, 1_000_000)), (ratings, (500_000, 500_000, 1_000_000))],
    "text": [(mails, (50_000, 90)), (mails, (1_000, 4_000))],
    "none": [],
}
"""For each kind of data that a lab takes, a function that makes a file, and its arguments."""
