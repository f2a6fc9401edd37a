"""Every lab on large tables and at the top of its parameters, each run in a process of its own"""

import io
import multiprocessing
import os
import resource
import tempfile
from contextlib import closing
from pathlib import Path
from time import process_time

import numpy as np
from pydantic import ValidationError

from app.datasets import store
from app.errors import Refusal
from app.labs import all_labs
from app.settings import settings
from tests.running import prepared

LIMIT = 1.5
"""Seconds that a run is allowed here. What matters is how far past that it goes."""
CAP = 4 * 10**9
LABS = [lab for id, lab in all_labs().items() if id in (os.environ.get("LABS") or " ".join(all_labs())).split()]


def stored(m, n):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(m, n)).astype(np.float32)
    np.savez(file := io.BytesIO(), X=X, y=(X[:, 0] * X[:, 1] + X[:, 0] + rng.normal(size=m) > 0).astype(np.uint8))
    with closing(store.Draft(0)) as draft:
        draft.write(file.getvalue())
        draft.publish("table.npz")
    return {"id": draft.id}


def largest_params(lab):
    tops = {}
    for name, schema in lab.params.model_json_schema()["properties"].items():
        forms = schema.get("anyOf", [schema])
        if forms[0].get("type") == "integer" and "maximum" in forms[0] and not schema["x-control"].get("hidden"):
            tops[name] = forms[0]["maximum"]
    return tops


def in_child(lab, request, seconds):
    """The longest stretch of computing without a pause, all of it, and the peak memory; or None if refused."""
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
    settings().max_seconds = seconds
    before, began, longest, last = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, process_time(), 0, b""
    try:
        paused = began
        with np.errstate(all="ignore"):
            for item in prepared(lab, request).stream():
                longest, paused, last = max(longest, process_time() - paused), process_time(), item or last
    except (Refusal, ValidationError):
        return None
    assert b'"reason":"error"' not in last[:60], (lab, request)
    return longest, process_time() - began, (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1000


def apart(function, *arguments):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply_async(function, arguments).get(120)


def worst(what, cases):
    ran = {name: found for name, (lab, request) in cases.items() if (found := apart(in_child, lab, request, LIMIT))}
    slowest, fattest = (max(ran, key=lambda name: ran[name][column]) for column in (0, 2))
    refused = f"{len(cases) - len(ran)} of {len(cases)} refused"
    measured = f"{refused}; {ran[slowest][0]:.1f} s ({slowest}); {ran[fattest][2]:.0f} MB ({fattest})"
    return f"{what}: refusals; longest stretch without a pause; most memory added", measured, "a few seconds; 1,000 MB"


def figures():
    import scipy.optimize  # noqa: F401  As in a warmed worker.

    with tempfile.TemporaryDirectory() as folder:
        settings().data_dir = Path(folder)
        tables = [lab for lab in LABS if lab.data.kind == "table"]
        yield worst(
            "Every whole-number parameter at its top",
            {lab.id: (lab.id, {"params": largest_params(lab)}) for lab in LABS},
        )
        tops = {
            f"{lab.id}, {name}": (lab.id, {"params": {name: top}})
            for lab in LABS
            for name, top in largest_params(lab).items()
        }
        yield worst(
            "Each alone at its top", {name: case for name, case in tops.items() if not name.endswith("iterations")}
        )
        for m, n in [(1_000_000, 2), (1_000_000, 19), (20_000, 999)]:
            data = apart(stored, m, n)
            yield worst(f"Defaults on {m:,} × {n}", {lab.id: (lab.id, {"data": data}) for lab in tables})

        small, large = (apart(stored, m, 5) for m in (100_000, 1_000_000))
        growth = {}
        for lab in tables:
            runs = [apart(in_child, lab.id, {"data": data, "until_step": 5}, 30) for data in (small, large)]
            if all(runs):
                growth[lab.id] = runs[1][1] / runs[0][1], runs[1][2] / runs[0][2]
        steepest = [max(growth, key=lambda id: growth[id][column]) for column in (0, 1)]
        measured = "; ".join(f"{growth[id][column]:.1f}× ({id})" for column, id in enumerate(steepest))
        yield (
            f"From 100,000 to 1,000,000 rows, five steps: the most that time and memory grow in {len(growth)} labs",
            measured,
            "10×",
        )
