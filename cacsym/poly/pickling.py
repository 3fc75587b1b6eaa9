"""Importing this lets `pickle` and `copy` take FLINT's `fmpq_mpoly`, which has no way of its own.

A polynomial travels as FLINT's text, in variables x0, x1, ... whatever their own names are.
"""

import copyreg
from typing import Any

from flint import fmpq_mpoly, fmpq_mpoly_ctx


def _reduce(p: fmpq_mpoly) -> tuple[Any, Any]:
    names, ordering = p.context().names(), p.context().ordering().value
    numbered = fmpq_mpoly_ctx.get(("x", len(names)), ordering)
    return restore, (str(_renamed(p, numbered)), names, ordering)


def restore(text: str, names: tuple[str, ...], ordering: str) -> fmpq_mpoly:
    """Stored pickles name this function, so it keeps its name, module and arguments."""
    p = fmpq_mpoly(text, fmpq_mpoly_ctx.get(("x", len(names)), ordering))
    return _renamed(p, fmpq_mpoly_ctx.get(names, ordering))


def _renamed(p: fmpq_mpoly, context: fmpq_mpoly_ctx) -> fmpq_mpoly:
    return p.project_to_context(context, mapping={i: i for i in range(context.nvars())})


copyreg.pickle(fmpq_mpoly, _reduce)
