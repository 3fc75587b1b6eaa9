"""Reading the matrices of a witness."""

from cacsym.check import limits
from cacsym.check.core.fields import Field
from cacsym.check.engine.matrices import Row, StoredMatrix, seeded_matrix

_NAMES = ("id_matrix", "all1_matrix", "copy_first_matrix")


def read_witness(field: Field) -> tuple[StoredMatrix, ...]:
    """Seeded and named matrices are short to write, so their sizes are capped."""
    matrices, entries = [], 0
    for entry in field.items():
        rows, columns = (size.integer(1) for size in entry["shape"].items(2))
        entries += rows * columns if "seed" in entry else rows + columns if "name" in entry else 0
        entry.limit(entries, limits.MAX_WITNESS_ENTRIES, "entries in seeded and named matrices")
        read = _seeded if "seed" in entry else _named if "name" in entry else _sparse
        matrices.append(read(entry, rows, columns))
    return tuple(matrices)


def _seeded(entry: Field, rows: int, columns: int) -> StoredMatrix:
    return seeded_matrix(entry.only("shape", "seed")["seed"].integer(0), rows, columns)


def _named(entry: Field, rows: int, columns: int) -> StoredMatrix:
    name = entry.only("shape", "name")["name"].choice(*_NAMES)
    if name == "id_matrix":
        diagonal = range(min(rows, columns))
        return StoredMatrix(
            (rows, columns), lambda: ([(i, 1)] for i in diagonal), diagonal, name=name
        )
    ones = range(columns if name == "all1_matrix" else 1)
    return StoredMatrix((rows, columns), lambda: [[(j, 1) for j in ones]], [0] * rows, name=name)


def _sparse(entry: Field, rows: int, columns: int) -> StoredMatrix:
    distinct: list[Row] = []
    for row in entry.only("shape", "distinct", "pick")["distinct"].items():
        pairs = (pair.items(2) for pair in row.items())
        distinct.append([(j.integer(0, columns - 1), x.integer(-(2**53))) for j, x in pairs])
        if len(dict(distinct[-1])) < len(distinct[-1]):
            row.reject("a column occurs twice")
    pick = [index.integer(0, len(distinct) - 1) for index in entry["pick"].items()]
    if len(pick) > rows or len(set(pick)) < len(distinct):
        entry["pick"].expected(f"at most {rows} entries, which name every distinct row")
    return StoredMatrix((rows, columns), lambda: distinct, pick)
