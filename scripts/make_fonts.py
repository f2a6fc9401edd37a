# /// script
# requires-python = ">=3.11"
# dependencies = ["fonttools"]
# ///
"""Cut the fonts that signs are written in down to capitals and digits: `uv run scripts/make_fonts.py`. It needs npm."""

import io
import string
import subprocess
import tarfile
import tempfile
from pathlib import Path

from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont

FONTS = Path(__file__).parent.parent / "app" / "datasets" / "builtin" / "files" / "fonts"
FAMILIES = {
    "training": {
        "archivo": (400, 800),
        "barlow": (400, 700),
        "barlow-condensed": (500,),
        "besley": (600,),
        "crimson-pro": (400, 700),
        "fira-sans": (400, 700),
        "inter": (400, 700),
        "jost": (400, 700),
        "montserrat": (400, 700),
        "noto-sans": (400, 700),
        "noto-serif": (400, 700),
        "nunito": (400, 800),
        "oswald": (500,),
        "rubik": (500,),
    },
    "tuning": {"asap": (600,), "literata": (600,), "manrope": (500,), "work-sans": (600,)},
    "test": {"cabin": (600,), "libre-franklin": (700,), "overpass": (600,), "poppins": (500,), "spectral": (600,)},
}
"""No family is in two sets, so a test font has never been seen in any weight."""


def subset(woff: bytes, to: Path) -> str:
    """Write a font's capitals and digits, and return its copyright notice."""
    font = TTFont(io.BytesIO(woff), recalcTimestamp=False)
    subsetter = Subsetter(Options(hinting=False, layout_features=[], name_IDs=[0, 1, 2, 13, 14]))
    subsetter.populate(text=string.ascii_uppercase + string.digits + " ")
    subsetter.subset(font)
    font.flavor = None
    to.parent.mkdir(parents=True, exist_ok=True)
    font.save(to)
    return font["name"].getDebugName(0)


def fetch(family: str, weights: tuple[int, ...], folder: Path) -> tuple[str, str]:
    """Write a family's fonts, and return its copyright notice and the terms of its licence."""
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(["npm", "pack", "--silent", f"@fontsource/{family}@5"], cwd=scratch, check=True)
        with tarfile.open(next(Path(scratch).glob("*.tgz"))) as package:
            heading, *terms = package.extractfile("package/LICENSE").read().decode().partition("This Font Software")
            for weight in weights:
                woff = package.extractfile(f"package/files/{family}-latin-{weight}-normal.woff").read()
                notice = subset(woff, folder / f"{family}-{weight}.ttf")
    assert "SIL OPEN FONT LICENSE Version 1.1" in terms[1], f"{family} is not under the OFL"
    assert "Reserved Font" not in heading + notice, f"a subset of {family} may not keep its name"
    return notice, "".join(terms)


def main() -> None:
    notices = []
    for use, families in FAMILIES.items():
        for family, weights in families.items():
            notice, terms = fetch(family, weights, FONTS / use)
            notices.append(f"{use}/{family}-*.ttf\n{notice}\n\n")
    (FONTS / "LICENSE.txt").write_text("".join(notices) + terms, encoding="utf-8")


if __name__ == "__main__":
    main()
