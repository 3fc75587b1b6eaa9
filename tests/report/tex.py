"""pdfTeX, where it is installed."""

import re
import shutil
import subprocess

import pytest


def paper(packages, body):
    preamble = rf"\documentclass{{article}}\usepackage{{{packages}}}"
    return f"{preamble}\\begin{{document}}\n{body}\n\\end{{document}}\n"


def typeset(folder, source, runs=1):
    """The text of the pages. Nothing may stick out of them."""
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        pytest.skip("pdflatex or pdftotext is not on PATH")
    (folder / "a.tex").write_text(source, "ascii")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "a"]
    for _ in range(runs):
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout
    assert not re.search("Overfull|Warning", done.stdout), done.stdout
    pages = subprocess.check_output(["pdftotext", "-raw", "a.pdf", "-"], cwd=folder)
    return " ".join(pages.decode().split())
