import shutil
from pathlib import Path

FROZEN = Path(__file__).parents[1] / "frozen" / "v1" / "manifest"


def frozen_copy(folder):
    return shutil.copytree(FROZEN, folder) / "parameters.toml"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def statuses(outcomes):
    return [outcome.status for outcome in outcomes]
