"""Each speed, memory and coverage target of the project, measured as a user would meet it."""

from collections.abc import Callable, Iterator

from benchmarks.targets import (
    blocks,
    cp_rank,
    distributions,
    edges,
    errors,
    exact,
    folders,
    theorem,
)
from benchmarks.targets.rows import Row, Setting

__all__ = ["GROUPS", "Row", "Setting"]

#: The tables of docs/performance.md, each with the groups that fill it.
TABLES: dict[str, list[Callable[[Setting], Iterator[Row]]]] = {
    "The paper's models": [theorem.start_up, theorem.capacity, theorem.depths, theorem.polynomial],
    "Other trees, and tensor networks": [
        exact.ranks,
        exact.chains,
        exact.rivals,
        exact.exactness,
        exact.tensor_ranks,
    ],
    "Given weights": [exact.given_weights, blocks.blocks, exact.purity],
    "The CP-rank": [cp_rank.cp_rank],
    "Within an error": [
        errors.within_an_error,
        errors.distances,
        edges.edges,
        edges.large_distance,
    ],
    "Distributions": [distributions.mixtures, distributions.total_variation],
    "Networks with activations": [errors.feed_forward],
    "Sweeps, the AFP and Lean": [folders.sweep, folders.crosscheck, folders.formal],
}
#: By the name that the command line gives it: a group's table, and the group.
GROUPS = {
    group.__name__.replace("_", "-"): (title, group)
    for title, groups in TABLES.items()
    for group in groups
}
