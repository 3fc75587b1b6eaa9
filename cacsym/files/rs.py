"""The paper's models as text: a list `rs`, and a number of inputs."""

import re

from cacsym.errors import InputError, LimitError
from cacsym.files.numbers import to_integer
from cacsym.files.places import describe, unexpected
from cacsym.network.models import MAX_DEPTH, RS_ORDER

_COUNT = re.compile(r"([0-9]+|[0-9]{1,3}(?:[,_][0-9]{3})+)(?:\s*(?:\^|\*\*)\s*([0-9]+))?")
_LONGEST_SIZE = 77  # digits, which keeps a size below 2^256


def parse_rs(text: str) -> list[int]:
    """Numbers between commas or spaces, in any brackets."""
    inner = text.strip()
    if inner[:1] + inner[-1:] in ("[]", "()"):
        inner = inner[1:-1].strip()
    entries = re.split(r"\s*,\s*|\s+", inner) if inner else []
    for index, entry in enumerate(entries):
        if not re.fullmatch(r"[-+]?[0-9]+", entry):
            raise InputError(
                f"rs[{index}] must be a positive integer, found {describe(entry)}; {RS_ORDER}"
            )
        if len(entry) > _LONGEST_SIZE:
            raise LimitError(f"rs[{index}]: sizes must be below 2^256, found {describe(entry)}")
    return [int(entry) for entry in entries]


def parse_inputs(inputs: object) -> int:
    """65536, "65,536", "2^16" or "2**16"."""
    if not isinstance(inputs, str):
        return to_integer(inputs, "--inputs", least=2)
    match = _COUNT.fullmatch(inputs.strip())
    if match is None:
        raise unexpected("--inputs", "a power of two, such as 65536 or 2^16", inputs)
    if len(match[0]) <= _LONGEST_SIZE:
        base, exponent = int(re.sub("[,_]", "", match[1])), int(match[2] or 1)
        if (base.bit_length() - 1) * exponent <= MAX_DEPTH:
            return to_integer(base**exponent, "--inputs", least=2)
    raise LimitError(f"--inputs: the limit is 2^{MAX_DEPTH}, found {describe(inputs)}; use fewer")
