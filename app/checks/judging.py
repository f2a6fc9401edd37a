"""Trying each known slip, and saying which fits."""

import json
from collections.abc import Generator, Iterable, Mapping
from time import monotonic
from typing import Any, TypeVar, get_args

import numpy as np

from algorithms.arrays import Array
from app.checks.homework import HOMEWORK
from app.checks.homework.base import Homework
from app.checks.printed import Printed, read_printed
from app.checks.shapes import Advice, Checked, Finding, Reason, Values, Verdict
from app.datasets import memory
from app.datasets.dataset import Dataset
from app.engine.lab import Lab
from app.engine.run import Lines, Run
from app.errors import Refusal
from app.settings import settings

T = TypeVar("T")
Work = Generator[bytes, None, T]
"""Yields an empty item now and then, as `Lines` does, and returns a T."""
Slips = frozenset[str]

CONVINCING_DIGITS = 4
"""A slip that matches fewer digits than this, beyond those of the right answer, may do so by chance.
It then does not overrule an innocent explanation."""
MOST_SHOWN = 2000
COPIES = 8
"""Of the data, in the run, in a slip's working, and in a second run under more revealing settings."""


def quantities(lab: Lab) -> list[str]:
    """What can be checked: what the homework computes, and any other number of the result."""
    own = [
        name.removeprefix("of_")
        for kind in HOMEWORK.get(lab.id, Homework).__mro__[::-1]
        for name in vars(kind)
        if name.startswith("of_")
    ]
    plain = [name for name, schema in lab.result.model_json_schema()["properties"].items() if _numeric(schema)]
    return list(dict.fromkeys([*own, *plain]))


def _numeric(schema: dict[str, Any], depth: int = 2) -> bool:
    """Whether it is a number, a vector or a matrix."""
    if "anyOf" in schema:
        return all(_numeric(form, depth) for form in schema["anyOf"])
    if "items" in schema:
        return depth > 0 and _numeric(schema["items"], depth - 1)
    return schema.get("type") in ("number", "integer", "null")


class Trials:
    """One run's homework, worked under any set of slips on demand."""

    def __init__(self, run: Run, deadline: float) -> None:
        self.run, self.deadline = run, deadline
        self.kind = HOMEWORK.get(run.lab.id, Homework)
        self.result = run.result()
        self.mine: dict[str, Printed] = {}
        self.right = self.under(frozenset())

    def under(self, slips: Slips) -> Homework:
        return self.kind(self.run, self.result, slips, self.mine)

    def values(self, candidates: Iterable[Slips], names: Iterable[str]) -> Work[dict[Slips, dict[str, Array | None]]]:
        """Only the values at the typed places are kept, since a slip's working can be as large as the data."""
        found = {}
        for slips in candidates:
            if monotonic() > self.deadline:
                raise Refusal("params", "The check ran past this server's time limit. Use fewer rows or iterations.")
            homework = self.under(slips)
            found[slips] = {name: self.at_typed_places(homework, name) for name in names}
            yield b""
        return found

    def at_typed_places(self, homework: Homework, name: str) -> Array | None:
        try:
            value = homework.value(name)
        except np.linalg.LinAlgError:
            return None
        printed = self.mine[name]
        return None if value is None or value.size < len(printed.values) else value.ravel()[printed.places(value.size)]

    def fitting(self, candidates: Iterable[Slips], names: list[str]) -> Work[dict[str, list[Slips]]]:
        values = yield from self.values(candidates, names)
        return {name: [slips for slips, of in values.items() if self.agrees(name, of[name])] for name in names}

    def agrees(self, name: str, value: Array | None) -> bool:
        return value is not None and bool(self.mine[name].agreement(value, self.kind.noise).all())

    def verdict_of(self, slips: Slips) -> Verdict:
        kinds = {self.kind.known[slip].kind for slip in slips}
        return "mistake" if "mistake" in kinds else "convention" if "convention" in kinds else "right"

    def reasons(self, sets: Iterable[Slips]) -> list[Reason]:
        ids = dict.fromkeys(
            slip for slips in sets for slip in sorted(slips, key=lambda slip: self.kind.known[slip].kind != "mistake")
        )
        return [Reason(id=id, text=self.kind.known[id].text) for id in ids]


def check(run: Run) -> Lines:
    """Say whether numbers that your own code printed are right, follow another convention, or show a known mistake."""
    if run.request.changes or run.request.resume:
        raise Refusal("changes", "A check needs one set of settings. Remove the changes made mid-run.")
    if isinstance(data := run.experiment.data, Dataset) and COPIES * data.nbytes > memory.room():
        raise Refusal("data", "This table is too large to work again for every known slip. Use fewer rows or features.")
    deadline = monotonic() + settings().max_seconds
    yield from run.compute()
    trials = Trials(run, deadline)
    _read(trials, getattr(run.request, "mine"))  # noqa: B009
    names, known = list(trials.mine), trials.kind.known
    fits = yield from trials.fitting([frozenset(), *(frozenset([slip]) for slip in known)], names)
    if unexplained := [name for name in names if not fits[name]]:
        pairs = dict.fromkeys(frozenset([a, b]) for a in known for b in known if a != b and known[a].combines)
        fits |= yield from trials.fitting(pairs, unexplained)
    findings = [_finding(trials, name, fits[name]) for name in names]

    verdict = max((finding.verdict for finding in findings), key=get_args(Verdict).index)
    blamed = [finding.causes for finding in findings if finding.verdict == verdict]
    # One cause that explains every number is likelier than a different one for each.
    causes = [cause for cause in blamed[0] if all(cause in others for others in blamed)]
    causes = causes or list({cause.id: cause for some in blamed for cause in some}.values())
    everywhere = [slips for slips in fits[names[0]] if all(slips in fits[name] for name in names)]
    suspects = [slips for slips in everywhere if trials.verdict_of(slips) == "mistake"]
    hidden, advice = yield from _telling_apart(trials, verdict, suspects)
    yield (
        Checked(verdict=verdict, causes=causes, hidden=hidden, advice=advice, findings=findings)
        .model_dump_json()
        .encode()
    )


