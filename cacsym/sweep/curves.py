"""A sweep's results as a plot: each model's bounds against the error."""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from cacsym.atomic import write_atomically
from cacsym.errors import InputError
from cacsym.extensions import PICTURES, format_for
from cacsym.sweep.keys import spell
from cacsym.sweep.labels import model_columns
from cacsym.sweep.outcomes import Outcome
from cacsym.sweep.tradeoffs import tradeoffs

_AXES = {"epsilon": "relative Frobenius error", "nats": "loss in nats"}
_IN_NATS = {"width": "mixture components", "rank": "nonnegative rank"}


def save_curves(outcomes: Sequence[Outcome], path: str) -> None:
    """Plot each model's bounds against the error, with a panel for each sort of claim."""
    from cacsym.report.pictures.canvas import picture_file
    from cacsym.report.pictures.tradeoffs import Panel, draw_tradeoffs

    panels = []
    for each in tradeoffs(outcomes):
        is_relative, (labels, _) = each.measure == "epsilon", model_columns(each)
        names = [
            [cell if at == 0 else f"{title.lower()} {cell}" for cell in cells]
            for at, (title, cells) in enumerate(labels)
        ]
        models = []
        for row, *words in zip(each.rows, *names, strict=True):
            points = {
                error: outcome.bounds(each.quantity)
                for error, outcome in row.items()
                if outcome.claim and isinstance(error, Fraction) and (error or not is_relative)
            }
            if points:
                models.append(("; ".join(words).replace("`", ""), points))
        up = each.quantity if is_relative else _IN_NATS[each.quantity]
        if rival := each.outcomes[0].options.get("against"):
            up += f" against {Path(spell(rival)).name}"
        if models:
            panels.append(Panel(_AXES[each.measure], up, is_relative, models))
    if not panels:
        raise InputError(f"cannot write {path}: no set at an error has a verified result")
    write_atomically(path, picture_file(draw_tradeoffs(panels), format_for(path, PICTURES)))
