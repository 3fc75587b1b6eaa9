"""`Polynomial`: p(w) for one network, in whichever form is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from flint import fmpq, fmpq_mpoly

from cacsym.errors import InputError, LimitError
from cacsym.network import Network
from cacsym.network.tensor_network import TensorNetwork, as_circuit, require_room_for_zeros
from cacsym.poly import expansion, listing, pairs, render, value
from cacsym.poly.bounded import BoundedRing

_NOTEBOOK_VARIABLES = 400
_NOTEBOOK_LINES = 200


def polynomial(network: Network | TensorNetwork | Sequence[int]) -> "Polynomial":
    """The polynomial p(w), whose zeros hold all the weights at which the rank bound can fail.

    Nothing is computed until a form of it is asked for.

    >>> p = polynomial([1, 2, 2])
    >>> p.factors()
    [('w2*w5 - w3*w4', 1), ('w6*w9 - w7*w8', 1), ('w0', 1), ('w1', 1)]
    >>> len(p.expand()), p.value(range(1, 11))
    (4, 8)
    """
    return Polynomial(as_circuit(network, "the paper defines p(w) only for circuits"))


@dataclass(frozen=True, repr=False)
class Polynomial:
    """p(w) in the variables w0, w1, ...: the network's weights in the AFP's order."""

    network: Network

    def __post_init__(self) -> None:
        if found := pairs.obstacle(self.network):
            raise InputError(
                "p(w) needs the variables 2j and 2j+1 to meet in a pool of two that a convolution "
                f"reads, found {found}; `cacsym rank` bounds the rank of any network"
            )

    @property
    def size(self) -> str:
        """R, the size of the determinant, spelled as in certificates: "4" or "100^32768"."""
        return str(pairs.size(self.network.shape))

    @property
    def degree(self) -> str:
        """The degree of every term, spelled likewise."""
        return str(render.degree(self.network))

    @property
    def variables(self) -> int:
        """The dimension of the weight space. Weights that p does not read are counted."""
        return self.network.weight_space_dim

    def factors(self) -> list[tuple[str, int]]:
        """The product form: distinct factors as Python text, with their powers."""
        if not pairs.is_product(self.network.shape):
            raise InputError("p is a product only if r_0 <= M; here it is a determinant")
        if not render.is_listed(self.network, listing.MAX_LISTED):
            raise LimitError(
                f"the factors would pass the limit of {listing.MAX_LISTED:,} written variables; "
                "render() gives the indexed product"
            )
        return listing.factors(self.network)

    def expand(self) -> fmpq_mpoly:
        """Every term, in lexicographic order."""
        return expansion.expand(self.network)

    def value(self, weights: object = None) -> fmpq:
        """The exact value at the network's own weights, or at any that `load_network` takes."""
        matrices = self.network.weights
        if weights is not None:
            from cacsym.files import load_network

            matrices = load_network(replace(self.network, weights=None), weights=weights).weights
        if matrices is None:
            raise InputError("the network has no weights; pass some to value()")
        require_room_for_zeros(self.network, "p's value", "rank works without them")
        return value.value(self.network, matrices)

    def matrix(self) -> list[list[fmpq_mpoly]]:
        """The rows of the R x R matrix whose determinant is p."""
        return expansion.minor(self.network, BoundedRing(self.network))

    def sympy_matrix(self) -> Any:
        """That matrix as a `sympy.Matrix`, with nested entries in the symbols w0, w1, ..."""
        from cacsym.poly import symbolic

        return symbolic.matrix(self.network)

    def sympy(self, *, indexed: bool = False) -> Any:
        """The closed form for SymPy: in the symbols w0, w1, ... while that is readable.

        Beyond that, or if `indexed`, it is an unevaluated formula in w[0], w[1], ...
        """
        from cacsym.poly import symbolic

        if indexed or listing.length(self.network) > render.READABLE:
            return symbolic.indexed(self.network)
        return symbolic.written_out(self.network)

    def render(
        self,
        format: Literal["text", "latex", "json"] = "text",
        form: Literal["closed", "expanded", "value"] = "closed",
    ) -> str:
        """What `cacsym polynomial` prints."""
        if format not in ("text", "latex", "json"):
            raise InputError(f"format must be text, latex or json, found {format!r}")
        if form == "closed":
            return render.closed_form(self.network, format)
        if form == "expanded":
            return render.expansion(self.network, self.expand(), format)
        if form == "value":
            return render.value(self.network, self.value(), format)
        raise InputError(f"form must be closed, expanded or value, found {form!r}")

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        return f"<Polynomial: degree {self.degree} in {self.variables} variables>"

    def _repr_latex_(self) -> str | None:
        formula = render.closed_form_in_latex(self.network, _NOTEBOOK_VARIABLES)
        return f"$${formula}$$" if formula.count("\n") <= _NOTEBOOK_LINES else None
