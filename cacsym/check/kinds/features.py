"""The kinds `rank` and `capacity` with a representational layer: their own stages, and one rule."""

from typing import Any

from cacsym.check.arguments.features.rule import (
    Features,
    Gaussians,
    independence,
    read_features,
    representational_layer,
)
from cacsym.check.core.facts import Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.meter import Budget
from cacsym.check.core.table import Stages, Wording

_LONGEST_LIST = 100


def with_features(stages: Stages[Any, Any]) -> Stages[Any, Any]:
    """The values that `stages` reads must have their matricization as `about`."""

    def read(certificate: Field) -> tuple[tuple[Any, Features], Budget]:
        parts = {"parameters": "features", "evidence": "points"}
        rest = {part: certificate[part].without(key) for part, key in parts.items()}
        values, budget = stages.read(Field(certificate.without("lemmas") | rest))
        return (values, read_features(certificate, values.about.network)), budget

    def derive(both: tuple[Any, Features]) -> tuple[Any, Fact]:
        values, features = both
        independent = independence(features)
        return stages.derive(values), independent

    def word(both: tuple[Any, Features], derived: tuple[Any, Fact]) -> Wording:
        (values, features), (facts, independent) = both, derived
        wording = stages.word(values, facts)
        carried = representational_layer(independent, wording.conclusions[0])
        return wording._replace(
            sentences=[*wording.sentences, _inputs(features), _meaning(wording)],
            conclusions=[*wording.conclusions, carried],
        )

    return Stages(read, derive, word)


def _inputs(features: Features) -> str:
    if isinstance(features, Gaussians):
        listed = "the certificate's Gaussian densities"
    elif len(texts := ", ".join(each.text for each in features.expressions)) <= _LONGEST_LIST:
        listed = f"the features {texts}"
    else:
        listed = f"the certificate's {len(features.expressions)} features"
    return f"Let each input hold {listed} at a real number; they are linearly independent."


def _meaning(wording: Wording) -> str:
    if "rank_at_least" in wording.claim:
        return (
            "Then that rank is the fewest terms in a sum that equals the function of those real "
            "inputs wherever it is defined, each term a function of the row inputs times one of "
            "the column inputs."
        )
    upper = " The width that suffices uses the same features." * ("width_at_most" in wording.claim)
    has_mixture = any(fact.lemma == "mixture_bound" for fact in wording.conclusions)
    mixture = " The distribution is that of the discrete variables, not of the real inputs."
    return (
        "Then the lower bound holds for computing the function of those real inputs wherever it is "
        f"defined, with the same features or any others.{upper}{mixture * has_mixture}"
    )
