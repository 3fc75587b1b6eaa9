"""One tool on one job, timed inside its own process: `python -m benchmarks.tools JOB TOOL CASE`.

It prints the best time in seconds, and then a result that all the tools must agree on.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import cacsym
from benchmarks.cases import Case, count_weights, witness_weights

Work = Callable[[], object]
_REPEAT_SECONDS = 1.5
_MOST_REPEATS = 20


def derive(tool: str, case: Case) -> Work:
    """The result is the number of terms, if there is an expansion."""
    if tool == "python-flint":
        from benchmarks import baseline

        return lambda: len(baseline.expand(case.rs, case.shared))
    if tool == "cacsym --expand":
        return lambda: len(cacsym.polynomial(_network(case)).expand())
    if tool == "cacsym":
        return lambda: cacsym.polynomial(_network(case)).render() and None
    import sympy

    names = [f"w{i}" for i in range(count_weights(case.rs, case.shared))]
    if tool == "SymPy Matrix":
        det = partial(_matrix_det, case, sympy.symbols(names))
        return lambda: len(sympy.Add.make_args(sympy.expand(det())))
    ring = sympy.ZZ[tuple(sympy.symbols(names))]
    return lambda: len(_domain_det(case, ring.gens, ring))


def prove(tool: str, case: Case) -> Work:
    """The result is p at the paper's witness; cacsym returns a certificate instead."""
    if tool == "cacsym":
        return lambda: cacsym.certify(_network(case)) and None
    from benchmarks import baseline

    weights = witness_weights(case.rs)
    if tool == "python-flint":
        return lambda: baseline.dense_determinant(case.rs, weights)
    import sympy

    if tool == "SymPy Matrix":
        return lambda: _matrix_det(case, weights)
    return lambda: _domain_det(case, weights, sympy.ZZ)


def verify(tool: str, case: Case) -> Work:
    from cacsym.check import check_text

    text = cacsym.certify(_network(case)).text
    return lambda: check_text(text) and None


def _network(case: Case) -> "cacsym.Network":
    from cacsym.network import Network, deep_model

    return Network(deep_model(case.rs), case.shared)


def _matrix_det(case: Case, weights: Any) -> Any:
    import sympy

    from benchmarks.baseline import minor

    sympy.core.cache.clear_cache()
    return sympy.Matrix(minor(case.rs, weights, case.shared)).det()


def _domain_det(case: Case, weights: Any, domain: Any) -> Any:
    from sympy.polys.matrices import DomainMatrix

    from benchmarks.baseline import minor

    rows = [list(map(domain, row)) for row in minor(case.rs, weights, case.shared)]
    return DomainMatrix(rows, (len(rows), len(rows)), domain).det()


def main(job: str, tool: str, case: str) -> None:
    prepare = {"derive": derive, "prove": prove, "verify": verify}[job]
    prepare(tool, Case.parse("1,2,2"))()  # every import is paid here
    work = prepare(tool, Case.parse(case))
    times: list[float] = []
    while sum(times) < _REPEAT_SECONDS and len(times) < _MOST_REPEATS:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    print(min(times), "" if result is None else result)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except cacsym.LimitError as error:
        sys.exit(error.exit_code)
