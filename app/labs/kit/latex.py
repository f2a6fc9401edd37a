"""Pieces of LaTeX that the formulas of several labs share."""

LOG_LOSS = r"-\frac{1}{m} \sum [y \log h + (1 - y) \log (1 - h)]"
SQUARED_ERROR = r"\frac{1}{2m} \sum (h - y)^2"


def vector(slot: str, size: int, most: int = 2) -> str:
    """This step's first few entries, in brackets."""
    entries = [rf"\slot{{{slot}.{j}}}" for j in range(min(size, most))] + [r"\ldots"] * (size > most)
    return "(" + r", \, ".join(entries) + ")"


def shrinkage(lam: float) -> str:
    """What the penalty adds to ∂J/∂θⱼ, if there is one."""
    return r" + \frac{\lambda}{m} \theta_j" if lam else ""
