"""Sets the style that all figures share, and saves them as PNG files or inline SVG."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib
from matplotlib.figure import Figure

PAPER = "#ffffff"
INK = "#1c2330"
MUTED = "#5d6877"
FAINT = "#b4bcc8"
GRID = "#e6e9ee"
# Blue and orange are distinct in every common kind of colour blindness. Shapes differ too.
BLUE = "#1f66b8"
ORANGE = "#c25a00"

_PAGE_COLOURS = {
    PAPER: "paper",
    INK: "ink",
    MUTED: "muted",
    FAINT: "faint",
    GRID: "line",
    BLUE: "blue",
    ORANGE: "orange",
}


@contextmanager
def figure_style() -> Iterator[None]:
    """Applies the style, ignoring the user's matplotlibrc. Make and save figures inside this."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        matplotlib.rcdefaults()
        matplotlib.rc("font", size=9)
        matplotlib.rc("text", color=INK, parse_math=False, hinting="none")
        matplotlib.rc("figure", facecolor=PAPER)
        matplotlib.rc("axes", facecolor=PAPER, edgecolor=FAINT, labelcolor=MUTED, axisbelow=True)
        matplotlib.rc("axes", grid=True, titlesize=10, titleweight="bold", titlelocation="left")
        matplotlib.rc("axes", titley=1.0)  # A fixed position avoids measuring every tick label.
        matplotlib.rc("axes.spines", top=False, right=False)
        matplotlib.rc("grid", color=GRID, linewidth=0.8)
        matplotlib.rc("xtick", color=FAINT, labelcolor=MUTED, labelsize=8.5)
        matplotlib.rc("ytick", color=FAINT, labelcolor=MUTED, labelsize=8.5)
        matplotlib.rc("xtick.major", size=0, pad=4)
        matplotlib.rc("ytick.major", size=0, pad=4)
        matplotlib.rc("legend", frameon=False, fontsize=8.5)
        matplotlib.rc("svg", fonttype="none", hashsalt="fpmatrix")
        yield


def png(figure: Figure) -> bytes:
    out = io.BytesIO()
    figure.savefig(out, format="png", dpi=150, metadata={"Software": None})
    return out.getvalue()


def page_svg(figure: Figure) -> str:
    """Returns an <svg> element that takes its colours from the page, and so follows its theme."""
    out = io.StringIO()
    figure.savefig(out, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    text = out.getvalue()
    text = re.sub(r'<g id="\w+"', "<g", text[text.index("<svg") :])
    text = re.sub(r' xmlns(:xlink)?="[^"]*"', "", text, count=2)
    for colour, name in _PAGE_COLOURS.items():
        text = text.replace(f": {colour}", f": var(--{name})")
    return re.sub(r"\s*\n\s*", " ", text)
