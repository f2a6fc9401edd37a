"""The whole photo in a palette's colours, as a file."""

from io import BytesIO
from typing import Annotated

import numpy as np
from pydantic import Field

from algorithms.palette import palette_indices
from app.datasets.photos import Photos
from app.datasets.spec import DataSpec
from app.engine.lab import Download
from app.schema import Shape

MOST_COLOURS = 256
"""What a PNG's palette holds."""
LARGE = 4_000_000
"""Past this many pixels the file is packed quickly and not tightly."""

Channel = Annotated[int, Field(ge=0, le=255)]


class Recolouring(Shape):
    data: DataSpec | None = None
    """A built-in photo or an upload. It need not be the one that the palette was learnt from."""
    palette: list[tuple[Channel, Channel, Channel]] = Field(min_length=1, max_length=MOST_COLOURS)
    """The `palette` of a result or of a frame's state."""


def indexed_png(asked: Recolouring) -> Download:
    """Give every pixel of the full-size photo its nearest colour of the palette, and save it as an indexed PNG."""
    from PIL import Image

    pixels, palette = Photos().load(asked.data, 0).pixels, np.array(asked.palette, dtype=np.uint8)
    indices = palette_indices(pixels.reshape(-1, 3), palette)
    image = Image.fromarray(indices.reshape(pixels.shape[:2]))
    image.putpalette(palette.tobytes())
    file = BytesIO()
    image.save(file, "PNG", compress_level=3 if len(indices) > LARGE else 6)
    return Download(file.getvalue(), "image/png", f"photo-in-{len(palette)}-colours.png")
