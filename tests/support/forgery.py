"""Certificates written without the provers, true or false."""

import json
from fractions import Fraction

from cacsym import check


def layer(weights, biases, activation):
    return {
        "weights": [[str(w) for w in row] for row in weights],
        "biases": [str(b) for b in biases],
        "activation": activation,
    }


def envelope(kind, parameters, claim, evidence):
    """A claim that the checker accepts gets its lemmas, so only the evidence can refuse one."""
    parts = {"kind": kind, "parameters": parameters, "claim": claim, "evidence": evidence}
    return with_lemmas({"format": "cacsym-certificate", "version": 3, **parts})


def with_lemmas(certificate):
    text = json.dumps({key: value for key, value in certificate.items() if key != "lemmas"})
    try:
        lemmas = [lemma.to_json() for lemma in check.complete(text).lemmas]
    except check.Refusal:
        lemmas = []
    return json.loads(text) | {"lemmas": lemmas}


def pieces_certificate(layers, count, y=0):
    parameters = {"y": y, "network": {"layers": layers}}
    claim = {"for": "given-weights", "pieces": str(count), "width_at_least": str(count - 1)}
    return envelope("pieces", parameters, claim, {})


def approximation_certificate(expression, epsilon, layers=None, covering=".", n=1):
    """Without layers, the network is zero, so the claim bounds the expression itself."""
    layers = layers or [layer([[0] * n], [0], "relu"), layer([[0]], [0], "linear")]
    parameters = {
        "expression": expression,
        "epsilon": str(Fraction(epsilon)),
        "activation": layers[0]["activation"],
    }
    units = len(layers[0]["biases"])
    claim = {"for": "given-weights", "error_at_most": parameters["epsilon"], "units": str(units)}
    evidence = {"network": {"layers": layers}, "covering": covering}
    return envelope("approximation", parameters, claim, evidence)


def bends_certificate(layers, count, epsilon, bends, start=None, end=None):
    segment = {"from": start, "to": end} if start else {}
    parameters = {"y": 0, "network": {"layers": layers}, **segment, "epsilon": epsilon}
    claim = {"for": "given-weights", "pieces": str(count), "width_at_least": str(len(bends))}
    return envelope("pieces", parameters, claim, {"bends": bends})


def given_error_certificate(expression, layers, most, least=None, point=None, axes="xx", **more):
    parameters = {"expression": expression, "y": 0, "network": {"layers": layers}, **more}
    claim, evidence = {"for": "given-weights", "error_at_most": most}, {"covering": grid(axes)}
    if point:
        claim["error_at_least"], evidence["point"] = least, point
    return envelope("approximation", parameters, claim, evidence)


def grid(axes):
    """The covering that halves every box along each of these axes in turn."""
    return axes[0] + grid(axes[1:]) * 2 if axes else "."


def verdict(certificate):
    """'verified: ...', or the refusal."""
    try:
        return f"verified: {check.check_text(json.dumps(certificate)).statement}"
    except check.Refusal as refusal:
        return f"{refusal.verdict}: {refusal}"


def changed(certificate, path, value):
    """A copy with one field set, or removed if the value is `...`."""
    copy = holder = json.loads(json.dumps(certificate))
    *above, last = (int(key) if key.lstrip("-").isdigit() else key for key in path.split("."))
    for key in above:
        holder = holder[key]
    if value is ...:
        del holder[last]
    else:
        holder[last] = value
    return copy


def paths(data, above=""):
    """The path and value of every field and entry."""
    if isinstance(data, dict | list):
        for key, value in data.items() if isinstance(data, dict) else enumerate(data):
            yield f"{above}{key}", value
            yield from paths(value, f"{above}{key}.")


def malformed_copies(certificate):
    """Each field removed, or of the wrong type; each object with a field too many."""
    for path, value in paths(certificate):
        if path != "version":
            for wrong in (..., None, 0.5, True, "?"):
                yield changed(certificate, path, wrong)
        if isinstance(value, dict):
            yield changed(certificate, f"{path}.note", "1")
