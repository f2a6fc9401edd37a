"""What the page is told of the data in use."""

from typing import Any

from app.datasets.dataset import Dataset

MOST_EDITABLE_ROWS = 2000


def summary(data: object, unsplit: object) -> dict[str, Any] | None:
    """Its names and sizes, and its rows as they were loaded if they are few and flat enough to edit by hand.

    Data that is not a `Dataset` may describe itself, in an attribute `summary`.
    """
    if not isinstance(data, Dataset) or not isinstance(unsplit, Dataset):
        return getattr(data, "summary", None)
    sizes = {name: len(rows.X) for name, rows in data.splits.items()}
    described = {
        "title": data.title,
        "synthetic": data.synthetic,
        "rows": sizes,
        "features": None if data.image else data.features,
        "target": data.target,
        "classes": data.classes,
    }
    flat = len(data.features) <= 2 and all(feature.levels is None for feature in data.features)
    if flat and sum(len(rows.X) for rows in unsplit.splits.values()) <= MOST_EDITABLE_ROWS:
        described["examples"] = {
            name: {
                "X": rows.X,
                "y": rows.y if rows.y is None or not unsplit.classes else [unsplit.classes[c] for c in rows.y],
            }
            for name, rows in unsplit.splits.items()
        }
    return described
