"""These tests need Lean. `make formal` runs them, and `make test` does not."""

import json
import shutil
import subprocess

import pytest

from cacsym.formal import program


@pytest.fixture(scope="session", autouse=True)
def checker(tmp_path_factory):
    """The program, built as for a user into a new cache. Lake reuses the checkout's results."""
    cache = tmp_path_factory.mktemp("cache")
    if (program.PROJECT / ".lake").exists():
        shutil.copytree(program.PROJECT / ".lake", cache / "build" / ".lake")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(program, "cache_folder", lambda: cache)
        yield program.build_program(print)


@pytest.fixture
def lean(checker, tmp_path):
    """What the formal checker alone says of each certificate, given as data or as bytes."""

    def run(*certificates):
        names = [f"{i}.json" for i in range(len(certificates))]
        for name, data in zip(names, certificates, strict=True):
            content = data if isinstance(data, bytes) else json.dumps(data).encode()
            (tmp_path / name).write_bytes(content)
        done = subprocess.run([checker, *names], cwd=tmp_path, capture_output=True, timeout=300)
        lines = [line.partition(": ") for line in done.stdout.decode().splitlines()]
        assert [name for name, _, _ in lines] == names, done.stderr
        answers = [answer for _, _, answer in lines]
        assert (done.returncode == 0) == all(answer.startswith("proved: ") for answer in answers)
        return answers

    return run
