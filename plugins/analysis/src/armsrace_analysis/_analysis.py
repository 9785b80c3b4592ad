"""Everything that is measured of one run."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np

from armsrace import Floats, Registry, Run, Workers
from armsrace_analysis import _diagnosis
from armsrace_analysis._diagnosis import Finding
from armsrace_analysis._lab import Lab, Results
from armsrace_analysis._reactivity import can_react, reactivity
from armsrace_analysis._sides import Entrant
from armsrace_analysis._tournament import SAMPLE, Tournament, against_scripts, hold_tournament

_REACTIVITY_SAMPLE = 5  # generations


class Analysis:
    """Each measure is played when it is first asked for, and cached in the run's folder."""

    def __init__(self, run: Run, workers: Workers, sample: int = SAMPLE) -> None:
        self.run, self.lab, self._sample = run, Lab(run, workers), sample

    @cached_property
    def tournament(self) -> Tournament:
        return hold_tournament(self.lab, self._sample)

    @cached_property
    def history(self) -> list[dict[str, Any]]:
        return list(self.run.table("history"))

    @cached_property
    def scripts(self) -> dict[int, dict[str, Results]]:
        """By side and by script, the results of each of the side's champions."""
        tournament = self.tournament
        return {side: against_scripts(self.lab, tournament, side) for side in tournament.evolving}

    @cached_property
    def reactivity(self) -> dict[int, dict[Entrant, float]]:
        """By side, that of the champions of a few generations, the last among them."""
        tournament, found = self.tournament, {}
        generations = tournament.generations
        places = np.linspace(0, len(generations) - 1, _REACTIVITY_SAMPLE).round().astype(int)
        for side in tournament.evolving:
            if can_react(self.lab, side):
                chosen = {generations[place] for place in places}
                own = [each for each in tournament.entrants[side] if each.generation in chosen]
                shares = reactivity(self.lab, side, own, tournament.entrants[1 - side])
                found[side] = dict(zip(own, shares.tolist(), strict=True))
        return found

    @cached_property
    def findings(self) -> list[Finding]:
        """The checks that this run is long enough for, and that its world allows."""
        tournament = self.tournament
        findings: list[Finding | None] = [
            _diagnosis.disengagement(role, (row for row in self.history if row["role"] == role))
            for role in self.run.experiment.evolving
        ]
        findings.append(_diagnosis.cycling(tournament))
        findings += [_diagnosis.forgetting(tournament, side) for side in tournament.evolving]
        for side, shares in self.reactivity.items():
            last = tournament.generations[-1]
            latest: Floats = np.array([shares[each] for each in shares if each.generation == last])
            findings.append(_diagnosis.phantom_play(tournament.names[side], latest))
        return [each for each in findings if each]


@contextmanager
def analyse(
    run: Run | str | os.PathLike[str],
    *,
    sample: int = SAMPLE,
    workers: int | None = None,
    registry: Registry | None = None,
) -> Iterator[Analysis]:
    """The measures of a run, for a `with` block. About `sample` champions of a side take part."""
    with Workers(workers) as crew:
        yield Analysis(run if isinstance(run, Run) else Run(run, registry=registry), crew, sample)
