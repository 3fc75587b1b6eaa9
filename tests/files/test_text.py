from fractions import Fraction

import pytest

from cacsym import InputError
from cacsym.files import text as reader
from tests.files.trees import read_weights

POINTS = ["0.1", "-2.5", "1e-3", "1/3", "7", "0", "12.125", "-0.75", "3", "2.5E+2"]
COMMAS = [x.replace(".", ",") for x in POINTS]
GROUPED = [("1,234", "\n"), ("1,234", ";"), ("-1.234", ";"), ("1.234.567", ";")]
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


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_encodings(read, encoding):
    assert read("Größe\r\n" + "\r\n".join(POINTS), encoding) == EXACT


def test_what_a_bare_comma_is(read):
    assert read("3,5\n" * 5) == [3, 5] * 5
    assert read("3,5\n" * 9 + "3") == [Fraction(7, 2)] * 9 + [3]
    assert read("3,5\n" * 9 + "-0,5") == [Fraction(7, 2)] * 9 + [-0.5]
    assert read("".join(f"{i},5\n" for i in range(10))) == [5] * 10


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("3,5\n" * 7, "found 14; there are 7 if the commas are decimal signs"),
        ("3,05\n" * 5, "expected 10 weights, found 5"),
        ("3,5\n" * 10, "found 20; there are 10 if the commas are decimal signs"),
        *((f"{x}{gap}" + f"1{gap}" * 9, "decimal sign or group thousands") for x, gap in GROUPED),
        ("1.234;" + "0,5;" * 9, "either may group thousands"),
        ("1.234,5;" * 10, "not one number"),
        ("".join(f"{i},0.5\n" for i in range(5)), "found 5; column 1 was taken for an index"),
        ("0\n" + "0.5\n" * 9, "line 1: the cells may be a header"),
        ("0,1\n" + "7,5\n" * 4, "line 1: the cells may be a header"),
        ("n,a,b\n1,7,7\n2,5,5\n3,7,7", "the first column may be an index"),
        ("0,7,7\n1,5,5\n2,7,7", "the first column may be an index"),
        ("one\n" + "1\n" * 9, 'found 9; line 1, "one", was taken for a header'),
        ("1 200,5;2\n" + "1;2\n" * 4, 'found 11; the space in "1 200" separates numbers'),
        ("nan\n" + "1\n" * 9, 'line 1, weight 0: .*"nan"'),
        ("1\n" * 4 + "\n-inf\n" + "1\n" * 5, 'line 6, weight 4: .*"-inf"'),
        ("1\n" * 9 + "0.5x", "line 10, weight 9"),
        ("1\n" * 10 + "Total 10", 'line 11.*"Total"'),
        ("", "found 0"),
        ("12\0003", "binary data"),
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


FLOATS = ["0.5", "-1.25", "2.0", "0.75", "-3.0", "1.5", "0.25", "4.0", "-0.5", "2.5"]
#: The header for some column numbers, and a row for its number and cells.
WRITERS = {
    "pandas": (lambda n: ",".join(["", *map(str, n)]), lambda i, c: ",".join([str(i), *c])),
    "pandas, names": (lambda n: "," + ",".join("abcdefghij"[: len(n)]), "{0},{1}"),
    "pandas, text index": (lambda n: ",".join(["", *map(str, n)]), "row {0},{1}"),
    "pandas, named index": (lambda n: ",".join(["index", *map(str, n)]), "{0},{1}"),
    "pandas, two indices": (lambda n: ",".join(["", "", *map(str, n)]), "0,{0},{1}"),
    "pandas, no index": (lambda n: ",".join(map(str, n)), lambda i, c: ",".join(c) or '""'),
    "pandas, tabs": (lambda n: "\t".join(["", *map(str, n)]), lambda i, c: "\t".join([str(i), *c])),
    "pandas, spaces": (lambda n: " ".join(["", *map(str, n)]), lambda i, c: " ".join([str(i), *c])),
    "R write.csv": (
        lambda n: ",".join(['""', *(f'"V{j + 1}"' for j in n)]),
        lambda i, c: ",".join([f'"{i + 1}"', *c]),
    ),
    "R write.csv2": (
        lambda n: ";".join(['""', *(f'"V{j + 1}"' for j in n)]),
        lambda i, c: ";".join([f'"{i + 1}"', *c]).replace(".", ","),
    ),
    "R write.table": (
        lambda n: " ".join(f'"V{j + 1}"' for j in n),
        lambda i, c: " ".join([f'"{i + 1}"', *(x or "NA" for x in c)]),
    ),
}


