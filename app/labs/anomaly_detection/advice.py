"""The notes at the end of an anomaly detector's run."""

import re
from collections.abc import Iterator

import numpy as np

from algorithms.anomaly import every_gap, select_threshold
from algorithms.pca import covariance
from algorithms.transforms import best_powers
from app.datasets.wording import listed
from app.engine.messages import Note
from app.labs.anomaly_detection.detector import USUAL_SHARE, Detector
from app.labs.anomaly_detection.rival import Rival
from app.labs.kit.notes import warning
from app.labs.kit.words import counted, number, percent

AUTOMATIC = {"epsilon": None, "log10_epsilon": None, "share": None}
MOST_COMPARED = 200
"""Correlations are looked for among at most this many features."""
FEW_ANOMALIES = 10
LABEL_NAME = re.compile(r"(?i)label|class|anomal|outlier|fraud|fault|target|^y$")


def advice(detector: Detector) -> list[Note]:
    return [*_on_labels(detector), *_on_flatness(detector), *_on_threshold(detector), *_on_shape(detector)]


def _on_labels(detector: Detector) -> Iterator[Note]:
    for name, values in zip(detector.data.columns, detector.some.T, strict=True):
        if detector.data.target is None and LABEL_NAME.search(name) and len(np.unique(values)) <= 2:
            text = f"“{name}” looks like a label, but is used as a feature. Make it the target under Columns."
            yield warning(text)
            return


def _on_flatness(detector: Detector) -> Iterator[Note]:
    X, m, n = detector.data.train.X, detector.m, detector.n
    constant = np.flatnonzero(np.ptp(X, axis=0) == 0) if detector.gaussian.flat else np.empty(0, int)
    if len(constant):
        names = listed([detector.data.columns[j] for j in constant], 4)
        text = f"Constant in the training rows: {names}. Each is given a tiny variance, so any change in it is flagged."
        yield warning(text)
    if detector.params.covariance == "diagonal":
        return
    fix = {"covariance": "diagonal"}
    if detector.gaussian.flat > len(constant):
        cause = f"{counted(m, 'row')} cannot span {n:,} features" if m <= n else "some features follow from others"
        text = (
            f"Σ has no inverse, because {cause}. The missing directions are given a tiny variance, so any step along "
            "them is flagged."
        )
        yield Note(text=text, level="warning", fix=fix, label="Treat features as independent")
    elif m < 10 * n:
        text = f"A full covariance of {counted(n, 'feature')} wants about {10 * n:,} rows, and there are {m:,}."
        yield Note(text=text, level="warning", fix=fix, label="Treat features as independent")


def _on_threshold(detector: Detector) -> Iterator[Note]:
    params, search = detector.params, detector.search
    if params.supervised and not Rival.possible(detector):
        text = "A classifier needs labelled anomalies to learn from, and labelled test rows."
        yield Note(text=text, fix={"supervised": False}, label="Switch it off")
    if detector.by_user and search is None and params.epsilon is None and params.log10_epsilon is None:
        return
    if detector.by_user:
        best = f" The best validation F₁ is {number(search.counts.f1.max(), 3)}." if search else ""
        yield Note(text=f"You have set ε.{best}", fix=AUTOMATIC, label="Search for ε" if search else "Clear it")
    elif search is None:
        text = (
            f"There are no validation anomalies to choose ε by, so it flags {percent(USUAL_SHARE)} of the training "
            "rows. Set ε or the share yourself."
        )
        yield Note(text=text)
    else:
        y, log_p = detector.labels["validation"], detector.log_p["validation"]
        best_f1 = select_threshold(y, log_p, every_gap(log_p)).counts.f1.max() if params.search == "grid" else 0
        if best_f1 > search.counts.f1.max():
            text = f"The equal steps stride over a better ε, whose F₁ is {number(best_f1, 3)}."
            yield warning(text, "Try every threshold", search="exact")
        if y.sum() < FEW_ANOMALIES:
            yield Note(text=f"ε rests on few validation anomalies ({y.sum()}), so its scores are rough.")


def _on_shape(detector: Detector) -> Iterator[Note]:
    params, names, some = detector.params, detector.data.columns, detector.some
    if len(some) < 30:
        return
    if params.transform == "none" and params.powers is None and len(skewed := np.flatnonzero(best_powers(some) != 1)):
        text = f"Lopsided, so a Gaussian fits badly: {listed([names[j] for j in skewed], 4)}."
        yield Note(text=text, fix={"transform": "auto"}, label="Transform the features")
    if params.covariance == "diagonal" and 1 < detector.n <= min(MOST_COMPARED, detector.m / 10):
        correlation = np.triu(covariance(detector.gaussian.standardised(detector.transform.apply(some))), 1)
        a, b = divmod(int(np.abs(correlation).argmax()), detector.n)
        if abs(correlation[a, b]) > 0.6:
            text = (
                f"“{names[a]}” and “{names[b]}” vary together (correlation {number(correlation[a, b], 2)}), which "
                "independent Gaussians cannot see."
            )
            yield Note(text=text, fix={"covariance": "full"}, label="Use the full covariance")
