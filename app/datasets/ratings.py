"""The source of a lab that learns from ratings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from app.datasets import store, uploads
from app.datasets.builtin import tastes
from app.datasets.cache import generated
from app.datasets.joining import joined
from app.datasets.limits import check_cells
from app.datasets.rated import LARGEST_RATING, PAIR, Names, Rated, pairs_of
from app.datasets.rating_tables import hides_header, of_arrays, of_grid, of_table
from app.datasets.read import Read
from app.datasets.source import Offer, Source
from app.datasets.spec import BuiltIn, DataSpec, InlineRatings, Upload
from app.datasets.titles import with_titles
from app.errors import Refusal


class RatingSets(Source[Rated]):
    kind = "ratings"

    @property
    def offers(self) -> list[Offer]:
        return tastes.OFFERS

    def load(self, spec: DataSpec | None, seed: int) -> Rated:
        spec = spec or self.default
        if isinstance(spec, BuiltIn):
            return generated.get((self.kind, spec.model_dump_json(), seed), lambda: tastes.load(spec, seed))
        if isinstance(spec, InlineRatings):
            return _checked(_inline(spec), "data.ratings")
        if not isinstance(spec, Upload):
            raise Refusal("data", "This lab takes ratings, not X and y. Give `ratings`, a built-in `name` or an `id`.")
        return uploads.made_once(spec, self.kind, lambda: _uploaded(spec))

    def check_examples(self, data: Rated, rows: Sequence[Sequence[float | str]], field: str) -> None:
        pairs_of(rows, Names("user", data.users), Names("item", data.items, data.titles), field)

    def summary(self, data: Rated, loaded: Rated) -> dict[str, Any]:
        return {"title": data.title, "synthetic": data.synthetic, "features": PAIR}


def _inline(spec: InlineRatings) -> Rated:
    if len(widths := set(map(len, spec.ratings))) != 1:
        raise Refusal(
            "data.ratings", "Give a row for each item, all equally long, with null where a user has not rated."
        )
    check_cells("data.ratings", len(spec.ratings) * widths.pop())
    Y = np.array(spec.ratings, dtype=float)
    return of_grid("Your ratings", Y, ~np.isnan(Y))


def _uploaded(spec: Upload) -> Rated:
    if spec.validation is not None:
        raise Refusal("data.validation", "This lab takes a file of test ratings, but none for validation.")
    contents, name = uploads.contents(spec.id, spec.read), store.record(spec.id).name
    if contents.kind in ("image", "titles", "weights"):
        raise contents.unsuitable(name, "data.id")
    if contents.arrays and (contents.table is None or not contents.table.named):
        if spec.test is not None:
            raise Refusal("data.test", "A test file goes with a long table of ratings, not with arrays.")
        rated = of_arrays(name, contents)
    else:
        table = uploads.table(spec.id, spec.read)
        if (read := spec.read or Read()).header is None and hides_header(table):
            table = uploads.table(spec.id, read.model_copy(update={"header": int(table.row_numbers[0])}))
        if spec.test is not None:
            table = joined(table, uploads.table(spec.test, spec.test_read, "data.test"), "test")
        rated = of_table(table, spec.features, spec.target)
    if spec.titles is not None:
        rated = with_titles(rated, uploads.table(spec.titles, None, "data.titles"))
    weights = {} if spec.weights is None else uploads.weights(spec.weights)
    return _checked(replace(rated, weights=weights), "data.id")


def _checked(rated: Rated, field: str) -> Rated:
    y = rated.ratings.y
    if not len(y) or (rated.held is not None and rated.held.all()):
        raise Refusal(field, "There is no rating to learn from.")
    if not (np.abs(y) <= LARGEST_RATING).all():
        raise Refusal(field, f"Ratings must be numbers between −{LARGEST_RATING:g} and {LARGEST_RATING:g}.")
    return rated
