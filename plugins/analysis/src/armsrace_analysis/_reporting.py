"""Making a report."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import armsrace
from armsrace import InputError, Meter, Registry, Run, Study, Workers
from armsrace_analysis._analysis import Analysis
from armsrace_analysis._files import destination, write
from armsrace_analysis._tournament import SAMPLE
from armsrace_analysis._treatments import Folder, gather

STUDY_SAMPLE = 36


def report(
    folder: Folder,
    out: str | os.PathLike[str],
    *,
    figures: str | os.PathLike[str] | None = None,
    format: Literal["svg", "pdf", "png"] = "svg",
    treatments: Sequence[str] = (),
    sample: int | None = None,
    workers: int | None = None,
    progress: bool = True,
    registry: Registry | None = None,
) -> Path:
    """Write one HTML file about a run or a study. The folder `figures` gets each with its data."""
    from armsrace_analysis._report.of_run import run_page  # matplotlib is slow to import.
    from armsrace_analysis._report.of_study import study_page

    if format not in ("svg", "pdf", "png"):
        raise InputError(f"format: must be svg, pdf or png, not {format!r}")
    registry = registry or Registry()
    stored = (
        folder
        if isinstance(folder, Run | Study)
        else armsrace.open_folder(folder, registry=registry)
    )
    chosen, notes = gather([stored], treatments, registry)
    path = destination(out, (".html", ".htm"))
    if figures is not None:
        destination(Path(figures, "figure.csv"), [".csv"])
    meter = Meter(1, enabled=progress)
    meter.say(f"Playing what the report on {stored.name} needs. The games are kept for next time.")
    with Workers(workers) as crew:
        if isinstance(stored, Run):
            page = run_page(Analysis(stored, crew, SAMPLE if sample is None else sample))
        else:
            page = study_page(
                stored.name,
                chosen,
                notes,
                STUDY_SAMPLE if sample is None else sample,
                crew,
                progress,
            )
    write(path, page.html().encode())
    if figures is not None:
        page.write_figures(Path(figures), format)
    meter.say(f"Wrote {out} in {meter.elapsed}")
    return path
