"""`python -m tests.threads FOLDER` calls the whole public API from threads that start together.

It needs a new process, since the first calls load the modules. Then it makes each call again alone.
"""

import decimal
import gc
import os
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import flint

import cacsym

ROOT = Path(__file__).parents[1]
SINE, FIGURE = (ROOT / "certificates" / f"{name}.json" for name in ("sine_tanh", "figure-2_shared"))


def given():
    return cacsym.load_network("1,2,2,2", weights=[f"{n % 7 - 3}.{n}5" for n in range(26)])


def save_and_load(folder):
    cacsym.save_network(given(), folder / "network.json")
    return cacsym.load_network(folder / "network.json")


def smooth(folder):
    layer = cacsym.feedforward.Layer([[2**400, "1/3"]], [-(2**400)], "tanh")
    return cacsym.feedforward.evaluate(cacsym.feedforward.FeedForward([layer]), [1, 1])


def sweep(folder):
    (folder / "m.toml").write_text('version = 1\n[[set]]\nname = "a"\nrs = [1, 2, 2]\n')
    cacsym.build(folder / "m.toml")
    return (folder / "a.json").read_text()


CALLS = {
    "approximate": lambda _: cacsym.approximate("sin(x) + 1/3", "1e-2").text,
    "build": sweep,
    "certify": lambda _: cacsym.certify([1] + [3] * 16 + [2]).text,
    "crosscheck": lambda _: cacsym.crosscheck(FIGURE),
    "diagnose": lambda _: cacsym.diagnose(given()),
    "evaluate": lambda _: cacsym.evaluate(given(), [[1, "0.25"]] * 4),
    "explain": lambda _: cacsym.explain(cacsym.Certificate.load(SINE), "html"),
    "export_isabelle": lambda folder: cacsym.export_isabelle(FIGURE, folder)[0].read_text(),
    "flatten": lambda _: cacsym.flatten(given()),
    "from_networkx": lambda _: cacsym.from_networkx(cacsym.to_networkx(given())),
    "load_network": save_and_load,
    "pieces": lambda _: cacsym.pieces(ROOT / "examples" / "sawtooth-4.json").text,
    "polynomial": lambda _: cacsym.polynomial([2, 3, 2, 2]).render("latex"),
    "precision": lambda _: cacsym.explain(cacsym.precision([1, 3, 3, 3], 24), "html"),
    "rank": lambda _: cacsym.explain(cacsym.rank(given(), "even"), "html"),
    "verify": lambda _: cacsym.verify(SINE),
    "feedforward.evaluate": smooth,
    "Powers": lambda _: cacsym.certify([1] + [3] * 16).claim.width_at_least > 2**25000,
}


def settings():
    limits = sys.getrecursionlimit(), sys.get_int_max_str_digits()
    return flint.ctx.prec, gc.isenabled(), gc.get_threshold(), limits, os.getcwd()


def main(folder):
    def call(name, place):
        (home := folder / f"{name}-{place}").mkdir()
        return CALLS[name](home)

    def call_in_thread(name, place):
        decimal.setcontext(decimal.Context(prec=1, traps=[decimal.Inexact, decimal.FloatOperation]))
        start.wait()
        return call(name, place)

    flint.ctx.prec = 17
    sys.setswitchinterval(1e-4)
    before, start = settings(), Barrier(2 * len(CALLS))
    with ThreadPoolExecutor(start.parties) as pool:
        calls = {(n, i): pool.submit(call_in_thread, n, i) for i in range(2) for n in CALLS}
    assert settings() == before
    flint.ctx.prec, filters = 53, list(warnings.filters)
    alone = {name: call(name, "alone") for name in CALLS}
    assert warnings.filters == filters
    assert [name for (name, _), result in calls.items() if result.result() != alone[name]] == []


if __name__ == "__main__":
    main(Path(sys.argv[1]))
