import attrs
import numpy as np

from armsrace import (
    Floats,
    GeneBatch,
    Ints,
    Policy,
    Role,
    SettingError,
    chance,
    limit_genes,
    setting,
)


@attrs.frozen
class Tape:
    """A list of actions, played in turn whatever is sensed, and again from its start.

    It is a planned route. As an opponent it is varied and cheap to evolve, and as a baseline it
    shows what a game gives to players that do not react.
    """

    steps: int = setting(10, "Actions in the list", minimum=1, maximum=100_000)
    rate: float = chance(0.2, "a step is redrawn")
    hold: float = chance(0.3, "a drawn step repeats the one before")
    mean: tuple[float, ...] = setting((), "Of each output as it is drawn. Left out, 0")
    spread: float = setting(0.75, "The standard deviation of that draw", minimum=0, maximum=100)

    def check(self, role: Role, members: int) -> None:
        if len(self.mean) not in (0, role.outputs):
            problem = f"the {role.name} has {role.outputs} outputs, not {len(self.mean)}"
            raise SettingError("genome.mean", problem)
        limit_genes(members, self.steps * role.outputs)

    def create(self, role: Role, count: int, rng: np.random.Generator, /) -> GeneBatch:
        drawn = rng.normal(self.mean or 0, self.spread, (count, self.steps, role.outputs))
        fresh = rng.random((count, self.steps)) >= self.hold
        last_fresh = np.maximum.accumulate(fresh * np.arange(self.steps), axis=1)
        return GeneBatch({"tape": np.take_along_axis(drawn, last_fresh[..., None], 1).clip(-1, 1)})

    def mutate(self, role: Role, parents: GeneBatch, rng: np.random.Generator, /) -> GeneBatch:
        redrawn = rng.random((len(parents), self.steps)) < self.rate
        parents.arrays["tape"][redrawn] = self.create(role, len(parents), rng).arrays["tape"][
            redrawn
        ]
        return parents

    def recombine(
        self, role: Role, primaries: GeneBatch, others: GeneBatch, rng: np.random.Generator, /
    ) -> GeneBatch:
        """The start of the primary's route, and the rest of the other's."""
        rest = np.arange(self.steps) > rng.integers(self.steps, size=(len(primaries), 1))
        primaries.arrays["tape"][rest] = others.arrays["tape"][rest]
        return primaries

    def distances(self, role: Role, firsts: GeneBatch, seconds: GeneBatch, /) -> Floats:
        """The mean difference of the actions, scaled so that unrelated tapes are about 6 apart."""
        tapes = firsts.arrays["tape"]
        apart = [abs(tapes - each).mean(axis=(1, 2)) for each in seconds.arrays["tape"]]
        return np.asarray(8 * np.column_stack(apart))

    def policy(self, role: Role, genes: GeneBatch, drivers: Ints, /) -> Policy:
        tapes: Floats = genes.arrays["tape"]
        played = np.zeros(len(drivers), np.int64)

        def act(observations: Floats, rows: Ints) -> Floats:
            played[rows] += 1
            return tapes[drivers[rows], (played[rows] - 1) % self.steps]

        return act
