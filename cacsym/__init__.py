"""Exact, independently checked certificates for convolutional arithmetic circuits.

The names here and in `cacsym.network`, `cacsym.feedforward` and `cacsym.check` are the public
API; docs/api.md describes them. They load on first use, so the checker starts without the prover.
"""

from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cacsym.afp import crosscheck as crosscheck
    from cacsym.afp import export_isabelle as export_isabelle
    from cacsym.certificate import Certificate as Certificate
    from cacsym.claims.capacity import certify as certify
    from cacsym.claims.compression import compress as compress
    from cacsym.claims.distance import distance as distance
    from cacsym.claims.edge_spectra import edge_spectra as edge_spectra
    from cacsym.claims.precision import precision as precision
    from cacsym.claims.rank import rank as rank
    from cacsym.claims.shallow import flatten as flatten
    from cacsym.compute.diagnosis import diagnose as diagnose
    from cacsym.compute.evaluate import evaluate as evaluate
    from cacsym.errors import CacsymError as CacsymError
    from cacsym.errors import InputError as InputError
    from cacsym.errors import InputWarning as InputWarning
    from cacsym.errors import LimitError as LimitError
    from cacsym.errors import NoProofError as NoProofError
    from cacsym.feedforward import approximate as approximate
    from cacsym.feedforward import pieces as pieces
    from cacsym.files import belief_network as belief_network
    from cacsym.files import boltzmann_machine as boltzmann_machine
    from cacsym.files import from_networkx as from_networkx
    from cacsym.files import load_network as load_network
    from cacsym.files import save_network as save_network
    from cacsym.files import to_networkx as to_networkx
    from cacsym.folders import verify as verify
    from cacsym.formal import verify_formally as verify_formally
    from cacsym.network import Network as Network
    from cacsym.network import TensorNetwork as TensorNetwork
    from cacsym.poly import Polynomial as Polynomial
    from cacsym.poly import polynomial as polynomial
    from cacsym.report import explain as explain
    from cacsym.sweep import build as build


def _network_view(network: "Network") -> str:
    from cacsym.report import network_svg

    return network_svg(network)


def _certificate_view(certificate: "Certificate") -> str:
    from cacsym.report import certificate_html

    return certificate_html(certificate)


with suppress(ImportError):  # a copy of the checker alone has no other module
    from cacsym.notebook import VIEWS as _VIEWS

    _VIEWS.update(network=_network_view, certificate=_certificate_view)

_HOMES = {
    "CacsymError": "errors",
    "Certificate": "certificate",
    "InputError": "errors",
    "InputWarning": "errors",
    "LimitError": "errors",
    "Network": "network",
    "NoProofError": "errors",
    "Polynomial": "poly",
    "TensorNetwork": "network",
    "approximate": "feedforward",
    "belief_network": "files",
    "boltzmann_machine": "files",
    "build": "sweep",
    "certify": "claims.capacity",
    "compress": "claims.compression",
    "crosscheck": "afp",
    "diagnose": "compute.diagnosis",
    "distance": "claims.distance",
    "edge_spectra": "claims.edge_spectra",
    "evaluate": "compute.evaluate",
    "explain": "report",
    "export_isabelle": "afp",
    "flatten": "claims.shallow",
    "from_networkx": "files",
    "load_network": "files",
    "pieces": "feedforward",
    "polynomial": "poly",
    "precision": "claims.precision",
    "rank": "claims.rank",
    "save_network": "files",
    "to_networkx": "files",
    "verify": "folders",
    "verify_formally": "formal",
}


def _load(module: str) -> object:
    """Load the packages that others reach into first, from the bottom up.

    Python fails an import if one thread starts at a package while another starts at a module that
    the package imports. In this order, the second thread waits.
    """
    for package in ("check", "network", "files", "certificate"):
        import_module(f"cacsym.{package}")
        if module in (package, "errors", "folders"):
            break
    if module in ("report", "sweep"):
        import_module("cacsym.feedforward")
    return import_module(f"cacsym.{module}")


if not TYPE_CHECKING:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name in ("check", "feedforward", "network", "report"):
            return _load(name)
        if name == "__version__":
            return import_module("importlib.metadata").version("cacsym")
        if name not in _HOMES:
            raise AttributeError(f"module 'cacsym' has no attribute {name!r}")
        return getattr(_load(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return __all__
