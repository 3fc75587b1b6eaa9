"""`cacsym approximate`."""

import re
from itertools import pairwise
from typing import Annotated, Any

from typer import Argument, Option

from cacsym.cli.guard import Guarded
from cacsym.cli.options import Output, announce, working


class Command(Guarded):
    """Lets an expression begin with a minus sign, which would otherwise be taken for an option."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        marked = [
            f" {word}" if re.match("-[^-oh]", word) and before not in ("-o", "--output") else word
            for before, word in pairwise(["", *args])
        ]
        return super().parse_args(ctx, marked)


def approximate(
    expression: Annotated[
        str, Argument(metavar="EXPRESSION", help='A function of x, y and z: "sin(2*pi*x)".')
    ],
    epsilon: Annotated[
        str, Option("--epsilon", metavar="E", help="The error allowed: 1e-4 or 1/100.")
    ],
    activation: Annotated[
        str, Option("--activation", metavar="NAME", help="logistic, tanh or relu.")
    ] = "logistic",
    budget: Annotated[
        int | None,
        Option("--budget", metavar="STEPS", help="The work allowed; 6000000 if not given."),
    ] = None,
    output: Output = None,
) -> None:
    """Build a one-hidden-layer network with a proved error.

    The bound holds on all of [0,1]^n. Expressions have + - * / ^ (or **), pi, e, abs, sqrt, exp,
    log, sin, cos, tanh, min and max.

    \b
    Example:
      cacsym approximate "sin(2*pi*x)" --epsilon 1e-4 -o sine.json
    """
    from cacsym.feedforward import provers

    steps = provers.DEFAULT_BUDGET if budget is None else budget
    with working("Fitting and proving"):
        certificate = provers.approximate(expression, epsilon, activation=activation, budget=steps)
    announce(certificate, output)
