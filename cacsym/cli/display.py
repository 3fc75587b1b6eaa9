"""The program that draws a command's progress, as a line that it erases in the end.

It is a process of its own, since a call to FLINT stops every thread of the command. It runs by its
path and imports nothing of cacsym, so a quick command pays next to nothing for it.

Its arguments are the time at which the command began, and the time at which to appear. Each line of
its input is a stage in JSON: `[words, done, total]`. It draws on its output until its input ends.
"""

import json
import signal
import sys
import time
from threading import Thread
from typing import Any

_FRAME = 0.1  #: seconds


def main(began: float, appears: float) -> None:
    for ending in (signal.SIGINT, signal.SIGTERM):  # these end the command, and so the input
        signal.signal(ending, signal.SIG_IGN)
    stage: list[Any] = ["", 0, None]

    def follow() -> None:
        for line in sys.stdin:
            stage[:] = json.loads(line)

    command = Thread(target=follow, daemon=True)
    command.start()
    command.join(appears - time.time())
    if not command.is_alive():
        return

    from rich import progress, table

    one_line = table.Column(no_wrap=True, max_width=48)
    line = progress.Progress(
        progress.SpinnerColumn("line"),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False, table_column=one_line),
        progress.BarColumn(12),
        progress.TimeRemainingColumn(),
        get_time=time.time,
        auto_refresh=False,
        transient=True,
    )
    task = line.add_task(stage[0], total=None)
    line.tasks[0].start_time = began
    if command.is_alive() and line.console.is_interactive:
        with line:
            while command.is_alive():
                words, done, total = stage
                line.update(task, description=words, completed=done, total=total, refresh=True)
                command.join(_FRAME)
    command.join()


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
