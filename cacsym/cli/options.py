"""Options and output that several commands share."""

import sys
from collections.abc import Callable
from functools import wraps
from inspect import Signature, signature
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from cacsym.atomic import descriptor, write_atomically
from cacsym.cli.guard import OUTPUTS
from cacsym.extensions import format_for

if TYPE_CHECKING:
    from cacsym.certificate import Certificate
    from cacsym.network import Network, TensorNetwork

Y = Annotated[int, Option("--y", metavar="INDEX", help="The output in question.")]
Against = Annotated[
    str | None,
    Option(
        "--against",
        metavar="RIVAL",
        help="A tree as the rival: self for the network's own, chain for a chain in the variables' "
        "order, or a network file or region graph.",
    ),
]
AgainstDepth = Annotated[
    int,
    Option(
        "--against-depth",
        metavar="D",
        help="The depth of the shallower network. It pools consecutive variables in blocks of "
        "2^(D-1).",
    ),
]
Budget = Annotated[
    int, Option("--budget", metavar="SIZE", help="The size of the largest dense minor to try.")
]
Formal = Annotated[
    bool,
    Option("--formal", help="Use only the rules that `verify --formal` covers. Needs no Lean."),
]
Features = Annotated[
    str | None,
    Option(metavar="1,x,x^2", help="Functions that turn a real number into each input vector."),
]
Epsilon = Annotated[
    str | None,
    Option(
        "--epsilon",
        metavar="E",
        help="Allow this relative error, in the Frobenius norm: 0.01, 1/100 or 1%. Needs weights.",
    ),
]
Nats = Annotated[
    str | None,
    Option(
        "--nats",
        metavar="D",
        help="For a distribution: allow a mixture to lose this much log-likelihood. It may be 0.",
    ),
]
Generic = Annotated[
    bool,
    Option("--generic", help="Leave the file's weights aside, and ask about almost all weights."),
]
Output = Annotated[
    str | None,
    Option("-o", "--output", metavar="FILE", help="Write the file here; - is standard output."),
]
NetworkFile = Annotated[
    str,
    Option(
        "-o",
        "--output",
        metavar="FILE",
        help="The network file: .json or .safetensors; - is standard output.",
    ),
]

NetworkOptions = dict[str, Any]


def _network_options(
    *,
    source: Annotated[
        str | None,
        Argument(
            metavar="NETWORK",
            help="An rs list from output to input (2,3,2,2), a network file, a PSDD, a .npy "
            'array, a region graph, an einsum string ("ai,ib->ab") or boltzmann:VISIBLE,HIDDEN.',
        ),
    ] = None,
    weights: Annotated[
        str | None, Option(metavar="FILE", help="Weights: .json .npy .npz .safetensors .txt .csv.")
    ] = None,
    shared: Annotated[
        bool, Option("--shared", help="One matrix for each layer, or one tensor for each shape.")
    ] = False,
    y: Y = 0,
    inputs: Annotated[
        str | None, Option(metavar="N", help="The number of inputs, a power of two: 65536 or 2^16.")
    ] = None,
    width: Annotated[
        int | None, Option(metavar="K", help="Each layer's width, or each summed index's size.")
    ] = None,
    input_size: Annotated[
        int | None, Option(metavar="M", help="Each input's size; K if not given.")
    ] = None,
    sizes: Annotated[
        str | None, Option(metavar="a=3,i=2", help="The sizes of single indices of an einsum.")
    ] = None,
    layer: Annotated[
        str | None,
        Option(
            metavar="cp-t|cp|tucker",
            help="A region graph's layers; cp-t if not given, or tucker for a quad graph.",
        ),
    ] = None,
) -> None:
    """The keywords of `load_network`, as Typer reads them."""


def takes_network(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command NETWORK and its options. Its first parameter gets them as a dict."""
    common = signature(_network_options).parameters

    @wraps(command)
    def run(**arguments: Any) -> None:
        command({name: arguments.pop(name) for name in common}, **arguments)

    own = [p.replace(kind=p.KEYWORD_ONLY) for p in signature(command).parameters.values()][1:]
    source, *others = common.values()  # NETWORK is the first argument, and its options come last
    run.__dict__["__signature__"] = Signature([source, *own, *others])
    run.__annotations__ = {p.name: p.annotation for p in (*own, *common.values())}
    return run


def write(text: str, output: str | None) -> None:
    """Write to a file, or to standard output if none or `-` is named."""
    if output is None or output == "-" or descriptor(output) == 1:
        sys.stdout.write(text)
    else:
        write_atomically(output, text)


def write_network(network: "Network | TensorNetwork", network_file: str) -> None:
    from cacsym.files import save_network
    from cacsym.files.document import document_text

    if format_for(network_file, OUTPUTS["network_file"]) == "safetensors":
        save_network(network, network_file)
    else:
        write(document_text(network), network_file)


def announce(certificate: "Certificate", output: str | None, *notes: str, **known: Any) -> None:
    """Write the certificate if asked. Unless it went to standard output, print the answer in one
    line, the checker's sentence, and the notes. `known` is for `kinds.answer`.
    """
    from cacsym.kinds import answer

    if output is not None:
        write(certificate.text, output)
    if output != "-":
        summary = answer(certificate.document, **known)
        lines = summary.words, certificate.statement, *certificate.notes, summary.caution, *notes
        print(*filter(None, lines), sep="\n")


def announce_network(distance: "Certificate", result: str, network_file: str) -> None:
    """Print the answer for a network that was made and written, with its distance as proved."""
    if network_file != "-":
        announce(distance, None, f"Wrote B to {network_file}.", result=result)
