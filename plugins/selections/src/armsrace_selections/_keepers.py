"""The selection of the generalist algorithm, after Simione & Nolfi."""

import attrs
import numpy as np

from armsrace import Breeder, Brood, Genome, Scored, SettingError


@attrs.frozen
class Keepers:
    """The first half of a population is kept as it is, while copies of some of them train.

    In a review, the fittest of all become the keepers. A review is a generation in which keepers
    play as much as trainees: under the scheduler 'generalist' every few, and otherwise each one.
    Trainees come in pairs of a parent and its mutant, of which the fitter goes on.
    """

    def check(self, size: int, genome: Genome) -> None:
        if size % 4:
            raise SettingError("size", f"must be a multiple of 4, such as {size + -size % 4}")

    def start(self, size: int, breeder: Breeder, rng: np.random.Generator, /) -> Brood:
        return Brood(breeder.create(size))

    def advance(self, scored: Scored, breeder: Breeder, rng: np.random.Generator, /) -> Brood:
        members, half = scored.members, len(scored.members) // 2
        played = np.bincount(scored.games.credits(members)[0])
        if played[:half].max() >= played[half:].min():
            keepers = members[np.lexsort((rng.random(len(members)), -scored.fitness))[:half]]
            parents = rng.permutation(keepers)[: half // 2]
        else:
            keepers, pairs = members[:half], members[half:].reshape(2, -1)
            old, new = scored.fitness[half:].reshape(2, -1)
            parents = np.where(new >= old, pairs[1], pairs[0])
        return Brood(np.concatenate([keepers, parents, breeder.mutate(parents)]))
