"""What the page is told of the data in use."""

from typing import Any

from app.datasets.dataset import Dataset

MOST_EDITABLE_ROWS = 2000


def summary(data: object) -> dict[str, Any] | None:
    """Its names and sizes, and its rows if they are few and flat enough to be edited by hand."""
    if not isinstance(data, Dataset):
        return None
    described = {
        "title": data.title,
        "synthetic": data.synthetic,
        "rows": {name: len(rows.X) for name, rows in data.splits.items()},
        "features": None if data.image else data.features,
        "columns": data.train.X.shape[1],
        "target": data.target,
        "classes": data.classes,
    }
    numeric = all(feature.levels is None for feature in data.features)
    if numeric and len(data.features) <= 2 and sum(len(rows.X) for rows in data.splits.values()) <= MOST_EDITABLE_ROWS:
        described["examples"] = {
            name: {"X": rows.X, "y": rows.y} for name, rows in data.splits.items()
        }
    return described
