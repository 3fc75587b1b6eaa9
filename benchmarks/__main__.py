"""Measure, print the tables, and rewrite them in docs/performance.md."""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks import comparison, measure, page
from benchmarks.figures import TABLES
from benchmarks.figures.bench import Bench

PAGE = measure.ROOT / "docs" / "performance.md"
PARTS = ("comparison", *TABLES)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"print only these, of: {', '.join(PARTS)}")
    add("--timeout", type=float, default=10, help="seconds for one case of the comparison")
    options = parser.parse_args()
    for part in options.parts:
        if part not in PARTS:
            parser.error(f"expected one of {', '.join(PARTS)}, found {part}")

    sections, results = {"machine": page.machine()}, None
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), options.timeout)
        for part in options.parts or PARTS:
            if part == "comparison":
                results = comparison.compare(options.timeout)
                sections[part] = page.comparison(results)
            else:
                sections[part] = _measure(part, bench)
            print(sections[part], end="\n\n", flush=True)
    if results and not options.parts:
        for section, text in sections.items():
            page.rewrite(PAGE, section, text)
        page.rewrite(measure.ROOT / "README.md", "headlines", sections["headlines"])
        # Last, because Matplotlib would count towards every later peak.
        page.plot(results, options.timeout, PAGE.with_suffix(".png"))


def _measure(name: str, bench: Bench) -> str:
    rows = []
    for row in TABLES[name].measure(bench):
        print(*row, sep="; ", file=sys.stderr)
        rows.append(row)
    return page.table(TABLES[name].header, rows) if rows else "Not measured."


if __name__ == "__main__":
    main()
