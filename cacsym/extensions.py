"""What the extension of a file's name promises. A file holds that format, or is not written."""

import os
from collections.abc import Sequence
from typing import TypeVar

from cacsym.atomic import FilePath
from cacsym.errors import InputError

Format = TypeVar("Format", bound=str)

#: The extensions of each format that cacsym writes. Those of text may also be called .txt.
_EXTENSIONS = {
    "text": [".txt"],
    "markdown": [".md", ".markdown"],
    "html": [".html", ".htm"],
    "latex": [".tex"],
    "json": [".json"],
    "csv": [".csv"],
    "xml": [".xml"],
    "safetensors": [".safetensors"],
    "pdf": [".pdf"],
    "svg": [".svg"],
    "png": [".png"],
}
#: The formats of a plot. None is the default, so its name must choose.
PICTURES = ("pdf", "svg", "png")
#: Formats that cacsym never writes. An extension that is in neither table promises nothing.
_FOREIGN = """
    .ps .eps .dvi .doc .docx .odt .rtf .epub .pptx .rst .adoc .typ .xhtml .ipynb
    .jpg .jpeg .gif .webp .tif .tiff .bmp .dot .gv .graphml .gml
    .xls .xlsx .ods .tsv .parquet .feather .sqlite .db .yaml .yml .toml .jsonl .ndjson
    .npy .npz .onnx .pt .pth .ckpt .pkl .pickle .joblib .h5 .hdf5 .mat .keras .gguf .psdd .nnet
    .zip .tar .gz .tgz .bz2 .xz .zst .7z .thy .lean .py
"""


def promises_a_format(path: FilePath) -> bool:
    """Whether the name's extension is that of a known format, other than plain text."""
    extension = _extension(path)
    ours = any(extension in extensions for extensions in _EXTENSIONS.values())
    return extension != ".txt" and (ours or extension in _FOREIGN.split())


def format_for(
    path: FilePath | None, formats: Sequence[Format], asked: Format | None = None
) -> Format:
    """Which of `formats` to write: the one asked for, or that the name promises, or the first.

    Raises `InputError` if the name promises another.

    >>> [format_for(name, ["text", "latex"]) for name in ("p.TEX", "p.out", None)]
    ['latex', 'text', 'text']
    """
    if path is None or not (promises_a_format(path) or formats[0] in PICTURES):
        return asked or formats[0]
    extension, possible = _extension(path), [asked] if asked else formats
    for format in possible:
        if extension in _EXTENSIONS[format]:
            return format
    *others, last = (_EXTENSIONS[format][0] for format in possible)
    names = f"{', '.join(others)} or {last}" if others else last
    what = f"the format is {asked}" if asked else f"cacsym does not write this as {extension}"
    what = what if extension else "the name has no extension"
    hint = " (pdflatex makes a PDF from the .tex)" * (extension == ".pdf" and "latex" in possible)
    raise InputError(f"cannot write {os.fspath(path)}: {what}; end the name in {names}{hint}")


def _extension(path: FilePath) -> str:
    return os.path.splitext(path)[1].lower()
