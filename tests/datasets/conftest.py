from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

from app.settings import settings


@pytest.fixture(autouse=True)
def configure(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Callable[..., None]]:
    """Each test has an empty store, and can change any setting."""

    def change(**values: object) -> None:
        for name, value in values.items():
            monkeypatch.setenv(f"MLSCOPE_{name.upper()}", str(value))
        settings.cache_clear()

    change(data_dir=tmp_path / "data")
    yield change
    settings.cache_clear()
