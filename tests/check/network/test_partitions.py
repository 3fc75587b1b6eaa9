from itertools import combinations

import pytest

from cacsym.check.core.fields import Field
from cacsym.check.network.partitions import read_partition
from tests.support.literal import is_row
from tests.support.outcomes import refusal


def partition(text, inputs, variables=None):
    return read_partition(Field({"rows": text})["rows"], inputs, variables).pattern


@pytest.mark.parametrize("variables", [None, [3, 1, 4, 10, 5, 9, 2, 6, 0, 8, 7, 12, 11]])
@pytest.mark.parametrize(
    "text", ["even", "first-half", "blocks:1", "blocks:3", "blocks:4", "blocks:13", "0", "2,3,7,12"]
)
def test_runs_of_inputs_get_one_answer_only_if_they_are_alike(text, variables):
    found = partition(text, 13, variables)
    sides = ["row" if is_row(text, v, 13) else "column" for v in variables or range(13)]
    alike = {}
    for start, end in combinations(range(14), 2):
        run, answer = sides[start:end], found(start, end - start)
        assert answer == run[0] if len(set(run)) == 1 else isinstance(answer, int)
        assert alike.setdefault((answer, len(run)), run) == run


def test_a_periodic_partition_has_few_answers():
    assert {partition("blocks:3", 99)(start, 5) for start in range(90)} == set(range(6))


def test_the_last_of_the_most_inputs_can_be_named():
    last = 2**128 - 1
    assert partition(str(last), last + 1)(last, 1) == "row"
    assert partition(f"blocks:{last}", last + 1)(last, 1) == "column"


@pytest.mark.parametrize(
    "text", ["", "odd", "blocks:0", "blocks:", "0,", "0, 1", "01", "-1", "9" * 41, [0], "even\n"]
)
def test_a_malformed_partition(text):
    assert refusal(partition, text, 4).startswith(
        "rejected: rows: expected even, first-half, blocks:K or a list of variables, found"
    )


@pytest.mark.parametrize("text", ["4", "1,0,2,3", "0,1,1,2", "0,1,4"])
def test_variables_out_of_order_or_range(text):
    found = refusal(partition, text, 4)
    assert found == f'rejected: rows: expected increasing variables below 4, found "{text}"'


def test_a_long_list_is_shortened_in_a_sentence():
    def name(rows):
        field = Field({"rows": ",".join(map(str, rows))})["rows"]
        return str(read_partition(field, 999))

    assert name(range(10, 37)) == ",".join(map(str, range(10, 37)))
    start = ",".join(map(str, range(10, 30)))
    assert name([*range(10, 36), 100]) == f"{start},... (27 variables, in rows)"
    assert name([*range(10, 29), *range(100, 110)]).endswith(",28,... (29 variables, in rows)")
