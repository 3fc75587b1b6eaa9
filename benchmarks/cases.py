"""The paper's deep models, described without cacsym so that its rivals do not lean on it."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple


class Case(NamedTuple):
    rs: tuple[int, ...]
    shared: bool

    @classmethod
    def parse(cls, name: str) -> "Case":
        """From `2,3,2,2`, `2,3,2,2 shared` or `2^16 inputs, width 100`."""
        words = name.split()
        if "width" in words:
            depth = int(words[0].removeprefix("2^"))
            return cls((1, *[int(words[-1])] * (depth + 1)), False)
        return cls(tuple(map(int, words[0].split(","))), "shared" in words)


def count_weights(rs: Sequence[int], shared: bool) -> int:
    return sum(rs[k] * rs[k + 1] * (1 if shared else 2**k) for k in range(len(rs) - 1))


def witness_weights(rs: Sequence[int]) -> list[int]:
    """The paper's witness: the identity, then all ones, then ones in the first column."""
    rules: list[Callable[[int, int], bool]] = [lambda i, j: i == j, lambda i, j: True]

    def weights(level: int) -> Iterator[int]:
        layer = len(rs) - 2 - level
        rule = rules[layer] if layer < 2 else lambda i, j: j == 0
        yield from (int(rule(i, j)) for i in range(rs[level]) for j in range(rs[level + 1]))
        if layer > 0:
            yield from 2 * list(weights(level + 1))

    return list(weights(0))