def _read(trials: Trials, mine: Mapping[str, Any]) -> None:
    offered = quantities(trials.run.lab)
    for name, typed in mine.items():
        if name not in offered:
            raise Refusal(f"mine.{name}", f"This lab can check: {', '.join(offered)}.")
        if (right := trials.right.value(name)) is None or not right.size:
            needs = (
                "Give the new examples as `predict`."
                if name == "predictions"
                else "Change them, or check something else."
            )
            raise Refusal(f"mine.{name}", f"These settings give no {name}. {needs}")
        text = typed if isinstance(typed, str) else json.dumps(typed)
        trials.mine[name] = read_printed(text, f"mine.{name}", right.size)


def _finding(trials: Trials, name: str, fits: list[Slips]) -> Finding:
    printed = trials.mine[name]
    verdict: Verdict = min(map(trials.verdict_of, fits), key=get_args(Verdict).index, default="unknown")
    fits = [slips for slips in fits if trials.verdict_of(slips) == verdict and verdict != "right"]
    causes = trials.reasons(fits)
    right = np.ravel(np.asarray(trials.right.value(name)))
    if len(right) < len(printed.values):
        right = np.append(right, np.full(len(printed.values) - len(right), np.nan))
    places = printed.places(len(right))

    doubtful = verdict == "unknown" or (
        verdict == "mistake" and printed.digits_apart(right[places]) < CONVINCING_DIGITS
    )
    if doubtful and (allowed := trials.right.allowance(name, printed)):
        verdict, causes, fits = "convention", [Reason(**allowed._asdict())], []

    finding = Finding(
        quantity=name,
        verdict=verdict,
        causes=causes,
        places=places[:MOST_SHOWN].tolist(),
        mine=_listed(printed.values),
        right=_listed(right[places]),
    )
    return (
        finding
        if verdict in ("right", "convention")
        else finding.model_copy(update=_evidence(trials, name, right, fits))
    )


def _evidence(trials: Trials, name: str, right: Array, fits: list[Slips]) -> dict[str, Any]:
    """Where the typed values differ, under whichever innocent layout they agree with longest."""
    printed, layouts = trials.mine[name], [(trials.right, right)]
    for slip in {"history-from-start", "unrolled-by-rows"} & trials.kind.known.keys():
        homework = trials.under(frozenset([slip]))
        if (value := homework.value(name)) is not None and value.size >= len(printed.values):
            layouts.append((homework, value.ravel()))
    homework, right = max(layouts, key=lambda layout: printed.agreement(layout[1], trials.kind.noise).sum())
    off = printed.places(len(right))[~printed.agreement(right, trials.kind.noise)]
    first_step = name == "history" and "history-from-start" not in homework.slips
    evidence: dict[str, Any] = {"departs_at": int(off[0]) + first_step if len(off) else None}
    if name == "gradient":
        evidence["blocks_off"] = [block for block, places in homework.blocks().items() if np.isin(places, off).any()]
    runs = [one.value("history") for one in (trials.right, trials.under(fits[0]))] if fits else []
    if runs and runs[0] is not None and runs[1] is not None:
        evidence |= {"right_run": _listed(runs[0]), "wrong_run": _listed(runs[1])}
    return evidence


def _telling_apart(trials: Trials, verdict: Verdict, suspects: list[Slips]) -> Work[tuple[list[Reason], Advice | None]]:
    """Really run the mistakes that fit under more revealing settings, to see whether they then part."""
    patch = trials.right.revealing()
    if not patch or len(suspects) < (2 if verdict == "mistake" else 1):
        return [], None
    request = trials.run.request
    try:
        params = request.params.model_validate(request.params.model_dump() | patch)
        run = Run(trials.run.lab, request.model_copy(update={"params": params}))
        yield from run.compute()
        again = Trials(run, trials.deadline)
        # Nothing was typed for these settings, so the first values of each quantity are compared.
        sizes = {
            name: min(value.size, MOST_SHOWN) for name in trials.mine if (value := again.right.value(name)) is not None
        }
        again.mine |= {name: Printed(np.zeros(size), np.ones(size)) for name, size in sizes.items()}
        values = yield from again.values([frozenset(), *suspects], sizes)
    except Refusal:
        return [], None

    def differ(a: Slips, b: Slips) -> bool:
        pairs = ((values[a][name], values[b][name]) for name in sizes)
        return any(
            x is None or y is None or not np.allclose(x, y, rtol=1e-4, atol=1e-12, equal_nan=True) for x, y in pairs
        )

    if verdict == "mistake":
        parted = any(differ(suspects[0], other) for other in suspects[1:])
        return [], Advice(
            text="Several mistakes print this. These settings tell them apart.", params=patch
        ) if parted else None
    hidden = trials.reasons(slips for slips in suspects if differ(frozenset(), slips))
    text = "Some mistakes would print the same here. These settings would show them."
    return hidden, Advice(text=text, params=patch) if hidden else None


def _listed(values: Array) -> Values:
    return [value if np.isfinite(value) else None for value in values[:MOST_SHOWN].tolist()]
