"""`cacsym approximate`."""

import re
from itertools import pairwise
from typing import Annotated, Any

from typer import Argument, Option

from cacsym.cli.guard import Guarded
from cacsym.cli.options import Output, Y, announce
from cacsym.cli.progress import doing, working


class Command(Guarded):
    """Lets an expression begin with a minus sign, which would otherwise be taken for an option."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        marked = [
            f" {word}"
            if re.match("-[^-oh]", word) and before not in ("-o", "--output", "--network")
            else word
            for before, word in pairwise(["", *args])
        ]
        return super().parse_args(ctx, marked)


def approximate(
    expression: Annotated[
        str, Argument(metavar="EXPRESSION", help='A function of x, y and z: "sin(2*pi*x)".')
    ],
    epsilon: Annotated[
        str | None, Option(metavar="E", help="The error allowed: 1e-4 or 1/100.")
    ] = None,
    network: Annotated[
        str | None, Option(metavar="FILE", help="Your own network, in JSON or ONNX.")
    ] = None,
    y: Y = 0,
    box: Annotated[
        str | None, Option(metavar="LOW:HIGH,...", help="One range, or one for each variable.")
    ] = None,
    norm: Annotated[str, Option(metavar="NAME", help="sup, L1, L2 or C1.")] = "sup",
    activation: Annotated[
        str | None,
        Option(metavar="NAME", help="To fit with: logistic (the default), tanh or relu."),
    ] = None,
    budget: Annotated[
        int | None,
        Option("--budget", metavar="STEPS", help="The work allowed; 6000000 if not given."),
    ] = None,
    output: Output = None,
) -> None:
    """Prove how close a network is to a function.

    With --network, this encloses the error of yours to within 1%. Without it, it builds a network
    with one hidden layer that is within --epsilon. The box is [0,1]^n if none is given.
    Expressions have + - * / ^ (or **), pi, e, abs, sqrt, exp, log, sin, cos, tanh, step, min and
    max.

    \b
    Example:
      cacsym approximate "sin(2*pi*x)" --epsilon 1e-4 -o sine.json
      cacsym approximate "sin(2*pi*x)" --network sine.json --box=-0.1:1.1
    """
    from cacsym.feedforward import provers

    steps = provers.DEFAULT_BUDGET if budget is None else budget
    with working("Reading"):
        plan = provers.plan_approximation(
            expression, epsilon, activation, steps, network, y, box, norm
        )
        doing("Fitting and proving" if network is None else "Bounding the error")
        certificate = plan.prove()
    announce(certificate, output)
