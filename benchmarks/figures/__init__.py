"""The tables of docs/performance.md, each under the name of its markers there."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from benchmarks.figures import beside, seeded, trained, various
from benchmarks.figures.bench import Bench, Row


class Table(NamedTuple):
    header: Row
    measure: Callable[[Bench], Iterator[Row]]


_PROOFS = "Proved", "Prove", "Verify", "MB"

#: The last speaks of the certificates that the others have made.
TABLES = {
    "headlines": Table(("Trained model", *_PROOFS), trained.headlines),
    "trained": Table(("Job", *_PROOFS), trained.others),
    "zoo": Table(("PSDD", "Rank") * 2, trained.zoo),
    "peers": Table(("Job", "cacsym", "Its peer"), beside.peers),
    "architectures": Table(("Job", *_PROOFS), seeded.architectures),
    "weights": Table(("Job", *_PROOFS), seeded.given_weights),
    "surveys": Table(("Seeded cases", "Exact"), seeded.surveys),
    "various": Table(("Job", "Measured"), various.various),
}
