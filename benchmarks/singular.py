"""The same jobs as Singular scripts, which build the minor with its Kronecker product."""

from collections.abc import Sequence
from itertools import count

from benchmarks.cases import Case, count_weights, witness_weights


def script(job: str, case: Case) -> str:
    """It prints the time in microseconds, and then the number of terms or the value."""
    if job == "derive":
        weights = [f"w({i})" for i in range(count_weights(case.rs, case.shared))]
        variables, result = f"w(0..{len(weights) - 1})", "size(p)"
    else:
        weights, variables, result = [str(w) for w in witness_weights(case.rs)], "x", "p"
    return "\n".join(
        [
            'system("--ticks-per-sec", 1000000);',
            f"ring R = 0, ({variables}), dp;",
            "int start = rtimer;",
            *_minor(case, weights),
            "poly p = det(A);",
            f"rtimer - start; {result}; quit;",
        ]
    )


def _minor(case: Case, weights: Sequence[str]) -> list[str]:
    rs, r, numbers = case.rs, min(case.rs[-2:]), count()
    lines: list[str] = []

    def define(formula: str, shape: str = "") -> str:
        name = f"m{next(numbers)}"
        lines.append(f"matrix {name}{shape} = {formula};")
        return name

    def channels(level: int, offset: int) -> list[str]:
        rows, columns = rs[level], rs[level + 1]
        wanted = range(1 if level == 0 else rows)
        W = [weights[offset + i * columns : offset + (i + 1) * columns] for i in wanted]
        if level == len(rs) - 2:
            return [define(", ".join(row[:r]), f"[1][{r}]") for row in W]
        offset += rows * columns
        skip = 0 if case.shared else count_weights(rs[level + 1 :], False)
        left, right = channels(level + 1, offset), channels(level + 1, offset + skip)
        join = "transpose({}) * {}" if level == len(rs) - 3 else "tensor({}, {})"
        pooled = [define(join.format(a, b)) for a, b in zip(left, right, strict=True)]
        return [define(" + ".join(map("{} * {}".format, row, pooled))) for row in W]

    (root,) = channels(0, 0)
    return [*lines, f"matrix A = {root};"]
