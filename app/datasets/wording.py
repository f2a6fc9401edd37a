"""Small pieces of the sentences that users read."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shortened(text: str, length: int = 40) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def listed(things: Sequence[object], most: int = 8) -> str:
    return ", ".join(shortened(str(thing)) for thing in things[:most]) + ", …" * (len(things) > most)


def written(number: float) -> str:
    """The shortest text that reads back as this number, with no point if it is whole."""
    return repr(number).removesuffix(".0")
