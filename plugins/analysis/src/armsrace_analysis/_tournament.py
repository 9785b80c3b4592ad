"""A run's champions against each other, and the measures of progress that follow."""

from collections.abc import Sequence
from functools import cached_property

import attrs
import numpy as np

from armsrace import Floats, InputError
from armsrace_analysis import _ratings
from armsrace_analysis._lab import Lab, Results
from armsrace_analysis._sides import (
    Entrant,
    entrants,
    evolves,
    populations,
    sample_generations,
    scripted,
    side_name,
)

SAMPLE, MAX_SAMPLE = 72, 1000


@attrs.frozen(eq=False, slots=False)
class Tournament:
    """Every entrant of side 0, a row each, against every entrant of side 1, a column each."""

    names: Sequence[str]
    entrants: Sequence[Sequence[Entrant]]
    results: Results
    games: int = 1
    """Of each pair."""

    @property
    def evolving(self) -> list[int]:
        """The sides that champions play."""
        return [side for side in (0, 1) if self.entrants[side][0].generation is not None]

    @cached_property
    def generations(self) -> list[int]:
        found = {each.generation for side in self.entrants for each in side}
        return sorted(each for each in found if each is not None)

    @cached_property
    def points(self) -> Floats:
        """Side 0's share of each pair's games. If no game has a winner, a high score wins."""
        if self.results.wins.any():
            return self.results.points
        scores = self.results.scores[0]
        return np.asarray((1 + np.sign(scores - np.median(scores))) / 2)

    def scores(self, side: int) -> Floats:
        """The side's scores, with a row for each of its own entrants."""
        return np.asarray(self.results.scores[1].T if side else self.results.scores[0])

    def pooled(self, values: Floats, side: int) -> Floats:
        """From a row for each of the side's entrants to one for each generation, by the mean."""
        if side not in self.evolving:
            return values
        return np.asarray(values.reshape(len(self.generations), -1, *values.shape[1:]).mean(axis=1))

    def by_generation(self, values: Floats, side: int = 0) -> Floats:
        """`pooled` in both directions, where the side's entrants are the rows."""
        return self.pooled(self.pooled(values, side).T, 1 - side).T

    def ciao(self, side: int) -> Floats:
        """Each generation's score against each opposing one up to its own (Cliff & Miller 1995)."""
        scores = self.by_generation(self.scores(side), side)
        if len(self.evolving) < 2:
            return scores
        return np.where(np.tri(len(scores), dtype=np.bool_), scores, np.nan)

    def master(self, side: int) -> Floats:
        """Each entrant's mean score against all opponents (Nolfi & Floreano 1998)."""
        return np.asarray(self.scores(side).mean(axis=1))

    def champion(self, side: int) -> Entrant:
        """The play-off: the best of the master tournament wins, and the later of equals."""
        master = self.master(side)
        return self.entrants[side][len(master) - 1 - int(master[::-1].argmax())]

    def dominant(self) -> list[int]:
        """The generations that are superior to every earlier one on this list.

        One is superior to another if its first side takes more points from the other's second
        than the other's first takes from its second. Scores break a tie. Where only one side
        evolves, the superior has the higher mean score. (Stanley & Miikkulainen 2004)
        """
        if len(self.evolving) == 2:
            points, scores = map(self.by_generation, (self.points, self.results.scores[0]))
            leads = np.where(np.isclose(points, points.T), scores - scores.T, points - points.T)
        else:
            means = self.pooled(self.master(self.evolving[0]), self.evolving[0])
            leads = np.subtract.outer(means, means)
        listed: list[int] = []
        for index, lead in enumerate(leads):
            if (lead[listed] > 0).all():
                listed.append(index)
        return [self.generations[index] for index in listed]

    @cached_property
    def elo(self) -> tuple[Floats, Floats]:
        return _ratings.elo(self.points, self.games)

    @cached_property
    def nash(self) -> tuple[Floats, Floats]:
        return _ratings.nash(self.points)[:2]


def hold_tournament(lab: Lab, sample: int = SAMPLE) -> Tournament:
    """About `sample` champions of each side take part, or half as many where seeds matter."""
    run = lab.run
    if not 2 <= sample <= MAX_SAMPLE:
        raise InputError(f"sample: must be from 2 to {MAX_SAMPLE}, not {sample}")
    if not run.played:
        raise InputError(f"{run.path} has not played a generation yet")
    width = max(populations(run, side) for side in lab.sides) * lab.games**0.5
    generations = sample_generations(run.played, int(sample / width))
    sides = [entrants(run, side, generations) for side in lab.sides]
    names = [side_name(side) for side in lab.sides]
    if names[0] == names[1]:
        names = [f"{names[0]} (first seat)", f"{names[1]} (against it)"]
    return Tournament(names, sides, lab.table(*sides), lab.games)


def against_scripts(lab: Lab, tournament: Tournament, side: int) -> dict[str, Results]:
    """How each of the side's entrants does against each of the world's opposing scripts."""
    if not evolves(lab.run, lab.sides[side]):
        return {}
    return {
        script.label: lab.meet([facing(side, own, script) for own in tournament.entrants[side]])
        for script in scripted(lab.world, lab.sides[1 - side])
    }


def facing(side: int, own: Entrant, opponent: Entrant) -> tuple[Entrant, Entrant]:
    return (opponent, own) if side else (own, opponent)
