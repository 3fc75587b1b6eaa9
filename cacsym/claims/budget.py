"""The budget for a dense minor."""

from collections.abc import Callable
from contextlib import suppress

from cacsym.bounds.linear import MAX_MINOR
from cacsym.certificate.sealed import Certificate, CheckerLimitError
from cacsym.errors import LimitError
from cacsym.files.numbers import to_integer

_SMALL_BUDGET = 128


def within_budget(prove: Callable[[int], Certificate], budget: int) -> Certificate:
    """Prove with this budget, or a smaller one if the checker finds the evidence too costly."""
    budget = to_integer(budget, "budget", least=1)
    if budget > MAX_MINOR:
        raise LimitError(f"the limit on the budget is {MAX_MINOR:,}, found {budget:,}; lower it")
    for reduced in (budget, budget // 2):
        if reduced > _SMALL_BUDGET:
            with suppress(CheckerLimitError):
                return prove(reduced)
    return prove(min(budget, _SMALL_BUDGET))
