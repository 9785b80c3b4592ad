"""Carrying out what a study still lacks."""

import os
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from armsrace._engine.workers import Workers
from armsrace._errors import ArmsraceError
from armsrace._experiment.components import build
from armsrace._experiment.loading import Overrides
from armsrace._meter import Meter
from armsrace._registry import Registry
from armsrace._runs.progress import quoted
from armsrace._studies.dispatch import in_stages
from armsrace._studies.loading import load_study
from armsrace._studies.study import Study, enrol
from armsrace._studies.tasks import tasks_of
from armsrace._values import as_path


def study(
    study: str | os.PathLike[str] | Mapping[str, Any],
    set: Overrides = (),
    *,
    out: str | os.PathLike[str],
    seeds: int | Sequence[int] | None = None,
    shard: str | None = None,
    workers: int | None = None,
    executor: str | Mapping[str, Any] | None = None,
    progress: bool = True,
    registry: Registry | None = None,
) -> Study:
    """Run every treatment with every seed, leaving out what `out` holds already.

    `set` overrides every treatment, and `seeds` the study's own. `shard="I/N"` does a share only.
    """
    registry, folder = registry or Registry(), as_path(out)
    plan = load_study(study, set, seeds, registry)
    starter = build(registry, "executor", executor, "executor")
    crew = Workers(workers, starter)
    tasks = tasks_of(plan, folder, shard)
    missing = [task for task in tasks if task.is_missing()]
    enrol(folder, plan.name, plan.treatments)

    news = in_stages(missing, crew, lambda: Workers(workers, starter), starter, progress)
    failures, finished = [], len(tasks) - len(missing)
    banked = {task: task.work_done() for task in missing}
    done = sum(banked.values())
    with (
        Meter(sum(task.work() for task in missing), done, enabled=progress) as meter,
        closing(news),
    ):
        meter.say(f"Running {plan.name} in {out}: {len(missing)} of {len(tasks)} runs are missing")
        try:
            for task, ended, error in news:
                work = task.work() if ended else task.work_done()
                done, banked[task] = done + work - banked[task], work
                finished += ended and not error
                if error:
                    failures.append(f"{task.title}: {error}")
                    meter.say(f"Failed: {failures[-1]}")
                if left := meter.advance(done):
                    meter.show(f"Runs {finished}/{len(tasks)}, {left} left")
        except KeyboardInterrupt:
            meter.say("Stopped. Finished generations are stored. Run the same command to go on.")
            raise
    if failures:
        raise ArmsraceError(
            f"{len(failures)} of {len(tasks)} runs failed. Once the cause is mended, the same "
            f"command goes on with them. The first was {failures[0]}"
        )
    meter.say(
        f"Finished in {meter.elapsed}. Next:\n  armsrace compare {quoted(Path(out))}\n"
        f"  armsrace report {quoted(Path(out))} --out report.html"
    )
    return Study(folder, registry=registry)
