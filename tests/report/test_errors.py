"""The section on the error at each rank or width."""

from fractions import Fraction

from cacsym.check import Interval
from cacsym.powers import Powers
from cacsym.report.document import Drawn, Table
from cacsym.report.errors import error_section
from cacsym.report.pictures import spectra
from tests.report.samples import report, sample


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
    errors = pictures("within-rank", of_rank=False, reached=[(Powers.of(6), Fraction(1, 10))])[0]
    assert "at most" not in errors
    assert "reached" in errors
    assert "at most" not in blocks(Table, "within-rank", of_rank=False)[0].head


def test_each_plot_of_errors_marks_the_answer():
    assert report("within-rank", "html").count("answer: 7<") == 2
    assert "answer: 16 to 2^20<" in report("within-purity", "html")
    assert "answer: 4 or more" in report("nats-width", "html")


def test_a_plot_ends_soon_after_the_answer_and_soon_below_epsilon(monkeypatch):
    monkeypatch.setattr(spectra, "finished", lambda axes, _: axes)
    errors = [Interval(*[Fraction(1, 10**z)] * 2) for z in range(200)]
    answer = spectra.ClaimedRange(Powers.of(2), Powers.of(3))
    axes = spectra.draw_errors("rank", errors, errors, Fraction(1, 100), [], answer)
    assert 3 < axes.get_xlim()[1] < 8
    assert -4.5 < axes.get_ylim()[0] < -2
