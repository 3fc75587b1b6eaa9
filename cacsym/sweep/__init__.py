"""Sweeps: one certificate for each parameter set of a manifest."""

from cacsym.sweep.outcomes import Outcome
from cacsym.sweep.run import build

__all__ = ["Outcome", "build"]
