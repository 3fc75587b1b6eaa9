import gc
import os
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from cacsym.cli import main

# As the command does. Workers that each take every core make the small fits several times slower.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# Hypothesis also draws constants from whatever modules are loaded, which would tie the examples
# to the order of the tests: importing cacsym.report changed 12 of 50 seeded examples. No setting
# turns that off, so this uses its insides, and pyproject.toml pins its release.
providers._get_local_constants = lambda: providers._local_constants

# These import `resource`, which Windows lacks.
collect_ignore = ["test_fuzz.py", "test_benchmarks.py"] if sys.platform == "win32" else []
collect_ignore.append("interop")  # it runs only when named, as `make test-interop` does


def pytest_collection_finish():
    """The thousands of collected tests live to the end, so the garbage collector can skip them."""
    gc.freeze()


class Result(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def data():
    return Path(__file__).parent / "data"


@pytest.fixture
def cli(capsys):
    """Run `cacsym ARGUMENTS...` in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Result(stop.value.code or 0, *capsys.readouterr())

    return run
