"""The proved width of a mixture against the log-likelihood that it may lose."""

from fractions import Fraction
from math import log

from markupsafe import Markup
from matplotlib.ticker import MaxNLocator

from cacsym.report.pictures import BLUE, GREEN, RED
from cacsym.report.pictures.canvas import finished, plot_axes
from cacsym.report.pictures.spectra import ClaimedRange


def draw_losses(
    noun: str, information: Fraction, allowed: Fraction, answer: ClaimedRange
) -> Markup:
    """A plot of the bound exp(I - D) on the width against the loss D, in logarithms."""
    nats = float(information)
    bits, end = nats / log(2), max(1.15 * nats, 0.01)
    axes = plot_axes("loss in nats", f"log₂ of the {noun}", 420)
    axes.fill_between([0, nats], [bits, 0], color=BLUE, alpha=0.15, linewidth=0)
    if allowed <= 4 * max(nats, 1):
        end = max(end, 1.15 * float(allowed))
        axes.axvline(float(allowed), color=RED, linestyle="--", linewidth=1.2, label="allowed loss")
    axes.plot([0, nats, end], [bits, 0, 0], color=BLUE, linewidth=1.8, label="at least")
    top = max(bits, 1, answer.least.log2())
    if allowed <= end:
        axes.plot(float(allowed), answer.least.log2(), "o", color=GREEN, markersize=7)
    axes.text(end, top, f"answer: {answer} ", color=GREEN, fontsize=12, ha="right", va="center")
    axes.set(xlim=(-end / 40, end), ylim=(-top / 30, 1.05 * top))
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    return finished(axes, f"The {noun} against the loss")
