"""Stage three: what was proved, in words. Nothing here decides whether a claim holds."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cacsym.check.values.facts import Fact
from cacsym.check.values.spectra import Errors


class Wording(NamedTuple):
    """What the checker has established. The certificate must say the same.

    A sentence must be true as it stands: it states every condition that the claim needs.
    """

    sentences: Sequence[str]
    conclusions: Sequence[Fact]  #: their derivation is the certificate's `lemmas`
    claim: Mapping[str, object]
    described: Mapping[str, object] = {}  #: fields of `evidence` that only describe a result
    errors: Errors = Errors()
