"""Each command and its Python call, on a usual input and on ten times as much.

Each is timed in a new process, with nothing cached. The command's time includes starting Python.
The call's does not, though it includes the libraries that the call imports.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

PYTHON = """
import sys, time, armsrace, armsrace_analysis as analysis, armsrace_export as exporting
start = time.perf_counter()
{}
print(time.perf_counter() - start, file=sys.stderr)
"""
STUDY = """
experiment = "tag/quick"
treatments.wide = {{ genome.hidden = 12 }}
treatments.narrow = {{ genome.hidden = 3 }}
seeds = {seeds}
"""


class Job(NamedTuple):
    words: str
    call: str
    makes_input: bool = False


AT_REST = [Job("--help", ""), Job("list", "armsrace.catalogue()")]
ON_A_RUN = [
    Job("run input.toml --out stored", "armsrace.run('input.toml', out='stored')", True),
    Job("resume stored", "armsrace.resume('stored')"),
    Job("table stored history", "list(armsrace.Run('stored').table('history'))"),
    Job("table stored games", "sum(1 for _ in armsrace.Run('stored').table('games'))"),
    Job("table stored lineage", "sum(1 for _ in armsrace.Run('stored').table('lineage'))"),
    Job("table stored progress", "list(armsrace.Run('stored').table('progress'))"),
    Job("report stored --out r.html", "analysis.report('stored', 'r.html')"),
    Job("replay stored --out r.png", "analysis.replay('stored', 'r.png')"),
    Job("replay stored --out r.gif", "analysis.replay('stored', 'r.gif')"),
    Job(
        "export stored --role cutter --out e.py",
        "exporting.export('stored', 'e.py', role='cutter')",
    ),
    Job(
        "export stored --role cutter --out e.onnx",
        "exporting.export('stored', 'e.onnx', role='cutter')",
    ),
]
ON_A_STUDY = [
    Job("study input.toml --out stored", "armsrace.study('input.toml', out='stored')", True),
    Job("table stored history", "list(armsrace.Study('stored').table('history'))"),
    Job("compare stored", "analysis.compare('stored')"),
    Job("report stored --out r.html", "analysis.report('stored', 'r.html')"),
]
INPUTS = {
    "nothing": ("", AT_REST),
    "a run": ('extends = "frisbee/a7"\nseed = 17', ON_A_RUN),
    "10x members": ('extends = "frisbee/a7"\nseed = 17\nsize = 150', ON_A_RUN),
    "10x generations": ('extends = "frisbee/a7"\nseed = 17\ngenerations = 500', ON_A_RUN),
    "10 runs": (STUDY.format(seeds=5), ON_A_STUDY),
    "100 runs": (STUDY.format(seeds=50), ON_A_STUDY),
}


def measured(folder: Path, job: Job, *arguments: str) -> tuple[float, float, str]:
    """Seconds, the megabytes of the largest process, and its last words."""
    if job.makes_input:
        shutil.rmtree(folder / "stored", ignore_errors=True)
    for cache in folder.rglob("analysis.sqlite"):
        cache.unlink()
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, *arguments], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:
        said = process.stderr.read().decode()
        _, failed, usage = os.wait4(process.pid, 0)
    if failed:
        sys.exit(said)
    return time.perf_counter() - start, usage.ru_maxrss / 1000, said


if __name__ == "__main__":
    print("| Input | Command | Its seconds | MB | The call's seconds |")
    for name, (text, jobs) in INPUTS.items():
        with tempfile.TemporaryDirectory() as scratch:
            (folder := Path(scratch)).joinpath("input.toml").write_text(text)
            for job in jobs:
                seconds, megabytes, _ = measured(folder, job, "-m", "armsrace", *job.words.split())
                call = float(measured(folder, job, "-c", PYTHON.format(job.call))[2].split()[-1])
                print(
                    f"| {name} | {job.words} | {seconds:.2f} | {megabytes:.0f} | {call:.2f} |",
                    flush=True,
                )
