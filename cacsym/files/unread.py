"""Formats of models that cacsym knows by their extension, but does not read."""

import os

from cacsym.errors import InputError

_FACTORS = "write its factors as the tensors of a tensor network file"
_CIRCUIT = "of circuits it reads .psdd files, network files and compiled cirkit circuits"
_ARRAYS = "save the arrays with numpy.save or numpy.savez"
_LOAD = "load the model in Python, and write it with cacsym.save_network"
#: For some extensions: what such a file is, and the way round.
_FORMATS = {
    ".uai": ("a graphical model in the UAI format", _FACTORS),
    ".bif .xmlbif .xdsl .dsc": ("a Bayesian network", _FACTORS),
    ".fg": ("a factor graph of libDAI", _FACTORS),
    ".cnf .dimacs .wcnf": ("a formula in the DIMACS format", _FACTORS),
    ".vtree": ("a vtree", "give the .psdd file, which needs none, or the tree as a region graph"),
    ".sdd": ("a sentential decision diagram", _CIRCUIT),
    ".nnf": ("a circuit in negation normal form", _CIRCUIT),
    ".spn": ("a sum-product network", _CIRCUIT),
    ".jpc": ("a circuit of Juice", _CIRCUIT),
    ".ac": ("an arithmetic circuit of Ace or Libra", _CIRCUIT),
    ".nnet": ("a network in the NNet format", "convert it to ONNX, for pieces or approximate"),
    ".qasm": ("a quantum circuit in OpenQASM", "load it in quimb, and pass the tensor network"),
    ".tns": ("a sparse tensor of FROSTT", _ARRAYS),
    ".mtx": ("a Matrix Market file", _ARRAYS),
    ".mat": ("a MATLAB file", _ARRAYS),
    ".h5 .hdf5 .jld2": ("an HDF5 file", _ARRAYS),
    ".pt .pth .ckpt": ("a PyTorch checkpoint", _LOAD),
    ".pkl .pickle .joblib": ("a pickle", _LOAD),
    ".dot .gv .graphml .gml": ("a graph", "load it in NetworkX, and call cacsym.from_networkx"),
    ".csv .tsv .xlsx": ("a table", "give weights with --weights, and a tensor as .npy"),
    ".toml": ("a TOML file", "cacsym build takes a manifest"),
}


def refuse_unread(name: str, instead: str = "") -> None:
    """Raise if the file's name is that of such a format. `instead` replaces the way round."""
    extension = os.path.splitext(name)[1].lower()
    for extensions, (what, way_round) in _FORMATS.items():
        if extension in extensions.split():
            raise InputError(
                f"{name}: this is {what}, which cacsym does not read as a network; "
                f"{instead or way_round}"
            ) from None
