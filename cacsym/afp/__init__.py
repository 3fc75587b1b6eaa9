"""Reading the AFP entry Deep_Learning, holding cacsym against it, and exporting to Isabelle."""

from cacsym.afp.comparison import crosscheck
from cacsym.afp.export import export_isabelle

__all__ = ["crosscheck", "export_isabelle"]
