"""The work on one set, wherever it runs. Plain data goes in and comes out; nothing is written."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import cacsym
from cacsym import check
from cacsym.certificate import Certificate, Json
from cacsym.errors import CacsymError, InputError
from cacsym.sweep.keys import Options

_FAILURES = {1: "no-proof", 2: "error", 3: "over-limit", 4: "fault"}
_NETWORK_OPTIONS = ("shared", "y", "inputs", "width", "input_size", "weights")


@dataclass(frozen=True)
class Job:
    """`present` is the text of the file that is there now, if any."""

    kind: str
    options: Options
    present: str | None
    check_only: bool


@dataclass(frozen=True)
class Answer:
    """`text` is a verified certificate that is yet to be written."""

    status: str
    exit_code: int
    message: str
    claim: Json | None = None
    text: str | None = None


def failure(error: Exception) -> Answer:
    if isinstance(error, MemoryError):
        return Answer("over-limit", 3, "out of memory; lower --jobs or the set's budget")
    if isinstance(error, OSError):
        error = InputError(f"{error.filename}: {error.strerror}")
    if not isinstance(error, CacsymError):
        error = CacsymError(f"a fault in cacsym, please report it: {error!r}")
    return Answer(_FAILURES[error.exit_code], error.exit_code, str(error))


def refusal(reason: check.Refusal) -> Answer:
    code = check.exit_code([check.Verdict("", reason.verdict, "")])
    return Answer(reason.verdict, code, str(reason))


def perform(job: Job) -> Answer:
    """Judge the present file, and prove the set unless that file is up to date."""
    try:
        parameters, prove = _plan(job.kind, job.options)
        answer = _judge(job.present, job.kind, parameters)
        if job.check_only or answer.exit_code == 0:
            return answer
        certificate = prove()
        return Answer("built", 0, certificate.statement, certificate.claim, certificate.text)
    except Exception as error:
        return failure(error)


def _judge(text: str | None, kind: str, parameters: Json) -> Answer:
    if text is None:
        return Answer("missing", 1, "build without --check to write it")
    try:
        statement = check.check_text(text).statement
    except check.Refusal as reason:
        return refusal(reason)
    data = json.loads(text)
    if data["kind"] != kind:
        return Answer("stale", 1, f"its kind is {data['kind']}, and the manifest's is {kind}")
    found = data["parameters"]
    if differing := [key for key in found | parameters if found.get(key) != parameters.get(key)]:
        return Answer("stale", 1, f"differs from the manifest in {', '.join(differing)}")
    return Answer("up-to-date", 0, statement, data["claim"])


def _plan(kind: str, options: Options) -> tuple[Json, Callable[[], Certificate]]:
    """The `parameters` that the set's certificate has, and the call that proves it."""
    given: dict[str, Any] = {key.replace("-", "_"): value for key, value in options.items()}
    if kind in ("approximation", "pieces"):
        return _plan_feedforward(kind, given)

    from cacsym.claims.parameters import capacity_parameters, precision_parameters, rank_parameters

    described = {key: given.pop(key) for key in _NETWORK_OPTIONS if key in given}
    network = cacsym.load_network(given.pop("network", None), **described)
    depth = given.get("against_depth", 1)
    if kind == "capacity":
        return capacity_parameters(network, depth), partial(cacsym.certify, network, **given)
    if kind == "rank":
        return rank_parameters(network, given["rows"]), partial(cacsym.rank, network, **given)
    parameters = precision_parameters(network, given["bits"], given.get("loss", "1/2"), depth)
    return parameters, partial(cacsym.precision, network, **given)


def _plan_feedforward(kind: str, given: dict[str, Any]) -> tuple[Json, Callable[[], Certificate]]:
    from cacsym.feedforward import load_feedforward
    from cacsym.feedforward.parameters import approximation_parameters, pieces_parameters

    if kind == "approximation":
        asked = {key: value for key, value in given.items() if key != "budget"}
        return approximation_parameters(**asked), partial(cacsym.approximate, **given)
    if not isinstance(given["network"], Path):
        raise InputError("network: expected the file of a ReLU network, found an rs list")
    network = load_feedforward(given.pop("network"))
    return pieces_parameters(network, **given), partial(cacsym.pieces, network, **given)
