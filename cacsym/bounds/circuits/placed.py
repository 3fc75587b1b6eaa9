"""The steps that a circuit's arguments start from, and the evidence that they end in."""

from collections.abc import Sequence

from cacsym.bounds.matricization import Matricization
from cacsym.certificate.evidence import Evaluation
from cacsym.certificate.tables import StepTable
from cacsym.engine.placing import place
from cacsym.engine.steps import Step
from cacsym.network import Network


def placed_steps(matricization: Matricization[Network]) -> Step:
    """The circuit as steps that carry each input's side."""
    return place(matricization.network, matricization.rows)


def weighted_steps(matricization: Matricization[Network]) -> Step:
    """As `placed_steps`, with the number of each convolution's matrix if the weights are given."""
    if matricization.network.weights is None:
        return matricization.derived(placed_steps)
    return place(matricization.network, matricization.rows, with_weights=True)


def evaluation(
    root: Step,
    network: Network,
    modulus: int | None,
    centre: Step | None,
    rows: Sequence[int] | None = None,
    columns: Sequence[int] | None = None,
) -> Evaluation:
    """The evidence for evaluating these steps towards the centre, and keeping these lines there."""
    table = StepTable(root, network, centre)
    return Evaluation(
        modulus=modulus,
        centre=None if centre is None else table.number[centre],
        rows=rows,
        columns=columns,
        matrices=table.matrices if network.weights is None else None,
        steps=table.rows,
    )
