"""The runs that a study consists of."""

import re
from pathlib import Path

import attrs

from armsrace._engine.workers import Workers
from armsrace._errors import ArmsraceError, InputError
from armsrace._experiment.experiment import Experiment, differences
from armsrace._runs import borrowing
from armsrace._runs.format import FILE_NAME
from armsrace._runs.launching import LENGTHS, carry_on, start
from armsrace._runs.run import Run
from armsrace._studies.loading import Plan, borrowed, bound
from armsrace._studies.study import run_folder


@attrs.frozen(eq=False)
class Task:
    """One run. It can travel to a worker."""

    title: str
    experiment: Experiment
    folder: Path
    stage: int
    """Above that of every run that it builds on."""

    @property
    def stored(self) -> Run | None:
        begun = (self.folder / FILE_NAME).exists()
        return Run(self.folder, registry=self.experiment.registry) if begun else None

    def is_missing(self) -> bool:
        if not (stored := self.stored) or not stored.reaches(self.experiment.generations):
            return True
        return bool(stored.settings["stop"]["games"] != self.experiment.stop.games)

    def work(self, generations: int | None = None) -> int:
        """A rough measure of what so many generations cost: by default, all of them."""
        members = sum(plan.populations * plan.size for plan in self.experiment.evolving.values())
        return max(members, 1) * (
            self.experiment.generations if generations is None else generations
        )

    def work_done(self) -> int:
        return self.work(stored.played) if (stored := self.stored) else 0

    def __call__(self, crew: Workers, progress: bool = False) -> None:
        if stored := self.stored:
            carry_on(stored, self.experiment, crew, progress)
        else:
            for lender in borrowing.lenders(self.experiment) if self.stage else ():
                if not Run(lender).finished:
                    raise ArmsraceError(f"it builds on {lender}, which is not finished")
            start(self.experiment, self.folder, crew, progress)


def tasks_of(plan: Plan, folder: Path, shard: str | None) -> list[Task]:
    """Seed by seed, so that a study that is stopped has as many runs of each treatment."""
    share = _share(shard)
    stages: dict[str, int] = {}

    def task(name: str, seed: int) -> Task:
        own = bound(plan.treatments[name], seed, lambda other: run_folder(folder, other, seed))
        return Task(f"{name}, seed {seed}", own, run_folder(folder, name, seed), stages[name])

    for name, experiment in plan.treatments.items():
        stages[name] = max((stages[each] + 1 for each in borrowed(experiment)), default=0)
        try:
            if not stages[name]:
                borrowing.fixed_players(experiment)
                borrowing.founders(experiment)
            for file in run_folder(folder, name, 0).parent.glob(f"seed-*/{FILE_NAME}"):
                stored = Run(file.parent, registry=experiment.registry)
                _require_same(stored, task(name, seed := stored.settings["seed"]).experiment)
                for lender in (task(each, seed) for each in borrowed(experiment)):
                    if lender.stored and lender.is_missing():
                        raise InputError(
                            f"{stored.path} builds on {lender.title}, which would now go further. "
                            "Delete the runs of this treatment, so that they are made anew."
                        )
        except InputError as error:
            raise InputError(f"in the treatment {name!r}, {error}") from error
    if any(stages.values()):  # Runs that build on each other stay in one shard.
        return [task(name, seed) for seed in plan.seeds[share] for name in plan.treatments]
    return [task(name, seed) for seed in plan.seeds for name in plan.treatments][share]


def _require_same(stored: Run, wanted: Experiment) -> None:
    stored.require_same_rules()
    for key, old, new in differences(stored.experiment.resolved(), wanted.resolved()):
        if key not in ("seed", *LENGTHS) or (key == "generations" and new < stored.played):
            raise InputError(
                f"{key} is {new!r}, but {stored.path} has {old!r}. Give the treatment another "
                "name, or the study another folder."
            )


def _share(shard: str | None) -> slice:
    if shard is None:
        return slice(None)
    found = re.fullmatch(r"\s*(\d+)\s*/\s*(\d+)\s*", str(shard))
    if not found or not int(found[1]) <= int(found[2]) > 0:
        raise InputError(f"shard: must be I/N with I from 1 to N, as in 2/8, not {shard!r}")
    # 0 stands for N, so that job arrays may count from either.
    return slice((int(found[1]) - 1) % int(found[2]), None, int(found[2]))
