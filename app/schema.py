"""The base of every JSON shape that the server reads or writes."""

from pydantic import BaseModel, ConfigDict


class Shape(BaseModel):
    """Immutable, with no unknown fields and no NaN. A field's docstring is its description in the API."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        serialize_by_alias=True,
        defer_build=True,
    )
