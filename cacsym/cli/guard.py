"""Before a command does any work: make sure that its outputs can be written and destroy nothing."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from typer.core import TyperCommand

from cacsym.atomic import refuse_overwriting, require_writable
from cacsym.cli.progress import working
from cacsym.errors import InputError
from cacsym.extensions import PICTURES, format_for

#: The parameters that name a file to write, each with its possible formats, the default first.
OUTPUTS: dict[str, list[Any]] = {
    "output": ["json"],  # a certificate
    "network_file": ["json", "safetensors"],
    "report_file": ["text", "markdown", "html", "latex", *PICTURES],
    "formula_file": ["text", "latex", "json"],
    "csv": ["csv"],
    "latex": ["latex"],
    "plot": list(PICTURES),
    "junit": ["xml"],
    "summary": ["markdown"],
}


def _json_files(paths: Iterable[str]) -> Iterable[str]:
    from cacsym.folders import json_files

    return json_files(paths)


def _sweep(manifest: str) -> Iterable[Path]:
    from cacsym.sweep.folder import files_of

    return files_of(Path(manifest))


def _theories(afp: str) -> Iterable[Path]:
    from cacsym.afp.entry import entry_folder

    return entry_folder(Path(afp)).glob("*.thy")


#: The files that any other parameter stands for, by the word that --help shows for it.
INPUTS: dict[str, Callable[[Any], Iterable[str | Path]]] = {
    **dict.fromkeys(("FILE", "NETWORK", "OTHER", "RIVAL", "CERTIFICATE"), lambda path: [path]),
    **dict.fromkeys(("PATH...", "[PATH...]"), _json_files),
    "MANIFEST": _sweep,
    "DIR": _theories,
}


class Guarded(TyperCommand):
    """A command that first tests its output files: each must be writable, and no input."""

    def invoke(self, ctx: Any) -> Any:
        outputs, inputs = {}, []
        for parameter in self.params:
            name, word = parameter.name or "", parameter.metavar
            if (value := ctx.params.get(name)) is None:
                continue
            if name in OUTPUTS and word == "FILE":
                outputs[name] = _destination(name, value)
            elif name not in OUTPUTS and word in INPUTS:
                inputs.append((INPUTS[word], value))
        if outputs:
            with working("Listing the inputs"):
                read = [file for files, value in inputs for file in files(value)]
                refuse_overwriting(outputs.values(), read)
        for name, path in outputs.items():
            format_for(path, OUTPUTS[name])
            if ctx.params[name] != "-":
                require_writable(path)
        return super().invoke(ctx)


def _destination(name: str, path: str) -> str:
    """The path to be written, where `-` is standard output."""
    if path == "-" and name in ("junit", "summary", "plot"):
        raise InputError(f"--{name} needs a file name; standard output has the results")
    return "/dev/stdout" if path == "-" else path
