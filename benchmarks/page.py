"""The tables and the plot of docs/performance.md."""

import os
import platform
import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path

from benchmarks import measure
from benchmarks.comparison import LADDERS, TITLES, Results


def comparison(results: Results) -> str:
    """The largest case that each tool finishes in each job."""

    def largest(runs: Mapping[str, measure.Run]) -> str:
        finished = [f"`{case}`: {run.time}" for case, run in runs.items() if not run.failure]
        return finished[-1] if finished else ""

    jobs = "derive", "prove"
    rows = ([t, *(largest(results[job].get(t, {})) for job in jobs)] for t in results["derive"])
    return table(["Tool", *(TITLES[job] for job in jobs)], rows)


def machine() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    software = [f"Python {platform.python_version()}"]
    software += [f"{name} {version(name)}" for name in ("python-flint", "NumPy", "SymPy")]
    if shutil.which("Singular"):
        banner = measure.run("Singular", "--version", timeout=10).output
        software += [f"Singular {found}" for found in re.findall(r"version (\S+)", banner)[:1]]
    return (
        f"Measured on {named[1] if named else platform.machine()}, {os.cpu_count()} cores, "
        f"{memory:.0f} GiB, {platform.system()}, with {', '.join(software)}."
    )


def rewrite(page: Path, section: str, text: str) -> None:
    """Replace what stands between the section's two markers."""
    start, end = f"<!-- {section} -->", f"<!-- /{section} -->"
    before, _, rest = page.read_text("utf-8").partition(start)
    if end not in rest:
        raise SystemExit(f"{page} lacks the markers {start} and {end}")
    page.write_text(f"{before}{start}\n{text}\n{end}{rest.partition(end)[2]}", "utf-8")


def plot(results: Results, timeout: float, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(12, 4.8), layout="constrained")
    colours = {tool: f"C{i}" for i, tool in enumerate(results["derive"])}
    panels = figure.subplots(1, len(results), sharey=True)
    for axes, (job, by_tool) in zip(panels, results.items(), strict=True):
        for tool, runs in by_tool.items():
            times = [run.seconds for run in runs.values() if not run.failure]
            width = 2.5 if tool == "cacsym" else 1.2
            axes.plot(times, "o-", color=colours[tool], label=tool, linewidth=width, markersize=4)
            if len(times) < len(runs):
                stall = [*times[-1:], timeout]
                steps = range(len(runs) - len(stall), len(runs))
                axes.plot(steps, stall, ":x", color=colours[tool], markevery=[-1])
        axes.set_xticks(range(len(LADDERS[job])), LADDERS[job], rotation=45, ha="right")
        axes.set(title=TITLES[job], yscale="log")
        axes.grid(axis="y", alpha=0.3)
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel(f"seconds (×: refused, or over {timeout:g} s)")
    legend = panels[0].get_legend_handles_labels()
    figure.legend(*legend, loc="outside upper center", ncols=len(colours), frameon=False)
    figure.savefig(path, dpi=100)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
