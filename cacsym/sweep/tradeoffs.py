"""Width against error: a sweep's results with a row for each model, and a column for each error."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from cacsym.sweep.outcomes import Outcome

#: The kinds of a manifest that bound a width or a rank at an error, each with its exact kind.
_EXACT_KINDS = {
    "approximate-capacity": "capacity",
    "approximate-rank": "rank",
    "approximate-tree-capacity": "tree-capacity",
    "edges": "edges",
    "mixture-capacity": None,
    "mixture-rank": None,
}

#: A column: an error, 0 for the exact claims, or the set's own spelling if no set got that far.
Error = Fraction | str


class Tradeoff(NamedTuple):
    """The sets that ask one question at several errors."""

    measure: str  #: the key that holds the error: epsilon or nats
    quantity: str  #: width or rank, as the claims call it
    rows: Sequence[Mapping[Error, Outcome]]  #: one for each choice of the other keys

    @property
    def errors(self) -> list[Error]:
        """In increasing order."""
        found = {error for row in self.rows for error in row}
        return sorted(found, key=lambda error: (isinstance(error, str), error))

    @property
    def outcomes(self) -> list[Outcome]:
        return [outcome for row in self.rows for outcome in row.values()]


def measure_of(kind: str, options: Mapping[str, Any]) -> str | None:
    """The key of the error at which a set bounds a width or a rank, if it does."""
    keys = ("epsilon", "nats") if kind in _EXACT_KINDS else ()
    return next((key for key in keys if key in options), None)


def tradeoffs(outcomes: Sequence[Outcome]) -> list[Tradeoff]:
    """The sets at an error, grouped by kind, measure and rival. Each group has a verified set.

    An exact set joins the row whose other keys it has.
    """
    questions = defaultdict(list)
    for each in outcomes:
        if measure := measure_of(each.kind, each.options):
            questions[each.kind, measure, each.options.get("against")].append(each)
    by_keys = {(each.kind, frozenset(each.options.items())): each for each in outcomes}
    found = []
    for (kind, measure, _), sets in questions.items():
        errors = {each.options[measure]: each.summary.error for each in sets if each.claim}
        rows: dict[frozenset[tuple[str, Any]], dict[Error, Outcome]] = defaultdict(dict)
        for each in sets:
            spelled = each.options[measure]
            keys = frozenset(each.options.items()) - {(measure, spelled)}
            rows[keys][errors.get(spelled, spelled)] = each
            if exact := by_keys.get((_EXACT_KINDS[kind] or "", keys)):
                rows[keys][Fraction(0)] = exact
        if errors:
            quantity = "rank" if kind.endswith("rank") else "width"
            found.append(Tradeoff(measure, quantity, list(rows.values())))
    return found
