"""Where an evaluation keeps its values. This saves memory and work, and changes no value."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from cacsym.check.arguments.evaluation.channels import Channels
from cacsym.check.core import meter
from cacsym.check.engine.linear import SparseMatrix

_MAX_REMEMBERED = 2**19


class StepValue(NamedTuple):
    """What a step gives: its channels, and the factor that it closed, with that factor's rank."""

    channels: Channels
    factor: SparseMatrix | None = None
    factor_rank: int = 1


class Store:
    """Holds each step's channels until their last reader has taken them.

    A chain does the same sum at every link, so small values are also remembered for good.
    """

    def __init__(self, readings: Iterable[Hashable]) -> None:
        """`readings` names each step once for each time that its channels will be taken."""
        self._readers = Counter(readings)
        self._waiting: dict[Hashable, Channels] = {}
        self._remembered: dict[Hashable, StepValue] = {}
        self._by_content: dict[Hashable, Channels] = {}
        self._room_used = 0

    def __getitem__(self, step: Hashable) -> Channels:
        return self._waiting[step]

    def put(self, step: Hashable, channels: Channels) -> None:
        meter.hold(channels.room)
        self._waiting[step] = channels

    def done_with(self, *steps: Hashable) -> None:
        for step in steps:
            self._readers[step] -= 1
            if self._readers[step] == 0:
                meter.release(self._waiting.pop(step).room)

    def once(
        self, operation: Hashable, below: list[Channels], compute: Callable[[], StepValue]
    ) -> StepValue:
        """`compute()`, unless the same operation has been applied to the same channels before."""
        key = (operation, *below)
        if key in self._remembered:
            return self._remembered[key]
        value = compute()
        new = value.channels
        meter.hold(len(value.factor or ()))
        room = sum(channels.room for channels in (new, *below)) + sum(map(len, new.matrices))
        if self._room_used + room <= _MAX_REMEMBERED:
            self._room_used += room
            content = (new.rows, new.columns, *(frozenset(m.items()) for m in new.matrices))
            value = value._replace(channels=self._by_content.setdefault(content, new))
            self._remembered[key] = value
        return value