def written(writer, cells, width):
    header, row = WRITERS[writer]
    rows = enumerate(cells[at : at + width] for at in range(0, len(cells), width))
    lines = [row(i, c) if callable(row) else row.format(i, ",".join(c)) for i, c in rows]
    return "\n".join([header(range(width)), *lines])


@pytest.mark.parametrize("width", [1, 2, 5, 10])
@pytest.mark.parametrize("writer", WRITERS)
def test_a_header_or_an_index_is_never_a_weight(read, writer, width):
    assert read(written(writer, FLOATS, width)) == list(map(Fraction, FLOATS))
    for hole in range(10):
        with pytest.raises(InputError, match=rf"line {2 + hole // width}, .*(empty|NA)"):
            read(written(writer, [*FLOATS[:hole], "", *FLOATS[hole + 1 :]], width))
    for rows in range(1, 12):
        if rows * width != 10:
            with pytest.raises(InputError, match=f"found {rows * width}"):
                read(written(writer, (FLOATS[2:] * 14)[: rows * width], width))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,2,,3,4,5,6,7,8,9,1", "line 1, column 3: the cell is empty"),
        (",5\n" + "7,8\n" * 4 + "9,", "line 1, column 1: the cell is empty"),
        ("7\t8\t9\n7\t\t9\n7\t8\t9\n7\t8\t", "line 2, column 2: the cell is empty"),
        ("".join(f"{i},\n" for i in range(10)), "line 1, column 2: the cell is empty"),
        ("7,8\n" * 4 + "7,\n", "found 9; line 5 has an empty cell"),
        ("7\n" * 4 + "\n" + "7\n" * 5, "found 9; line 5 has an empty cell"),
        *((f"{x}\n" + "1\n" * 10, f'line 1, .*"{x}"') for x in ["NA", "None", "#N/A", "#DIV/0!"]),
        (",a\n0,#DIV/0!\n" + "".join(f"{i + 1},7\n" for i in range(10)), "line 2, column 2"),
        ("index\n" + "\n".join("0123456789"), "found 0; .* taken for an index"),
        (';7\n""\n;8', "line 2, column 2: the cell is empty"),
        ("0.5,oops\n" + "0.5,1.5\n" * 5, 'line 1, column 2, .*"oops"'),
        ('"1\n2"\n' + "1\n" * 9, "line 2"),
        ('"1 234",' * 10, '"1 234"'),
        ("W0,2,3,4,5,6,7,8,9\nW1,1,2,,,,,,", "cell is empty"),
    ],
)
def test_a_missing_or_misplaced_value_is_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "0 1 2 3 4\n5 6 7 8 9",
        "0.0;1.000;2.000;3.000;4.000\n5;6;7;8;9",
        "0,1\n2,3,4,5\n6,7,8,9",
        "\n".join("0123456789"),
        "Run 7,,,,\n,0,1,,\n,2,3,4,5\n,6,7,8,9",
        "0\t1\n\t2\t3\t\t4\t5\n\t6\t7\t\t8\t9",
        ",a,b,\n" + "".join(f"{i},{2 * i},{2 * i + 1},\n" for i in range(5)),
        ",0.0,1.0\n" + "".join(f"{i}.0,{2 * i},{2 * i + 1}\n" for i in range(5)),
        "0,1\n2 3, 4 5\n6 7, 8 9",
        "# W1\n0 1\n# W0\n2 3 4 5\n6 7 8 9",
    ],
)
def test_weights_that_look_like_labels_or_padding(read, text):
    assert read(text) == list(range(10))
