"""Numbers as captions and notes write them."""

from math import floor, log10

from app.datasets.wording import counted as counted

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def number(value: float, digits: int = 4) -> str:
    """1,234 or 0.01234 or 1.234×10⁹."""
    if 1000 <= abs(value) < 1e7:
        return f"{value:,.0f}".replace("-", "−")
    mantissa, _, exponent = f"{value:.{digits}g}".partition("e")
    return mantissa.replace("-", "−") + (f"×10{superscript(int(exponent))}" if exponent else "")


def percent(share: float) -> str:
    return f"{100 * share:.1f}".removesuffix(".0") + "%"


def points(gain: float) -> str:
    """A difference of two accuracies, in percentage points."""
    return f"{round(100 * gain, 1) + 0:+.1f}".replace("-", "−")


def subscript(index: int) -> str:
    return str(index).translate(_SUBSCRIPTS)


def superscript(power: int) -> str:
    return str(power).translate(_SUPERSCRIPTS)


def rounded_down(value: float) -> float:
    """A positive value cut to two digits, as someone would type it."""
    exponent = floor(log10(value)) - 1
    return float(f"{floor(value / 10.0**exponent * (1 + 1e-9))}e{exponent}")
