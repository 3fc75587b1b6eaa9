"""What a rule is asked about, and reading its evidence through the table."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Generic, NamedTuple, TypeVar, cast

from cacsym.check.core.facts import Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.products import Product
from cacsym.check.core.refusals import Place
from cacsym.check.core.table import Role, Rule, load_rule
from cacsym.check.network.circuits import Circuit
from cacsym.check.network.partitions import Partition, Side, read_partition
from cacsym.check.network.tensors import Subject, TensorNetwork

_Network = TypeVar("_Network", bound=Subject)
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Matricization(Generic[_Network]):
    """A network's tensor as a matrix, whose rows are the values of the partition's variables."""

    network: _Network
    partition: Partition
    valid: Fact  #: that the network's shapes fit together

    def sides(self) -> list[Side]:
        """The side of each variable. A circuit's partition counts its inputs from the left."""
        inputs = range(self.network.inputs)
        order = self.network.variables if isinstance(self.network, Circuit) else None
        places = sorted(inputs, key=(order or inputs).__getitem__)
        return ["row" if self.partition.pattern(i, 1) == "row" else "column" for i in places]


def read_matricization(network: _Network, rows: Field) -> Matricization[_Network]:
    variables = network.variables if isinstance(network, Circuit) else None
    return Matricization(network, read_partition(rows, network.inputs, variables), network.valid)


class Claimed(NamedTuple):
    """A bound that the claim states. A rule confirms it, whether or not a better one holds."""

    value: Product
    place: Place

    @classmethod
    def read(cls, number: Field) -> Claimed:
        return cls(number.bound(), number)

    def small(self) -> int:
        """The number, or 2^32 if it is larger. No file has that many singular values."""
        result = 1
        for base, power in self.value.powers.items():
            result = min(result * min(base, 2**32) ** min(power, 32), 2**32)
        return result


@dataclass(frozen=True)
class Within(Matricization[TensorNetwork]):
    """The matrices within a relative error of a matricization at given weights."""

    epsilon: Fraction
    least: Claimed  #: the rank that they are all said to reach
    _results: dict[str, Any] = field(default_factory=dict)

    def once(self, name: str, compute: Callable[[], _Result]) -> _Result:
        """`compute()`, which the rules from below and from above share under this name."""
        if name not in self._results:
            self._results[name] = compute()
        return cast(_Result, self._results[name])


class Argument(NamedTuple):
    """A rule of the table, with the evidence that its reader has accepted."""

    rule: Rule[Any]
    evidence: Any
    allowance: int

    def derive(self, about: Matricization[Any], *premises: Fact) -> Any:
        return self.rule.derive(self.evidence, about, *premises)


def read_argument(
    role: Role, evidence: Field, about: Matricization[Any], name: str | None = None
) -> Argument:
    """The rule is the one with this name, or else the one that the evidence names."""
    rule = load_rule(role, about.network.form, Field(name) if name else evidence["rule"])
    read = rule.read(evidence, about)
    return Argument(rule, read, rule.allowance(read, about) if rule.allowance else 0)


def read_bounds(
    evidence: Field, about: Matricization[Any], *others: str, **roles: Role
) -> tuple[list[Argument], int]:
    """The argument in each field that has a role, and the work that they may do together.

    `evidence` may have no fields but those, the weights, those that the rules read, and `others`.
    """
    arguments = [read_argument(role, evidence[key], about) for key, role in roles.items()]
    shared = (key for argument in arguments for key in argument.rule.fields)
    evidence.only("weights", *roles, *shared, *others)
    return arguments, sum(argument.allowance for argument in arguments)


def read_name(evidence: Field, about: object) -> Place:
    """The reader of a rule whose evidence is its name alone."""
    return evidence.only("rule")["rule"]
