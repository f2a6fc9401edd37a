"""What a run returns, and what it means."""

from collections.abc import Iterator
from math import sqrt

from algorithms.arrays import Matrix
from app.engine.messages import Note
from app.labs.data_synthesis.examples import Layout, inputs
from app.labs.data_synthesis.params import ARMS, Arm, ModelName, SynthesisParams
from app.labs.kit.networks import NetworkModel
from app.labs.kit.words import percent, points
from app.schema import Shape

UNDERFITS = 0.9
"""A training accuracy below this, on the real examples alone, is taken for high bias."""


class Score(Shape):
    examples: int
    updates: int
    accuracy: float
    """On up to 1,000 of the examples that it was trained on."""
    test_accuracy: float


class SynthesisResult(Shape):
    baseline: Score
    """On the real examples alone."""
    arms: dict[Arm, list[Score]]
    """For each way of adding examples, each larger set."""
    gains: dict[Arm, float]
    """The held-out accuracy of each arm's largest set, less the baseline's."""
    test_accuracy: float
    """Of `model`, which is the first arm's, from its largest set."""
    tested: int
    """How many held-out examples each accuracy is measured on."""


class PictureModel(NetworkModel):
    """Predicts each class's chance, from a row of pixels."""

    layout: Layout
    kind: ModelName

    def inputs(self, X: Matrix) -> Matrix:
        if min(self.layout.height, self.layout.width) < 4 or self.layout.height * self.layout.width != X.shape[1]:
            raise ValueError("the layout needs a pixel for each column, and at least 4 each way")
        return inputs(self.layout.images(X), self.kind)


def advice(result: SynthesisResult, params: SynthesisParams) -> Iterator[Note]:
    baseline, usual = result.baseline, SynthesisParams()
    chance = 2 * sqrt(baseline.test_accuracy * (1 - baseline.test_accuracy) / result.tested)
    if not params.equal_updates:
        text = "The larger sets also got more updates, so even exact copies seem to help. The comparison is not fair."
        yield Note(text=text, level="warning", fix={"equal_updates": True}, label="Give all the same")
    elif baseline.accuracy < UNDERFITS:
        text = (
            f"The model gets only {percent(baseline.accuracy)} of its own training examples right. "
            "With bias that high, more examples cannot help much."
        )
        fix = {"model": "network"} if params.model != "network" else {"updates": min(4 * params.updates, 20_000)}
        yield Note(text=text, level="warning", fix=fix, label="Use the network" if "model" in fix else "Train longer")
    elif result.gains.get("distortion", 0) < -chance:
        gentle = usual.model_dump(include={"shift", "rotation", "warp"})
        strong = any(getattr(params, name) > value for name, value in gentle.items())
        text = "Distortion made it worse: it teaches variations that the held-out examples do not have."
        yield Note(text=text, level="warning", fix=gentle if strong else None, label="Distort gently")
    if result.gains.get("fonts", 0) < -chance:
        yield Note(
            text="Fonts made it worse: they look unlike the held-out examples, and they crowd out the real ones."
        )
    if baseline.examples < params.real or ("real" in params.arms and "real" not in result.gains):
        yield Note(text=f"The data has only {baseline.examples:,} rows to train on, and all are used from the start.")
    gained = ", ".join(f"{ARMS[arm].lower()} {points(gain)}" for arm, gain in result.gains.items())
    verdict = f"Points gained: {gained}. " if len(result.gains) > 1 else ""
    yield Note(text=f"{verdict}On {result.tested:,} held-out examples, under {100 * chance:.1f} points may be chance.")
