"""The formulas and notes of the spam filter."""

from app.engine.maths import Formula
from app.engine.messages import Note
from app.labs.kit.notes import warning
from app.labs.kit.words import counted, percent
from app.labs.spam.shapes import MOST_ITERATIONS, SpamParams
from app.labs.spam.vectors import Vectors

VECTOR = r"""x_j = 1 \text{ if term } j \text{ is in the mail, else } 0
j = 1, \ldots, \slot{n}"""
SCORE = r"f(x) = \slot{bias} + \sum \theta_j x_j"
HINGE = r"""J = C \sum \max(0, 1 - y f) + \frac{1}{2} \lVert \theta \rVert^2
{} = \slot{cost} \text{ at } C = \slot{C}"""
LOG_LOSS = r"""J = -\frac{1}{m} \sum [y \log h + (1 - y) \log (1 - h)]
{} + \frac{\lambda}{2m} \lVert \theta \rVert^2 = \slot{cost} \text{ at } \lambda = \slot{lambda}"""
ERROR = r"\frac{\text{mails wrong}}{\text{mails}} = \frac{\slot{wrong}}{\slot{mails}} = \slot{validation_error}"


def formulas(svm: bool) -> list[Formula]:
    return [
        Formula("Feature vector", VECTOR),
        Formula("Score: the sum of the words' pulls", SCORE + ("" if svm else "\n" + r"h = 1 / (1 + e^{-f})")),
        Formula("Cost", HINGE if svm else LOG_LOSS, ("update",)),
        Formula("Validation error: the number to watch", ERROR),
    ]


def stopped_short(step: int) -> Note:
    text = f"Training was stopped after {counted(step, 'step')}, before the weights had settled."
    more = min(max(10 * step, 50_000), MOST_ITERATIONS)
    return warning(text, "Run for longer", iterations=more)


def verdicts(errors: dict[str, float], vectors: Vectors, params: SpamParams) -> list[Note]:
    notes = []
    if errors["train"] > 0.03 and len(vectors.vocabulary) == params.vocabulary < 1000:
        text = f"Even {percent(errors['train'])} of the training mails are wrong: the vocabulary is too small to tell."
        notes.append(warning(text, "Use 2,000 terms", vocabulary=2000))
    if "test" in errors and params.report_test:
        notes.append(
            Note(text=f"{percent(errors['test'])} of the test mails are wrong. Expect that on new mail like them.")
        )
    elif "test" in errors:
        text = "Choose features by the validation mails, and keep the test mails for the end."
        notes.append(Note(text=text, fix={"report_test": True}, label="Report the test error"))
    return notes
