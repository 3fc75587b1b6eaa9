"""`python -m benchmarks.zoo FOLDER` prints the table of docs/performance.md.

The folder holds `.psdd` files of the Circuit Model Zoo, which are no part of this project.
"""

import sys
import tempfile
from pathlib import Path
from statistics import median

import cacsym
from benchmarks.measure import Run
from benchmarks.targets.rows import Setting, prove
from cacsym.powers import Powers

_MANY_VARIABLES = 100


def _short(number: Powers) -> str:
    return f"{int(number):,}" if number < 10**5 else f"2^{number.log2():.1f}"


def main(folder: Path) -> None:
    print("| PSDD | Variables | Rank | Share of the logarithm |\n|---|---|---|---|")
    shares, runs = list[float](), list[Run]()
    with tempfile.TemporaryDirectory() as scratch:
        for path in sorted(folder.glob("*.psdd")):
            setting = Setting(Path(scratch), 0, "", 0)
            proof = prove(setting, "rank", path, "--rows", "even", seconds=60)
            least, most = (Powers.parse(proof.claim[f"rank_at_{end}"]) for end in ("least", "most"))
            share = least.log2() / most.log2() if least < most else 1
            inputs = cacsym.load_network(path).inputs
            shares += [share] * (inputs >= _MANY_VARIABLES)
            runs += proof.made, proof.verified
            bounds = " to ".join(dict.fromkeys(map(_short, (least, most))))
            print(f"| `{path.stem}` | {inputs:,} | {bounds} | {share:.0%} |", flush=True)
            print(path.stem, proof.made, proof.verified, file=sys.stderr)
    print(f"\nMedian share from {_MANY_VARIABLES} variables on: {median(shares):.0%}")
    print(f"Slowest: {max(runs, key=lambda run: run.seconds)}")
    print(f"Largest: {max(runs, key=lambda run: run.megabytes)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
