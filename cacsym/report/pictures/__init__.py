"""SVG pictures. White reads on each colour, and each colour on light and on dark."""

from typing import TYPE_CHECKING

from markupsafe import Markup

from cacsym.network.partition import COLUMN, ROW
from cacsym.report.writers import render

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BLUE, ORANGE, RED, GREY = "#2f74d0", "#c4590c", "#e23d6b", "#6e7681"
GREEN = "#1f9d5c"
INK = "#767f8b"  #: for text and lines, unless a page hands down its own colour
STATUS_COLOURS = {"checked": "#1f7f4c", "lean": "#0e7490", "afp": "#7352c7", "argued": "#986200"}
PATH_COLOURS = (GREEN, "#8e63e0", "#0e9bb5", "#b58a00")
CHARACTER = 7.4  #: enough width for one at the usual size, in any common font
SIDE_COLOURS = {ROW: BLUE, COLUMN: ORANGE, None: GREY}


class Plot(Markup):
    """A picture that Matplotlib drew, and can write again in another format."""

    axes: "Axes"


def draw(template: str, **values: object) -> Markup:
    """The filled template, which may also name any constant of this module."""
    constants = {name: value for name, value in globals().items() if name.isupper()}
    return render(template, **constants, **values)
