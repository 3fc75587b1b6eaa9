"""Reading the notes on a step."""

from collections.abc import Iterator

from cacsym.check.arithmetic.channels import Indices
from cacsym.check.read.fields import Field
from cacsym.check.values.notes import Basis, Close, Keep, Note, Probes, Span


def read_notes(step: Field, width: int) -> Iterator[Note]:
    """In the order in which they apply. The caller has refused those that do not belong here."""
    if "probes" in step or "seed" in step:
        yield Probes(step, step["probes"].integer(1, width), step["seed"].integer(0))
    if keep := read_keep(step):
        yield keep
    if "close" in step:
        yield Close(step["close"], *(size.integer(1) for size in step["close"].items(2)))
    if "span" in step:
        yield Span(step["span"], _indices(step["span"]))
    if "basis" in step:
        step["basis"].equals(True)
        yield Basis(step["basis"])


def read_keep(field: Field) -> Keep | None:
    rows = _indices(field["rows"]) if "rows" in field else None
    columns = _indices(field["columns"]) if "columns" in field else None
    return Keep(field, rows, columns) if rows or columns else None


def _indices(field: Field) -> Indices:
    kept = tuple(index.integer(0) for index in field.items())
    if not kept or len(set(kept)) < len(kept):
        field.expected("distinct indices, at least one")
    return Indices(kept, field)
