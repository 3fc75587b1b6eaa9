"""Reading given weights: each matrix as integers over one denominator, or as exponentials."""

import hashlib
from itertools import islice
from typing import NamedTuple, Self

from cacsym.check import limits
from cacsym.check.core.fields import Field
from cacsym.check.core.refusals import Place
from cacsym.check.engine.matrices import StoredMatrix
from cacsym.check.network.exponentials import FORMS, Exponential, common_denominator
from cacsym.check.network.spellings import read_decimal_row, read_spelled

#: Past this many entries in all, the digest takes only the nonzeros.
DIGEST_IN_FULL = 2**26


class Weights(NamedTuple):
    """Given matrices, each scaled to integers. That changes no rank and no sign."""

    matrices: tuple[StoredMatrix, ...]
    digest: str
    denominators: tuple[int, ...]  #: a true weight is its matrix's entry over this
    place: Place
    exponentials: tuple[Exponential, ...] = ()  #: if there are any, `matrices` refuse to be read
    is_rounded: bool = False  #: the file has exponentials, and `matrices` are near them

    def modulo(self, prime: int | None) -> Self:
        """Matrices for a rule that computes only modulo this prime, if it has one."""
        if prime is None or not self.exponentials:
            return self
        if prime == 2:
            self.place.reject("exponentials need an odd modulus")
        common = common_denominator(self.exponentials)
        return self._replace(matrices=tuple(x.modulo(prime, common) for x in self.exponentials))

    def rounded(self) -> Self:
        """Rational matrices, for a kind whose sentence says that exponentials were rounded."""
        if not self.exponentials:
            return self
        matrices, denominators = zip(*(each.rounded() for each in self.exponentials), strict=True)
        return self._replace(
            matrices=matrices, denominators=denominators, exponentials=(), is_rounded=True
        )


def count_given(weights: Weights | None) -> int:
    """How many numbers the file holds for any given weights. Its allowance depends on that."""
    return sum(matrix.stored for matrix in weights.matrices) if weights else 0


class Draft(Field):
    """A prover's document that is only to be measured. Hashing its weights would waste time."""


def read_given(certificate: Field, exponentials: bool = False) -> Weights | None:
    """The given weights, which must have the digest in the parameters, or None if there are none.

    They may be exponential weights only if `exponentials` is set.
    """
    parameters, evidence = certificate["parameters"], certificate["evidence"]
    if "weights_sha256" not in parameters:
        if "weights" in evidence:
            parameters.reject('the evidence has weights, but the field "weights_sha256" is missing')
        return None
    field = evidence["weights"]
    if exponentials and any(form in entry for entry in islice(field.items(), 1) for form in FORMS):
        weights = _read_exponentials(field)
    elif isinstance(certificate, Draft):
        matrices, _, denominators = zip(*read_spelled(field), strict=True)
        return Weights(matrices, "", denominators, field)
    else:
        weights = read_weights(field, always_in_full=certificate["version"].data in (1, 2))
    parameters["weights_sha256"].equals(weights.digest)
    return weights


def read_weights(field: Field, always_in_full: bool = False) -> Weights:
    """Rational matrices and their digest, which does not depend on how the file spells them.

    Before version 3, the digest takes the rows `always_in_full`.
    """
    given = read_spelled(field)
    in_full = always_in_full or sum(each.matrix.entries for each in given) <= DIGEST_IN_FULL
    digest, characters = hashlib.sha256(), 0
    for entry, spelled in zip(field.items(), given, strict=True):
        digest.update(f"/{spelled.denominator}\n".encode())
        for line in spelled.lines_in_full() if in_full else spelled.lines_of_nonzeros():
            characters += len(line)
            entry.limit(characters, limits.MAX_WEIGHT_CHARACTERS, "characters of weights")
            digest.update(f"{line}\n".encode())
    denominators = tuple(each.denominator for each in given)
    return Weights(tuple(each.matrix for each in given), digest.hexdigest(), denominators, field)


def _read_exponentials(field: Field) -> Weights:
    """Exponential weights and their digest.

    Each array's line in the digest opens with its form, so no rational matrix has that line.
    """
    digest, found, rows = hashlib.sha256(), [], 0
    for entry in field.items():
        if (form := next((form for form in FORMS if form in entry), None)) is None:
            entry.reject("the first array is an exponential, so all must be")
        denominator = entry.only("denominator", form)["denominator"].natural(1)
        text = read_decimal_row(entry[form])
        if form == "logistic":
            entry.limit(text.count(" "), limits.MAX_PARENTS, "parents")
        elif " " in text:
            entry[form].expected("one integer")
        digest.update(f"/{denominator}\n{form} {text}\n".encode())
        found.append(Exponential(form, tuple(map(int, text.split())), denominator, entry))
        entry.limit(rows := rows + found[-1].table_rows, limits.MAX_LOGISTIC_ROWS, "rows of tables")
    matrices = tuple(each.unreadable() for each in found)
    return Weights(matrices, digest.hexdigest(), (1,) * len(found), field, tuple(found))
