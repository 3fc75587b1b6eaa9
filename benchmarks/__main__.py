"""Measure, print the tables, and rewrite each part of docs/performance.md that was run whole."""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks import comparison, measure, page, targets

PAGE = measure.ROOT / "docs" / "performance.md"
PARTS = ("comparison", "targets", *targets.GROUPS)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; everything if none")
    add("--timeout", type=float, default=10, help="seconds for one case of the comparison")
    add("--partitions", default="5000", metavar="N", help="how many to sample, or `all`")
    add("--trees", type=int, default=2000, metavar="N", help="how many random trees")
    add("--page", type=Path, default=PAGE, metavar="FILE")
    options = parser.parse_args()
    parts = options.parts or ["comparison", "targets"]
    for part in parts:
        if part not in PARTS:
            parser.error(f"expected one of {', '.join(PARTS)}, found {part}")

    results = comparison.compare(options.timeout) if "comparison" in parts else None
    if results:
        text = page.comparison(results, options.timeout)
        print(text, end="\n\n")
        page.rewrite(options.page, "comparison", text)
    try:
        _targets([name for name in targets.GROUPS if {name, "targets"} & {*parts}], options)
    finally:
        if results:  # last, because Matplotlib would count towards every later peak
            page.plot(results, options.timeout, options.page.with_suffix(".png"))


def _targets(groups: list[str], options: argparse.Namespace) -> None:
    tables: dict[str, list[targets.Row]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        setting = targets.Setting(Path(scratch), options.timeout, options.partitions, options.trees)
        for title, group in map(targets.GROUPS.__getitem__, groups):
            for row in group(setting):
                print(f"{row.job}: {row.measured}", file=sys.stderr)
                tables.setdefault(title, []).append(row)
    if tables:
        print(text := page.targets(tables))
        if len(groups) == len(targets.GROUPS):
            page.rewrite(options.page, "targets", text)
            page.rewrite(options.page, "headlines", page.headlines(tables))
            if options.page == PAGE:
                page.rewrite(measure.ROOT / "README.md", "headlines", page.headlines(tables))


if __name__ == "__main__":
    main()
