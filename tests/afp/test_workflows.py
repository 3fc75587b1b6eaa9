import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from cacsym.afp.sources import RECORD

ROOT = Path(__file__).parents[2]
WORKFLOWS = {
    "ours": (ROOT / ".github" / "workflows" / "ci.yml").read_text("utf-8"),
    "users": re.search(r"(?s)```yaml.*?\n(.*?)```", (ROOT / "docs/ci.md").read_text("utf-8"))[1],
}


@pytest.mark.parametrize("whose", WORKFLOWS)
def test_the_pinned_commit_is_the_recorded_one(whose):
    (pinned,) = re.findall("[0-9a-f]{40}", WORKFLOWS[whose])
    assert json.loads(RECORD.read_text("utf-8"))["origin"].endswith(pinned)


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on the PATH")
@pytest.mark.parametrize("whose", WORKFLOWS)
def test_actionlint_accepts_it(whose):
    run = subprocess.run(
        ["actionlint", "-"], input=WORKFLOWS[whose], text=True, capture_output=True
    )
    assert run.returncode == 0, run.stdout
