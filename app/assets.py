"""Where the templates, the static files and plotly.js are."""

from functools import cache
from hashlib import blake2b
from importlib.util import find_spec
from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel has the two folders inside the package; a checkout has them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "static").is_dir() else _PACKAGE.parent
STATIC = _ROOT / "static"
TEMPLATES = _ROOT / "templates"


def plotly_js() -> Path:
    """Found without importing plotly, which would slow the start."""
    spec = find_spec("plotly")
    assert spec is not None
    return Path(str(spec.origin)).parent / "package_data" / "plotly.min.js"


@cache
def edition() -> str:
    """Part of every static file's address, which changes with their content, so browsers may keep them for good."""
    digest = blake2b(str(plotly_js().stat().st_size).encode(), digest_size=5)
    for path in sorted(STATIC.rglob("*")):
        if path.is_file():
            digest.update(path.read_bytes())
    return digest.hexdigest()
