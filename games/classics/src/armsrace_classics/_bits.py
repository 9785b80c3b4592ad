import attrs
import numpy as np

from armsrace import Floats, GeneBatch, Ints, Policy, Role, SettingError, limit_genes, setting


@attrs.frozen
class Bits:
    """A bit for each output, all 0 at first. A 1 plays the action 1, and a 0 plays -1."""

    rate: float = setting(0.005, "The chance that a bit is redrawn", minimum=0, maximum=1)

    def check(self, role: Role, members: int) -> None:
        if role.inputs:
            raise SettingError(
                "genome",
                f"'bits' always plays the same actions, but the {role.name} has {role.inputs} "
                "inputs to react to. Use a network, such as 'mlp'.",
            )
        limit_genes(members, role.outputs)

    def create(self, role: Role, count: int, rng: np.random.Generator, /) -> GeneBatch:
        return GeneBatch({"bits": np.zeros((count, role.outputs), np.bool_)})

    def mutate(self, role: Role, parents: GeneBatch, rng: np.random.Generator, /) -> GeneBatch:
        bits = parents.arrays["bits"]
        bits ^= rng.random(bits.shape) < self.rate / 2  # Half of the redrawn bits change.
        return parents

    def recombine(
        self, role: Role, primaries: GeneBatch, others: GeneBatch, rng: np.random.Generator, /
    ) -> GeneBatch:
        first, second = primaries.arrays["bits"], others.arrays["bits"]
        return GeneBatch({"bits": np.where(rng.random(first.shape) < 0.5, first, second)})

    def distances(self, role: Role, firsts: GeneBatch, seconds: GeneBatch, /) -> Floats:
        """The number of bits that differ."""
        differing = [(firsts.arrays["bits"] ^ each).sum(axis=1) for each in seconds.arrays["bits"]]
        return np.column_stack(differing).astype(np.float64)

    def policy(self, role: Role, genes: GeneBatch, drivers: Ints, /) -> Policy:
        actions: Floats = np.where(genes.arrays["bits"], 1.0, -1.0)
        return lambda _, rows: actions[drivers[rows]]
