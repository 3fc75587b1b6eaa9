from fractions import Fraction

import pytest

from cacsym import InputError
from cacsym.files import text as reader
from tests.files.trees import read_weights

POINTS = ["0.1", "-2.5", "1e-3", "1/3", "7", "0", "12.125", "-0.75", "3", "2.5E+2"]
COMMAS = [x.replace(".", ",") for x in POINTS]
EXACT = list(map(Fraction, POINTS))


@pytest.fixture
def read(tmp_path):
    def run(text, encoding="utf-8"):
        (tmp_path / "W.CSV").write_bytes(text.encode(encoding))
        return read_weights(tmp_path / "W.CSV")

    return run


@pytest.mark.parametrize(
    "text",
    [
        *(between.join(POINTS) for between in ["\n", "\r\n\r\n", "\r", ",", ", ", " ", "\t", ";"]),
        *(between.join(COMMAS) for between in [";", ";\n", "\n", "\t"]),
        ",".join(f'"{x}"' for x in COMMAS),
        ",".join(POINTS[:4]) + ",,\n,,,\n" + ",".join(POINTS[4:]),
        "Weights for rs 1,2,2\n\nvalue\n" + "\n".join(POINTS),
        '"10 weights"\n' + "\n".join(POINTS),
        "sep=;\n" + ";".join(COMMAS),
        "# saved by numpy\n" + "\n".join(f"{x}  # note 1" for x in POINTS),
        ",".join(f"w{i}" for i in range(10)) + "\n" + ",".join(POINTS),
        ",".join(map(str, range(10))) + "\n" + ",".join(POINTS),
        ",0\n" + "".join(f"{i},{x}\n" for i, x in enumerate(POINTS)),
        "name;value\n" + "".join(f"w{i};{x}\n" for i, x in enumerate(COMMAS)),
        "\n".join(POINTS).replace("-2", "−2"),
        "[" + ", ".join(f'"{x}"' for x in POINTS) + "]",
    ],
)
def test_files_as_people_save_them(read, text):
    assert read(text) == EXACT


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(read, encoding):
    assert read("Größe\r\n" + "\r\n".join(POINTS), encoding) == EXACT


def test_the_count_settles_what_a_comma_is(read):
    assert read("3,5\n" * 5) == [3, 5] * 5
    assert read("3,5\n" * 10) == [Fraction(7, 2)] * 10
    assert read("".join(f"{i},5\n" for i in range(10))) == [5] * 10


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("3,5\n" * 7, "found 14; there are 7 if the commas are decimal signs"),
        ("3,05\n" * 5, "expected 10 weights, found 5"),
        ("1,234\n" * 10, "decimal sign or group thousands"),
        ("1.234;" + "0,5;" * 9, "either may group thousands"),
        ("1.234,5;" * 10, "not one number"),
        ("".join(f"{i},0.5\n" for i in range(5)), "found 5; column 1 was taken for an index"),
        ("0\n" + "0.5\n" * 10, "found 11; line 1 .* pandas's header"),
        ("one\n" + "1\n" * 9, 'found 9; line 1, "one", was taken for a header'),
        ("nan\n" + "1\n" * 9, 'line 1, weight 0: .*"nan"'),
        ("1\n" * 4 + "\n-inf\n" + "1\n" * 5, 'line 6, weight 4: .*"-inf"'),
        ("1\n" * 9 + "0.5x", "line 10, weight 9"),
        ("1\n" * 10 + "Total 10", 'line 11.*"Total"'),
        ("", "found 0"),
        ("1\0002", "binary data"),
    ],
)
def test_the_message_names_the_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_file_that_is_far_too_long_is_not_cut_up(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "SPARE_WORDS", 5)
    (path := tmp_path / "w.txt").write_text("1 " * 10 + "#" + " commentary" * 34)
    assert read_weights(path) == [1] * 10
    path.write_text("1 " * 10 + "#" + " commentary" * 35)
    with pytest.raises(InputError, match="expected 10 weights, found over 45 words"):
        read_weights(path)
