"""The trusted part that is not proved: from bytes to a claim."""

import hashlib
import json
import math
from fractions import Fraction

import numpy as np
import pytest

from tests.formal.agreement import assert_agreement
from tests.support.builder import digest, pair, rank
from tests.support.forgery import changed
from tests.support.readers import TYPES, binary
from tests.support.samples import TINY

TEXT = json.dumps(TINY)


def edited(old, new):
    assert old in TEXT
    return TEXT.replace(old, new, 1).encode("utf-8", "surrogateescape")


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('"y": 0', '"y": 0, "y": 0', "duplicate key"),
        ('"y": 0', '"y": 0, "\\u0079": 0', "duplicate key"),
        ('"y": 0', '"y": 0.0', "no floats"),
        ('"y": 0', '"y": 0e2000000000', "no floats"),
        *(('"y": 0', f'"y": {y}', "expected a string") for y in ("00", "+0", "-", "NaN", "null")),
        ('"y": 0', '"y": ' + "1" * 5000, "digits"),
        ('"y": 0', '"y": ' + "[" * 100_000, "nested too deeply"),
        ('"y": 0', '"y" 0', "expected :"),
        ('"y": 0', "y: 0", "expected a string"),
        ("false", "fals", "expected false"),
        ("[0, 0]", "[0, 0,]", "expected a string"),
        ("[0, 0]", "[0 0]", "expected , or ]"),
        ('"row"', '"r\tow"', "does not end"),
        ('"row"', '"r\\xow"', "unknown escape"),
        ('"row"', '"\\u00gg"', "hexadecimal"),
        ('"row"', '"\\ud800"', "surrogate"),
        ('"row"', '"\udcff"', "UTF-8"),
        (TEXT, TEXT + "{}", "more text"),
    ],
    ids=lambda text: ascii(text[:24]),
)
def test_malformed_json(old, new, reason, lean):
    [answer] = lean(edited(old, new))
    assert answer.startswith("refused: malformed JSON at byte ")
    assert reason in answer


def test_a_surrogate_pair_is_one_character(lean):
    [answer] = lean(changed(TINY, "kind", "😀"))
    assert answer == 'not-covered: the formal checker does not know the kind "😀"'


def test_no_beginning_of_a_file_is_proved(lean):
    text = json.dumps(TINY | {"lemmas": []}).encode()
    *cut, whole = lean(*(text[:end] for end in range(len(text) + 1)))
    assert whole.startswith("proved: ")
    assert all(answer.startswith("refused: malformed JSON") for answer in cut)


def test_other_spellings_of_the_same_json(lean):
    spaced = json.dumps(TINY, indent="\t", sort_keys=True).replace("\n", "\r\n")
    texts = f" {spaced}\n".encode(), edited('"row"', '"\\u0072\\u006Fw"'), edited(": 0", ": -0")
    assert set(lean(*texts)) == set(lean(TINY))


#: The spellings that are allowed come first.
NUMBERS = (
    "2 2^1 4/2 1^-7*2 6^2*3^-2*2^-1 2*5^0 "
    "02 2. +2 -2 2^ 2^-0 2^01 2* *2 2^1^1 4/2/1 4/0 2/1*1 0 0^0*2 ٢"
)
PARTITIONS = (
    "0 even first-half blocks:1 1 00 -0 0, ,0 0,0 0,2 blocks:0 blocks:01 blocks: blocks:1,1 odd"
)


@pytest.mark.parametrize(
    ("path", "spellings", "proved"),
    [("claim.rank_at_least", NUMBERS, 6), ("parameters.rows", PARTITIONS, 4)],
    ids=["numbers", "partitions"],
)
def test_spellings(path, spellings, proved, lean):
    copies = [changed(TINY, path, spelling) for spelling in (*spellings.split(), "", " 2", "0\n")]
    assert assert_agreement(lean, copies) == copies[:proved]


def with_weights(numerators, matrix):
    """The rank of a diagonal matrix with these entries, which the file holds as `matrix`."""
    certificate = rank(pair([numerators]), sum(map(bool, numerators)), given=True)
    decimal = {"denominator": matrix["denominator"], "rows": [" ".join(map(str, numerators))]}
    certificate["parameters"]["weights_sha256"] = digest([decimal])
    return changed(certificate, "evidence.weights", [matrix])


@pytest.mark.parametrize("kind", TYPES)
def test_floats_have_the_digest_of_their_numerators(kind, lean):
    """Random bits. The lengths cover each padding of base64 and of SHA-256."""
    generator, certificates = np.random.default_rng(0), []
    dtype = np.dtype(TYPES[kind])
    for length in range(1, 150):
        floats = np.frombuffer(generator.bytes(dtype.itemsize * length), dtype)
        exact = [Fraction(x) for x in map(float, floats) if x == 0 or 2.0**-400 < abs(x) < 2.0**400]
        exact += [Fraction(0), Fraction(-3)]
        denominator = math.lcm(*(x.denominator for x in exact))
        matrix = binary([list(map(float, exact))], kind, denominator)
        certificates.append(with_weights([int(x * denominator) for x in exact], matrix))
    assert assert_agreement(lean, certificates) == certificates


def test_floats_at_the_limits(lean):
    good = with_weights(
        [1, -3 * 2**1022, 0], binary([[2.0**-1023, -1.5, -0.0]], "float64", 2**1023)
    )
    bad = [
        with_weights([2**1024], binary([[2.0**1022]], "float64")),
        with_weights([1], binary([[2.0**-1024]], "float64", 2**1024)),
        with_weights([3], binary([[1]], denominator=3)),
        *(with_weights([n], binary([[3 / 8]])) for n in (1, 2)),
        *(with_weights([2**18], binary([[x]], "float16")) for x in (math.inf, math.nan)),
        *(
            with_weights([4], binary([[1]]) | {"float32": text})
            for text in ("AACAPw", "AACAPw=", "AACAPw===", "AACA Pw==", "AACAPw==AA==", "AACAPwA=")
        ),
    ]
    assert assert_agreement(lean, [good, *bad]) == [good]
    assert lean(good | {"version": 1})[0].startswith("refused: ")


def test_rows_in_decimal(lean):
    rows = ["1 -2", f"{10**18} {-(10**36)}", "01 2", "1  2", "1 2 ", "-0 2", "+1 2", "1,2", "1\n2"]
    certificates = []
    for row in rows:
        certificate = with_weights([1, 1], {"denominator": "1", "rows": [row]})
        sha = hashlib.sha256(f"/1\n{row}\n".encode()).hexdigest()
        certificates.append(changed(certificate, "parameters.weights_sha256", sha))
    assert assert_agreement(lean, certificates) == certificates[:2]
