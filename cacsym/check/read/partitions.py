"""Reading a partition: which variables index the rows of a matricization."""

from bisect import bisect_left
from functools import partial
from itertools import pairwise

from cacsym.check.read.fields import Field
from cacsym.check.values.circuits import Partition
from cacsym.check.values.tensors import Subject, TensorNetwork

_VARIABLE = "(?:0|[1-9][0-9]{0,39})"


def read_partition(field: Field, circuit: Subject) -> Partition:
    """The inputs of a tensor network are its variables, in order."""
    in_order = _of_variables(field, circuit.inputs)
    if isinstance(circuit, TensorNetwork) or circuit.variables is None:
        return in_order
    rows = [i for i, v in enumerate(circuit.variables) if in_order.pattern(v, 1) == "row"]
    return in_order._replace(rows_before=partial(bisect_left, rows), period=circuit.inputs)


def _of_variables(field: Field, variables: int) -> Partition:
    """The partition of inputs that read the variables in order."""
    text = field.text(
        f"even|first-half|blocks:[1-9][0-9]{{0,39}}|{_VARIABLE}(?:,{_VARIABLE})*+",
        "even, first-half, blocks:K or a list of variables",
    )
    if text == "first-half":
        return Partition(text, field, partial(min, variables // 2), variables)
    if text == "even" or text.startswith("blocks:"):
        k = 1 if text == "even" else int(text.removeprefix("blocks:"))
        return Partition(text, field, lambda n: n // (2 * k) * k + min(k, n % (2 * k)), 2 * k)
    rows = [int(variable) for variable in text.split(",")]
    if any(a >= b for a, b in pairwise([*rows, variables])):
        field.expected(f"increasing variables below {variables}")
    return Partition(text, field, partial(bisect_left, rows), variables)
