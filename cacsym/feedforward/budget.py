"""The steps that `approximate` may take. They are counted, never timed."""

from dataclasses import dataclass

from cacsym.feedforward.expression import Expression

_FLOAT_OPERATIONS_A_STEP = 10_000


@dataclass
class Budget:
    left: int

    def spend_on_box(self, expression: Expression, units: int = 0) -> None:
        """At the rate that the checker charges."""
        rates = (40 if operation.name == "power" else 10 for operation in expression.operations)
        self.left -= 40 + units + sum(rates)

    def spend_on_floats(self, operations: int) -> None:
        self.left -= 1 + operations // _FLOAT_OPERATIONS_A_STEP

    @property
    def spent(self) -> bool:
        return self.left <= 0
