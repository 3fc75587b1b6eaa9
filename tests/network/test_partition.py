import pytest
from hypothesis import given
from hypothesis import strategies as st

from cacsym import InputError, LimitError, rank
from cacsym.network.partition import Partition


@given(st.integers(2, 9), st.integers(1, 9), st.data())
def test_each_form_has_the_rows_of_its_definition(width, height, data):
    inputs = width * height
    block = data.draw(st.integers(1, inputs - 1))
    definitions = {
        "even": lambda v: v % 2 == 0,
        "first-half": lambda v: v < inputs // 2,
        f"blocks:{block}": lambda v: v // block % 2 == 0,
        f"checkerboard:{width}": lambda v: (v // width + v % width) % 2 == 0,
        f"left-half:{width}": lambda v: v % width < width // 2,
    }
    for rows, is_row in definitions.items():
        partition = Partition.parse(rows, inputs)
        assert partition.variables(inputs) == list(filter(is_row, range(inputs)))
        assert Partition(str(partition)) == partition == Partition.parse(partition, inputs)


def test_a_certificate_lists_the_pixels():
    assert rank([1, 2, 2, 2], "checkerboard:2").data["parameters"]["rows"] == "0,3"


@pytest.mark.parametrize(
    "rows", ["checkerboard:0", "checkerboard:3", "left-half:1", "left-half:16"]
)
def test_a_width_that_fits_no_image_is_refused(rows):
    with pytest.raises(InputError, match="the image's width"):
        Partition.parse(rows, 8)


def test_an_image_too_large_to_list_is_refused():
    with pytest.raises(LimitError, match="use even"):
        Partition.parse("checkerboard:4", 2**64)
