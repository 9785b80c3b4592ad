from collections.abc import Sequence

import attrs
import numpy as np

from armsrace import (
    Circuit,
    Floats,
    GeneBatch,
    Genes,
    Graph,
    Ints,
    Policy,
    Role,
    Signal,
    limit_genes,
    setting,
)


@attrs.frozen
class Mlp:
    """A feed-forward network with one hidden layer of tanh units."""

    hidden: int = setting(8, "Hidden units", minimum=1, maximum=4096)
    sigma: float = setting(
        0.2, "The standard deviation of a weight's mutation", minimum=0, maximum=100
    )
    rate: float = setting(0.25, "The chance that a weight mutates", minimum=0, maximum=1)
    spread: float = setting(
        1.0, "The size of the first weights, as a multiple of the usual", minimum=0, maximum=100
    )

    def _layers(self, role: Role) -> dict[str, tuple[int, int]]:
        """Each layer's shape: a row for each unit, with its bias last."""
        return {"hidden": (self.hidden, role.inputs + 1), "output": (role.outputs, self.hidden + 1)}

    def check(self, role: Role, members: int) -> None:
        limit_genes(members, sum(units * links for units, links in self._layers(role).values()))

    def create(self, role: Role, count: int, rng: np.random.Generator, /) -> GeneBatch:
        return GeneBatch(
            {
                name: rng.normal(0, self.spread * links**-0.5, (count, units, links))
                for name, (units, links) in self._layers(role).items()
            }
        )

    def mutate(self, role: Role, parents: GeneBatch, rng: np.random.Generator, /) -> GeneBatch:
        for name in self._layers(role):
            weights = parents.arrays[name]
            chosen = rng.random(weights.shape) < self.rate
            weights[chosen] += rng.normal(0, self.sigma, np.count_nonzero(chosen))
        return parents

    def recombine(
        self, role: Role, primaries: GeneBatch, others: GeneBatch, rng: np.random.Generator, /
    ) -> GeneBatch:
        """Each unit comes whole from one parent or the other."""
        for name in self._layers(role):
            swapped = rng.random(primaries.arrays[name].shape[:2]) < 0.5
            primaries.arrays[name][swapped] = others.arrays[name][swapped]
        return primaries

    def distances(self, role: Role, firsts: GeneBatch, seconds: GeneBatch, /) -> Floats:
        """Euclidean, scaled so that unrelated networks are about 6 apart."""
        squares = np.zeros((len(firsts), len(seconds)))
        for name in self._layers(role):
            for column, second in enumerate(seconds.arrays[name]):
                squares[:, column] += np.square(firsts.arrays[name] - second).sum(axis=(1, 2))
        return 4 * np.sqrt(squares / (self.hidden + role.outputs))

    def vectors(self, role: Role, genes: GeneBatch, /) -> Floats:
        return genes.flattened(self._layers(role))

    def with_vectors(self, role: Role, genes: GeneBatch, vectors: Floats, /) -> GeneBatch:
        return genes.filled(self._layers(role), vectors)

    def graph(self, role: Role, genes: Genes) -> Graph:
        nodes = np.arange(1, 1 + role.inputs + role.outputs + self.hidden).tolist()
        inputs, outputs = nodes[: role.inputs], nodes[role.inputs : -self.hidden]
        ends = {
            "hidden": (inputs, nodes[-self.hidden :]),
            "output": (nodes[-self.hidden :], outputs),
        }
        links = [
            ([*sources, 0][column], targets[row], float(weight))
            for name, (sources, targets) in ends.items()
            for (row, column), weight in np.ndenumerate(genes[name])
        ]
        return Graph(self.hidden, links)

    def wire(self, role: Role, genes: Genes, circuit: Circuit) -> Sequence[Signal]:
        signals = circuit.inputs
        for name in self._layers(role):
            sources = [*signals, Signal.of(1)]
            signals = [Signal.dot(zip(sources, unit, strict=True)).tanh() for unit in genes[name]]
        return signals

    def policy(self, role: Role, genes: GeneBatch, drivers: Ints, /) -> Policy:
        whole = [genes.arrays[name] for name in self._layers(role)]
        layers = [(each[:, :, :-1].copy(), each[:, :, -1].copy()) for each in whole]

        def act(observations: Floats, rows: Ints) -> Floats:
            signals, networks = np.ascontiguousarray(observations), drivers[rows]
            for weights, biases in layers:
                # A shared matrix product would round differently for different batches.
                sums = np.einsum("rul,rl->ru", weights.take(networks, 0), signals)
                signals = np.tanh(sums + biases.take(networks, 0))
            return signals

        return act
