"""Before a command does any work: make sure that its outputs destroy nothing."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from typer.core import TyperCommand

from cacsym.cli.progress import working
from cacsym.errors import InputError

#: The parameters that name a file to write.
OUTPUTS = ("output", "csv", "latex", "junit", "summary")


def certificates(paths: Iterable[str]) -> Iterable[str]:
    """The files, with those below each folder. A folder that has none stands for itself."""
    from cacsym import check

    for path in paths:
        try:
            yield from check.certificate_files(path)
        except check.Refusal:
            yield path


def _sweep(manifest: str) -> Iterable[Path]:
    from cacsym.sweep.folder import files_of

    return files_of(Path(manifest))


def _theories(afp: str) -> Iterable[Path]:
    from cacsym.afp.entry import entry_folder

    return entry_folder(Path(afp)).glob("*.thy")


#: The files that any other parameter stands for, by the word that --help shows for it.
INPUTS: dict[str, Callable[[Any], Iterable[str | Path]]] = {
    **dict.fromkeys(("FILE", "NETWORK", "OTHER", "CERTIFICATE"), lambda path: [path]),
    **dict.fromkeys(("PATH...", "[PATH...]"), certificates),
    "MANIFEST": _sweep,
    "DIR": _theories,
}


class Guarded(TyperCommand):
    """The class of every command."""

    def invoke(self, ctx: Any) -> Any:
        outputs, inputs = [], []
        for parameter in self.params:
            name, word = parameter.name or "", parameter.metavar
            if (value := ctx.params.get(name)) is None:
                continue
            if name in OUTPUTS and word == "FILE":
                outputs.append(_destination(name, value))
            elif name not in OUTPUTS and word in INPUTS:
                inputs.append((INPUTS[word], value))
        if outputs:
            from cacsym.atomic import refuse_overwriting

            with working("Listing the inputs"):
                read = [file for files, value in inputs for file in files(value)]
                refuse_overwriting(outputs, read)
        return super().invoke(ctx)


def _destination(name: str, path: str) -> str:
    """The path to be written. One that cannot take a proof is refused before the proof is made."""
    if path == "-":
        if name in ("junit", "summary"):
            raise InputError(f"--{name} needs a file name; standard output has the results")
        return "/dev/stdout"
    if name == "output" and os.path.isdir(path):
        raise InputError(f"cannot write {path}: it is a folder")
    if name == "output" and not os.path.isdir(os.path.dirname(path) or "."):
        raise InputError(f"cannot write {path}: no such folder")
    return path
