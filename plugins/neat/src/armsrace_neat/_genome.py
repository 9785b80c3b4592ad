"""Stanley & Miikkulainen (2002), Evolving Neural Networks through Augmenting Topologies."""

from collections.abc import Sequence
from typing import Literal

import attrs
import numpy as np

from armsrace import (
    Arrays,
    Bools,
    Circuit,
    Floats,
    GeneBatch,
    Genes,
    Graph,
    Ints,
    Policy,
    Role,
    Signal,
    chance,
    limit_genes,
    setting,
)
from armsrace_neat._links import Links

Activation = Literal["sigmoid", "relu", "gaussian", "tanh", "sine"]
_COMPARED = 128  # at once. The table that it takes grows with the square.


def _amount(default: float, meaning: str) -> float:
    return setting(default, meaning, minimum=0, maximum=1000)


@attrs.frozen
class Neat:
    """A network that starts minimal and gains nodes and links.

    A crossover has the primary parent's structure, and takes each link that both parents have
    from either. Outputs are mapped from the activation's range to [-1, 1].
    """

    recurrent: bool = setting(False, "Whether new links may close loops, which gives memory")
    hidden: int = setting(0, "Hidden nodes to start with", minimum=0, maximum=1000)
    activation: Activation = setting("sigmoid", "The function of every hidden and output node")
    slope: float = _amount(4.9, "The steepness of the sigmoid")
    unit_inputs: bool = setting(False, "Whether to map inputs from [-1, 1] to [0, 1]")
    spread: float = _amount(2.0, "The standard deviation of a new or redrawn weight")
    sigma: float = _amount(0.3, "The standard deviation of a weight's perturbation")
    bound: float = _amount(8.0, "The largest size of a weight")
    mutate_weights: float = chance(0.8, "a child's weights mutate")
    redraw: float = chance(0.1, "a mutating weight is redrawn instead of perturbed")
    add_link: float = chance(0.6, "a child gains a link")
    add_node: float = chance(0.03, "a child gains a node, which splits a link")
    stay_disabled: float = chance(0.75, "a link that is disabled in either parent stays so")
    link_distance: float = _amount(1.0, "The distance for each link that only one of two has")
    weight_distance: float = _amount(0.4, "The distance for each unit of mean weight difference")

    def check(self, role: Role, members: int) -> None:
        links = (role.inputs + 1) * (role.outputs + self.hidden) + self.hidden * role.outputs
        limit_genes(members, 4 * links)

    def create(self, role: Role, count: int, rng: np.random.Generator, /) -> GeneBatch:
        """The bias and the inputs feed every other node, and hidden nodes feed the outputs."""
        nodes = np.arange(1 + role.inputs + role.outputs + self.hidden)
        sensors, outputs, hidden = np.split(nodes, np.cumsum([1 + role.inputs, role.outputs]))
        ends = [(source, target) for target in outputs for source in (*sensors, *hidden)]
        ends += [(source, target) for target in hidden for source in sensors]
        source, target = np.tile(np.array(ends, np.int32).T[:, None], (1, count, 1))
        weight = rng.normal(0, self.spread, source.shape).clip(-self.bound, self.bound)
        enabled = np.ones(source.shape, np.bool_)
        return Links(source, target, weight, enabled, np.full(count, len(ends))).genes()

    def mutate(self, role: Role, parents: GeneBatch, rng: np.random.Generator, /) -> GeneBatch:
        from armsrace_neat import _operators  # numba is slow to import.

        links = Links.of(parents, _operators.MOST_NEW_LINKS)
        chances = (self.mutate_weights, self.add_node, self.add_link)
        weighed, split, linked = (rng.random(len(parents)) < each for each in chances)
        self._mutate_weights(links, weighed, rng)
        _operators.add_nodes(links, np.flatnonzero(split), rng.random(split.sum()))
        rows, scratch = np.flatnonzero(linked), np.empty((3, links.weight.shape[1]), np.int64)
        weights, draws = (
            rng.normal(0, self.spread, len(rows)),
            rng.random((len(rows), _operators.TRIES)),
        )
        _operators.add_links(links, rows, role.inputs, self.recurrent, weights, draws, scratch)
        links.weight.clip(-self.bound, self.bound, out=links.weight)
        return links.genes()

    def _mutate_weights(self, links: Links, chosen: Bools, rng: np.random.Generator) -> None:
        mutating = np.arange(links.weight.shape[1]) < (links.length * chosen)[:, None]
        weights = links.weight[mutating]
        noise, redrawn = rng.standard_normal(len(weights)), rng.random(len(weights)) < self.redraw
        links.weight[mutating] = np.where(
            redrawn, self.spread * noise, weights + self.sigma * noise
        )

    def recombine(
        self, role: Role, primaries: GeneBatch, others: GeneBatch, rng: np.random.Generator, /
    ) -> GeneBatch:
        from armsrace_neat import _operators

        children = Links.of(primaries)
        draws = rng.random((children.length.sum(), 2))
        _operators.cross(children, Links.of(others), self.stay_disabled, draws)
        return children.genes()

    def distances(self, role: Role, firsts: GeneBatch, seconds: GeneBatch, /) -> Floats:
        from armsrace_neat import _operators

        rows, scales, parts = Links.of(firsts), (self.link_distance, self.weight_distance), []
        for start in range(0, len(seconds), _COMPARED):
            columns = Links.of(seconds.take(np.arange(start, min(start + _COMPARED, len(seconds)))))
            keys = np.unique(columns.target.astype(np.int64) << 32 | columns.source)
            parts.append(np.empty((len(firsts), len(columns.length))))
            _operators.compare(rows, columns, keys, *scales, parts[-1])
        return parts[0] if len(parts) == 1 else np.hstack(parts)

    def vectors(self, role: Role, genes: GeneBatch, /) -> Floats:
        return Links.of(genes).weight

    def with_vectors(self, role: Role, genes: GeneBatch, vectors: Floats, /) -> GeneBatch:
        return Links.of(genes)._replace(weight=vectors.copy()).genes()

    def traits(self, role: Role, genes: GeneBatch) -> Arrays:
        """The numbers of hidden nodes and of enabled links."""
        targets = np.count_nonzero(np.diff(genes.arrays["target"], prepend=0) > 0, axis=1)
        return {
            "hidden": (targets - role.outputs).astype(np.int32),
            "links": genes.arrays["enabled"].sum(axis=1, dtype=np.int32),
        }

    def graph(self, role: Role, genes: Genes) -> Graph:
        names = np.union1d(np.arange(1 + role.inputs), genes["target"])
        ends = (names.searchsorted(genes[end]) for end in ("source", "target"))
        columns = [each[genes["enabled"]].tolist() for each in (*ends, genes["weight"])]
        return Graph(len(names) - 1 - role.inputs - role.outputs, list(zip(*columns, strict=True)))

    def wire(self, role: Role, genes: Genes, circuit: Circuit) -> Sequence[Signal]:
        from armsrace_neat._network import wire

        return wire(self, role, Links.of(GeneBatch.of([genes])), circuit)

    def policy(self, role: Role, genes: GeneBatch, drivers: Ints, /) -> Policy:
        from armsrace_neat._network import make_policy

        return make_policy(self, role, Links.of(genes), drivers)
