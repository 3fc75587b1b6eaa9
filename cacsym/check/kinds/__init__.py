"""One file for each kind of certificate, which takes it through the three stages."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, Generic, NamedTuple, TypeVar

from cacsym.check.arithmetic.meter import Budget
from cacsym.check.read.fields import Field
from cacsym.check.values.tensors import Subject
from cacsym.check.wording import Wording

#: Each is a module here, with a `Stages` named STAGES. It loads when a file needs it.
KINDS = (
    "capacity",
    "rank",
    "precision",
    "approximation",
    "pieces",
    "approximate-capacity",
    "approximate-rank",
    "distance",
)

Values = TypeVar("Values")
Facts = TypeVar("Facts")


class Stages(NamedTuple, Generic[Values, Facts]):
    read: Callable[[Field], tuple[Values, Budget]]
    derive: Callable[[Values], Facts]
    word: Callable[[Values, Facts], Wording]
    subject: Callable[[Values], Subject] | None = None  #: in the kinds that take `features`


def stages_for(certificate: Field) -> Stages[Any, Any]:
    module = certificate["kind"].choice(*KINDS).replace("-", "_")
    if module in ("rank", "capacity") and "tensor_network" in certificate["parameters"]:
        module = f"tensor_{module}"
    stages: Stages[Any, Any] = import_module(f"{__name__}.{module}").STAGES
    if stages.subject is not None and "features" in certificate["parameters"]:
        stages = import_module(f"{__name__}.features").with_features(stages, stages.subject)
    return stages
