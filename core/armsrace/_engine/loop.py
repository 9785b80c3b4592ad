"""The generation loop: schedule, play, score, record champions, breed, commit."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from armsrace._arrays import Floats
from armsrace._engine.arena import Arena
from armsrace._engine.breeding import Nursery, Population
from armsrace._engine.generation import Generation, Standing, Tally
from armsrace._engine.streams import Purpose, Streams
from armsrace._engine.workers import Workers
from armsrace._errors import PluginError, blame, title
from armsrace._experiment.experiment import Experiment
from armsrace._games import Games
from armsrace._genes import GeneBatch
from armsrace._protocols.selection import Scored
from armsrace._runs.writer import Writer


def evolve(experiment: Experiment, store: Writer, workers: Workers) -> Iterator[Generation]:
    """Play the generations that `store` lacks, yielding each once it is committed."""
    populations, tally = store.populations(store.played()), store.tally()
    for index in range(store.played(), experiment.generations):
        if tally.stopped:
            return
        streams = Streams(experiment.seed, index)
        workers.repeats = experiment.generations - index - 1
        try:
            games = Arena(experiment, populations, store, streams).play(workers)
            scored = [_score(experiment, each, games, index) for each in populations]
            standings = [_standing(*pair) for pair in zip(populations, scored, strict=True)]
            children, next_id = _breed(experiment, populations, scored, streams, tally.next_id)
        except PluginError as error:
            raise PluginError(f"in generation {index}, {error}") from error.__cause__
        generation, total = Generation(index, games, standings), tally.games + len(games)
        tally = Tally(next_id, total, experiment.stop.reason(generation, total))
        store.commit(generation, populations, children, tally, experiment.keep == "all")
        populations = children
        yield generation


def found(
    experiment: Experiment, founders: Mapping[str, Sequence[GeneBatch]], next_id: int
) -> tuple[list[Population], int]:
    """Generation 0 and the next free id. A role in `founders` starts from those populations."""
    populations: list[Population] = []
    for name, plan in experiment.evolving.items():
        for index in range(plan.populations):
            rng = Streams(experiment.seed, 0).rng(Purpose.FOUND, len(populations))
            earlier = founders[name][index % len(founders[name])] if name in founders else None
            nursery = Nursery(plan, rng, next_id, founders=earlier)
            with blame(plan.selection):
                brood = plan.selection.start(plan.size, nursery, rng)
                populations.append(nursery.settle(brood, index))
            next_id = nursery.next_id
    return populations, next_id


def _score(experiment: Experiment, population: Population, games: Games, index: int) -> Scored:
    rate, members = experiment.evolving[population.role].fitness, population.members
    owners, _ = games.credits(members)
    if not (played := np.bincount(owners, minlength=len(members))).all():
        raise PluginError(
            f"{' and '.join(map(title, experiment.schedulers))} left the {population.role} "
            f"{members[played.argmin()]} without a scored game"
        )
    with blame(rate):
        fitness: Floats = np.asarray(rate(members.copy(), games), np.float64)
        if fitness.shape != members.shape or not np.isfinite(fitness).all():
            raise ValueError(f"it must give {len(members)} finite numbers, not {fitness}")
    return Scored(members.copy(), population.state, fitness, games, index)


def _standing(population: Population, scored: Scored) -> Standing:
    _, credited = scored.games.credits(population.members)
    return Standing(
        role=population.role,
        population=population.index,
        size=len(population.members),
        best=float(scored.fitness.max()),
        mean=float(scored.fitness.mean()),
        champion=int(population.members[scored.fitness.argmax()]),
        win_rate=float(scored.games.won[credited].mean()),
    )


def _breed(
    experiment: Experiment,
    populations: Sequence[Population],
    scored: Sequence[Scored],
    streams: Streams,
    next_id: int,
) -> tuple[list[Population], int]:
    children = []
    for number, population in enumerate(populations):
        plan, rng = experiment.evolving[population.role], streams.rng(Purpose.BREED, number)
        nursery = Nursery(plan, rng, next_id, elders=population, fitness=scored[number].fitness)
        with blame(plan.selection):
            brood = plan.selection.advance(scored[number], nursery, rng)
            children.append(nursery.settle(brood, population.index))
        next_id = nursery.next_id
    return children, next_id
