"""The code panel: the real source of the running functions, with the lines of each phase."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any


@dataclass(frozen=True)
class Listing:
    function: Callable[..., Any]
    phases: Mapping[str, str] = field(default_factory=dict)
    """For a phase, a piece of text: the lines that hold it are marked. Separate several with ` | `."""

    def described(self) -> dict[str, object]:
        source, markup = _source(self.function)
        marks = {
            phase: [number for number, line in enumerate(source) if any(piece in line for piece in text.split(" | "))]
            for phase, text in self.phases.items()
        }
        return {"name": f"{self.function.__module__}.{self.function.__name__}", "lines": markup, "marks": marks}


@cache
def _source(function: Callable[..., Any]) -> tuple[list[str], list[str]]:
    from pygments import highlight
    from pygments.formatters.html import HtmlFormatter
    from pygments.lexers.python import PythonLexer

    source = inspect.getsource(function)
    return source.splitlines(), highlight(source, PythonLexer(), HtmlFormatter(nowrap=True)).splitlines()
