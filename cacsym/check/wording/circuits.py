"""The phrases that all sentences about circuits and tensor networks share."""

from cacsym.check.arithmetic.products import Product
from cacsym.check.values.circuits import Depth, Partition
from cacsym.check.values.facts import AtLeast, AtMost
from cacsym.check.values.tensors import Subject, TensorNetwork
from cacsym.check.wording import Wording
from cacsym.check.wording.layers import layer_name

NOT_BEST = "From this evidence, the lower bound is not known to be the best."


def scope(circuit: Subject) -> str:
    """The claim's field `for`."""
    return "almost-all-weights" if circuit.weights is None else "given-weights"


def quantifier(circuit: Subject) -> str:
    if circuit.weights is None:
        return "For almost all weights"
    return f"For the given weights (SHA-256 {circuit.weights.digest[:32]}...)"


def subject(circuit: Subject) -> str:
    traits = "shared weights" if circuit.shared else "unshared weights"
    if layers := layer_name(circuit):
        traits += f", {layers} layers"
    if isinstance(circuit, TensorNetwork):
        counts = _count(len(circuit.tensors), "tensor"), _count(circuit.inputs, "variable")
        return f"the tensor network ({', '.join(counts)}, {traits})"
    rs = circuit.rs
    name = f" rs = {','.join(map(str, rs))}" if rs else ""
    if rs and len(rs) > 8 and len(set(rs[1:])) == 1:
        name = f" of depth {len(rs) - 2} and width {rs[1]}"
    inputs = _count(circuit.inputs, "input")
    return f"output {circuit.y} of the network{name} ({inputs}, {traits})"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number > 1)}"


def needs(depth: Depth, width: Product, circuit: Subject) -> str:
    if depth.value == 1:
        return f"{depth} needs width at least {width} to compute {subject(circuit)}"
    last = f"r_{depth.value - 1} at least {width} in its last hidden layer"
    return f"{depth} needs width {last} to compute {subject(circuit)}"


def rows(partition: Partition) -> str:
    text = partition.spelling
    if len(text) <= 80:
        return text
    first = text[:60].rpartition(",")[0]
    return f"{first},... ({text.count(',') + 1} variables, in {partition.place})"


def suffices(least: Product, most: Product) -> str:
    enough = f"of width {most} suffices. {NOT_BEST}"
    return "For those weights, an unshared shallow network " + (
        f"needs exactly {most}." if most == least else enough
    )


def rank_wording(circuit: Subject, partition: Partition, bounds: tuple[AtLeast, AtMost]) -> Wording:
    least, most = (fact.bound for fact in bounds)
    exact = least == most
    value = f"exactly {most}" if exact else f"from {least} to {most}"
    sentence = (
        f"{quantifier(circuit)}, the matricization with rows {rows(partition)} of "
        f"{subject(circuit)} has rank {value}."
    )
    claim = {"for": scope(circuit), "rank_at_least": least, "rank_at_most": most}
    return Wording([sentence] if exact else [sentence, NOT_BEST], bounds, claim | {"exact": exact})
