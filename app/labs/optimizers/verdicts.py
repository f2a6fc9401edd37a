"""Where each runner ended, and what to say about it."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Literal

from algorithms.optimizers import RULES, optimise
from app.engine.messages import Note
from app.labs.kit.notes import warning
from app.labs.kit.words import counted, number, rounded_down
from app.labs.optimizers.params import LABELS, MOST_ITERATIONS
from app.labs.optimizers.race import Runner, Settings, Standing, rule_of
from app.labs.optimizers.terrains import Terrain

Fate = Literal["running", "diverged", "minimum", "local_minimum", "saddle", "maximum", "flat"]
MARKS: dict[Fate, str] = {"running": "", "minimum": "★", "diverged": "✕"}
PLACES: dict[Fate, str] = {
    "minimum": "at the lowest point",
    "local_minimum": "in a local minimum",
    "saddle": "on a saddle",
    "maximum": "on a summit",
    "flat": "short of a minimum",
}


def fate_of(runner: Runner, terrain: Terrain) -> Fate:
    if runner.status != "rests":
        return runner.status
    if runner.cost - terrain.lowest < 1e-4 * terrain.typical:
        return "minimum"
    curvatures = terrain.curvature(runner.state.theta) * terrain.widths.max() ** 2 / terrain.typical
    if (curvatures[0] > 0 and not terrain.rugged) or abs(curvatures).min() < 0.05:
        return "flat"
    return "local_minimum" if curvatures[0] > 0 else "saddle" if curvatures[-1] > 0 else "maximum"


def named(names: Sequence[str]) -> str:
    *others, last = (LABELS[name] for name in names)
    return f"{', '.join(others)} and {last}" if others else last


def winner_of(standing: Standing, terrain: Terrain) -> str | None:
    arrived = {name: one for name, one in standing.runners.items() if fate_of(one, terrain) == "minimum"}
    return min(arrived, key=lambda name: arrived[name].state.t, default=None)


def notes_on(
    standing: Standing, terrain: Terrain, entries: Mapping[str, Settings], safe: Mapping[str, float]
) -> list[Note]:
    """`safe` holds the rates that the lab would choose."""
    fates = {name: fate_of(runner, terrain) for name, runner in standing.runners.items()}
    running = [name for name, fate in fates.items() if fate == "running"]
    restless = [
        name for name in running if name in RULES and _hops(name, entries[name], standing.runners[name], terrain)
    ]
    warnings = []
    if flown := [name for name, fate in fates.items() if fate == "diverged" and name in RULES]:
        warnings.append(
            _slower(f"{named(flown)} flew off: each step overshot by more than the last.", flown, entries, safe)
        )
    if restless:
        text = f"{named(restless)} kept hopping from side to side: the steps stay too long to settle."
        warnings.append(_slower(text, restless, entries, safe))
    if fates.get("newton") in ("saddle", "maximum", "flat", "diverged"):
        warnings.append(_on_newton(fates.pop("newton"), entries["newton"]["downhill"]))
    report = [_on_winner(standing, winner, fates)] if (winner := winner_of(standing, terrain)) else []
    for place, words in PLACES.items():
        if place != "minimum" and (names := [name for name, fate in fates.items() if fate == place]):
            report.append(f"{named(names)} stopped {words}.")
    longer = None
    if slow := [name for name in running if name not in restless]:
        report.append(f"{named(slow)} had not come to rest after {counted(standing.step, 'step')}.")
        longer = {"iterations": min(5 * standing.step, MOST_ITERATIONS)} if standing.step < MOST_ITERATIONS else None
    return [Note(text=" ".join(report), fix=longer, label=longer and "Run for longer")] * bool(report) + warnings


def _hops(name: str, settings: Settings, runner: Runner, terrain: Terrain) -> bool:
    """Whether the next steps would each turn the gradient round, and leave it no smaller."""
    moves = optimise(terrain.surface.objective, runner.state, rule_of(name, settings), settings["alpha"])
    here, across, back = (move.gradient for move in islice(moves, 3))
    return bool(here @ across < 0 and across @ back < 0 and back @ back >= 0.99 * (here @ here))


def _on_winner(standing: Standing, winner: str, fates: Mapping[str, Fate]) -> str:
    runners = standing.runners
    first = " first" * (len(runners) > 1)
    text = f"{LABELS[winner]} came to rest at the lowest point{first}, in {counted(runners[winner].state.t, 'step')}."
    thrifty = min((name for name in fates if fates[name] == "minimum"), key=lambda name: runners[name].evaluations)
    if (fewest := runners[thrifty].evaluations) < runners[winner].evaluations:
        text += f" {LABELS[thrifty]} needed fewer evaluations: {fewest:,} against {runners[winner].evaluations:,}."
    return text


def _slower(text: str, names: Sequence[str], entries: Mapping[str, Settings], safe: Mapping[str, float]) -> Note:
    fix = {f"{name}_alpha": rounded_down(min(entries[name]["alpha"] / 3, safe[name]) + 1e-300) for name in names}
    label = f"Use α = {number(min(fix.values()))}" if len(fix) == 1 else "Lower their α"
    return Note(text=text, level="warning", fix=fix, label=label)


def _on_newton(fate: Fate, downhill: bool) -> Note:
    ending = "flew off" if fate == "diverged" else f"stopped {PLACES[fate]}"
    if downhill:
        return warning(f"Newton {ending}: where J hardly curves, it jumps much too far.")
    text = f"Newton {ending}: it heads for any place where the slope is 0, uphill too."
    return warning(text, "Only go downhill", newton_downhill=True)
