"""The work on one set, wherever it runs. Plain data goes in and comes out; nothing is written."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from cacsym import check
from cacsym.certificate import Certificate, differences, kind_of
from cacsym.certificate.parts import Part
from cacsym.claims.formal import uncovered_rule
from cacsym.errors import as_cacsym_error
from cacsym.kinds import KINDS, summarize
from cacsym.kinds.summaries import Summary
from cacsym.sweep.keys import Options

_FAILURES = {1: "no-proof", 2: "error", 3: "over-limit", 4: "fault"}


@dataclass(frozen=True)
class Job:
    """One set to judge or prove. `present` is the text of its file, if there is one."""

    kind: str
    options: Options
    present: str | None
    check_only: bool


@dataclass(frozen=True)
class JobResult:
    """What became of a job. `text` is a verified certificate that is yet to be written."""

    status: str
    exit_code: int
    message: str
    claim: Mapping[str, object] = field(default_factory=dict)
    summary: Summary = field(default_factory=Summary)
    text: str | None = None


def failure(error: Exception) -> JobResult:
    known = as_cacsym_error(error, "lower --jobs or the set's budget")
    return JobResult(_FAILURES[known.exit_code], known.exit_code, str(known))


def refusal(reason: check.Refusal) -> JobResult:
    code = check.exit_code([check.Verdict("", reason.verdict, "")])
    return JobResult(reason.verdict, code, str(reason))


def perform(job: Job) -> JobResult:
    """Judge the present file, and prove the set unless that file is up to date."""
    try:
        parameters, prove = KINDS[job.kind].plan(job.options)
        answer = _judge(job, parameters)
        if answer.exit_code and not job.check_only:
            certificate = prove()
            answer = _success(job, "built", certificate, certificate.text)
    except Exception as error:
        answer = failure(error)
    return answer


def _judge(job: Job, parameters: Part) -> JobResult:
    """Whether the present file is a verified certificate with these parameters, or why not."""
    if (text := job.present) is None:
        return JobResult("missing", 1, "build without --check to write it")
    try:
        certificate = Certificate(text, check.check_text(text).statement)
    except check.Refusal as reason:
        return refusal(reason)
    if type(certificate.document.parameters) is not type(parameters):  # `against` changes the kind
        found = kind_of(certificate.document)
        return JobResult("stale", 1, f"its kind is {found}, and the manifest's is {job.kind}")
    if differing := differences(certificate.document.parameters, parameters):
        return JobResult("stale", 1, f"differs from the manifest in {', '.join(differing)}")
    if job.options.get("formal") and (rule := uncovered_rule(certificate.document)):
        return JobResult("stale", 1, f"the formal checker does not cover its rule {rule}")
    return _success(job, "up-to-date", certificate)


def _success(job: Job, status: str, certificate: Certificate, text: str | None = None) -> JobResult:
    source, generic = job.options.get("network"), bool(job.options.get("generic"))
    summary = summarize(certificate.document, source, generic)
    return JobResult(status, 0, certificate.statement, certificate.claim, summary, text)
