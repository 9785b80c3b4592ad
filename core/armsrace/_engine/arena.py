"""Carrying out the schedulers' wishes for one generation."""

from collections.abc import Sequence

import numpy as np

from armsrace._arrays import Ints, positions
from armsrace._engine.breeding import Population
from armsrace._engine.playing import play_matches
from armsrace._engine.roster import Roster, Troupe
from armsrace._engine.streams import Purpose, Streams
from armsrace._engine.workers import Workers
from armsrace._errors import PluginError, blame, title
from armsrace._experiment.experiment import Experiment
from armsrace._games import MAX_MATCHES, Games, Matches
from armsrace._protocols.policy import Role
from armsrace._runs.store import Store

MAX_BATCHES = 100_000


class Arena:
    """The schedulers' `View` of a generation, and the place where their matches are played."""

    def __init__(
        self,
        experiment: Experiment,
        populations: Sequence[Population],
        store: Store,
        streams: Streams,
    ) -> None:
        self.generation = streams.generation
        self.seats = experiment.world.seats
        self._experiment = experiment
        self._populations = populations
        self._store = store
        self._streams = streams

    def members(self, role: Role, /) -> Ints:
        rows = [each.members for each in self._populations if each.role == role.name]
        return np.stack(rows) if rows else np.empty((0, 0), np.int64)

    def fixed(self, role: Role, /) -> Ints:
        return self._store.fixed_ids(role.name)

    def players(self, role: Role, /) -> Ints:
        return members.ravel() if (members := self.members(role)).size else self.fixed(role)

    def champions(self, role: Role, generation: int, /) -> Ints:
        return self._store.champion_ids(role.name, self._earlier(generation))

    def games(self, generation: int, /) -> Games:
        return self._store.games(self._earlier(generation))

    def _earlier(self, generation: int) -> int:
        if not 0 <= generation < self.generation:
            raise IndexError(f"generation {generation} has not been played")
        return int(generation)

    def play(self, workers: Workers) -> Games:
        """All the games that the schedulers ask for, pooled."""
        played: list[Games] = []
        total = 0
        for number, scheduler in enumerate(self._experiment.schedulers):
            with blame(scheduler):
                schedule = scheduler.schedule(self, self._streams.rng(Purpose.SCHEDULE, number))
                try:
                    matches = next(schedule)
                    while True:
                        total += len(matches)
                        if total > MAX_MATCHES or len(played) == MAX_BATCHES:
                            raise ValueError(
                                f"a generation has at most {MAX_MATCHES:,} matches, "
                                f"in at most {MAX_BATCHES:,} batches"
                            )
                        played.append(self._play(matches, len(played), workers))
                        matches = schedule.send(played[-1])
                except StopIteration:
                    pass
        if not any(played):
            names = " and ".join(map(title, self._experiment.schedulers))
            raise PluginError(f"{names} scheduled no matches")
        return Games.join(played)

    def _play(self, matches: Matches, batch: int, workers: Workers) -> Games:
        if not len(matches):
            return Games.none(len(self.seats))
        if matches.players.shape != (len(matches), len(self.seats)):
            raise ValueError(f"a match needs {len(self.seats)} players, not {matches.players[0]}")
        # Seeds are assigned before the matches are split, so that no split can change a game.
        seeds = self._streams.match_seeds(batch, len(matches))
        if matches.deals is not None:
            seeds = seeds[np.unique(matches.deals, return_inverse=True)[1]]
        world, roster = self._experiment.world, self._roster(matches.players.ravel())
        return play_matches(world, roster, matches, seeds, lambda job, _: workers.play(job))

    def _roster(self, wanted: Ints) -> Roster:
        """The living members, and those of `wanted` that only the store has."""
        troupes = []
        for each in self._populations:
            genome = self._experiment.evolving[each.role].genome
            troupes.append(Troupe(each.role, genome, each.members, each.genes))
        living = np.concatenate([np.empty(0, np.int64), *(troupe.ids for troupe in troupes)])
        stored = {}
        for id_ in np.unique(wanted[positions(living, wanted) < 0]).tolist():
            record = self._store.record(id_)
            if record is None:
                raise ValueError(f"{id_} is not the id of a member, a champion or a fixed player")
            stored[id_] = self._store.player(record, self._experiment)
        return Roster(troupes, stored)
