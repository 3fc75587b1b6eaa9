"""The section on the error at each rank or width."""

from fractions import Fraction

from cacsym.powers import Powers
from cacsym.report.document import Drawn, Table
from cacsym.report.errors import error_section
from tests.report.samples import sample


def blocks(kind, name, **options):
    section = error_section(sample(name).proof.errors, Fraction(1, 10), Powers.of(3), **options)
    return [block for block in section.blocks if isinstance(block, kind)]


def pictures(name, **options):
    [drawn] = blocks(Drawn, name, **options)
    return [picture for figure in drawn.figures() for picture in figure.pictures]


def test_the_table_rounds_the_checkers_enclosures_outwards():
    spectrum, [table] = sample("within-rank").spectrum, blocks(Table, "within-rank", of_rank=True)
    assert len(table.rows) == len(spectrum.relative)
    for rank, *cells in table.rows:
        ends = list(map(Fraction, cells))
        derived = spectrum.relative[int(rank) - 1], spectrum.errors[int(rank)]
        for (low, high), exact in zip((ends[:2], ends[2:]), derived, strict=True):
            assert exact.low - 1e-5 < low <= exact.low <= exact.high <= high < exact.high + 1e-5


def test_a_rank_that_suffices_is_not_shown_as_a_width_that_does():
    assert "at most" in pictures("within-rank", of_rank=True)[0]
    errors = pictures("within-rank", of_rank=False, reached=[(Powers.of(9), Fraction(1, 10))])[0]
    assert "at most" not in errors
    assert "reached" in errors
    assert "at most" not in blocks(Table, "within-rank", of_rank=False)[0].head
