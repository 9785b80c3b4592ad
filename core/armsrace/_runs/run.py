"""A stored run, as users read it."""

import os
import sys
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import attrs
import numpy as np
from numpy.typing import ArrayLike

from armsrace._arrays import Arrays, Floats
from armsrace._engine.playing import play
from armsrace._engine.referee import guarded
from armsrace._engine.roster import Evolved, Player, Troupe
from armsrace._engine.watchdog import Pulse
from armsrace._errors import ArmsraceError, InputError, suggest
from armsrace._experiment.experiment import Experiment
from armsrace._experiment.loading import from_table
from armsrace._games import Games
from armsrace._genes import GeneBatch
from armsrace._protocols.world import act_alone
from armsrace._registry import Registry
from armsrace._runs.format import DamageError, unpack
from armsrace._runs.store import Store
from armsrace._table import Table
from armsrace._trace import Trace
from armsrace._values import as_path


class Run:
    """The run in the folder `path`, finished or not. Reading its data needs no plugin.

    A negative generation counts from the last one played.
    """

    def __init__(self, path: str | os.PathLike[str], *, registry: Registry | None = None) -> None:
        self.path = as_path(path)
        self._registry = registry
        self.name: str = self._meta("name")

    def __repr__(self) -> str:
        return f"Run({str(self.path)!r})"

    @cached_property
    def _plugins(self) -> Registry:
        return self._registry or Registry()

    def _meta(self, key: str) -> Any:
        with Store(self.path) as store:
            return store.meta(key)

    @property
    def played(self) -> int:
        """The number of generations that are stored."""
        with Store(self.path) as store:
            return store.played()

    @property
    def games_played(self) -> int:
        """The number of games in all the stored generations."""
        with Store(self.path) as store:
            return store.tally().games

    @property
    def stopped(self) -> str | None:
        """Why a stop rule ended the run, if one did."""
        with Store(self.path) as store:
            return store.tally().stopped

    @property
    def finished(self) -> bool:
        return self.reaches(self.settings["generations"])

    def reaches(self, generations: int) -> bool:
        """Whether it has so many generations, or a stop rule has ended it."""
        with Store(self.path) as store:
            return bool(store.tally().stopped) or store.played() >= generations

    @property
    def settings(self) -> dict[str, Any]:
        """The experiment as a table, with every default filled in."""
        return dict(self._meta("experiment"))

    @property
    def versions(self) -> dict[int, dict[str, str]]:
        """The package versions in use, by the generation from which they were."""
        return {int(first): each for first, each in self._meta("versions").items()}

    @cached_property
    def experiment(self) -> Experiment:
        """The experiment, built from the plugins that are installed now."""
        with Store(self.path) as store, store.naming():
            return from_table(store.meta("experiment"), self.name, self._plugins)

    def table(self, name: str) -> Table:
        table: Table = self._plugins.find("table", name).value(self)
        return table

    def games(self, generation: int = -1) -> Games:
        with Store(self.path) as store:
            return store.games(_index(generation, store.played(), "generation"))

    def champions(self, role: str, generation: int = -1) -> list[Player]:
        """The fittest member of each of the role's populations."""
        self._require_evolving(role)
        with Store(self.path) as store:
            ids = store.champion_ids(role, _index(generation, store.played(), "generation"))
            if len(ids) != self.experiment.evolving[role].populations:
                raise DamageError(f"it lacks champions of generation {generation}")
            return [self._player(store, id_, generation) for id_ in ids.tolist()]

    def champion(self, role: str, generation: int = -1, population: int = 0) -> Evolved:
        champions = self.champions(role, generation)
        champion = champions[_index(population, len(champions), "population")]
        assert isinstance(champion, Evolved)
        return champion

    def controller(
        self, role: str, generation: int = -1, population: int = 0
    ) -> Callable[[ArrayLike], Floats]:
        """A champion as a function from observation to actions. It remembers, so use one a game."""
        champion, row = self.champion(role, generation, population), np.zeros(1, np.int64)
        troupe = Troupe(role, champion.genome, row, GeneBatch.of([champion.genes]))
        plan, endless = self.experiment.evolving[role], Pulse(1, sys.maxsize)
        policy = guarded(plan.role, troupe, row, np.zeros(1, np.bool_), endless)
        return partial(act_alone, policy, row)

    def fixed(self, role: str) -> dict[str, Player]:
        """The role's fixed players, by where they came from. Empty if it evolved."""
        with Store(self.path) as store:
            records = [store.record(id_) for id_ in store.fixed_ids(role).tolist()]
            return {
                str(each.source): store.player(each, self.experiment) for each in records if each
            }

    def traits(self, role: str, generation: int = -1) -> list[Arrays]:
        """What the genome and the selection said of the members of each population."""
        query = "SELECT traits FROM members WHERE generation = ? AND role = ? ORDER BY population"
        with Store(self.path) as store:
            rows = store.rows(query, _index(generation, store.played(), "generation"), role)
            return [unpack(blob) for (blob,) in rows]

    def members(self, role: str, generation: int | None = None) -> list[list[Evolved]]:
        """The members of each of the role's populations: by default, those next to play."""
        self._require_evolving(role)
        genome = self.experiment.evolving[role].genome
        with Store(self.path) as store:
            played = store.played()
            index = played if generation is None else _index(generation, played, "generation")
            populations = store.populations(index)
        if not populations:
            raise InputError(f"the members of generation {index} were not kept: set keep=all")
        return [
            [Evolved(role, genome, genes) for genes in population.genes]
            for population in populations
            if population.role == role
        ]

    def replay(self, generation: int, game: int, trace: Trace | None = None) -> Trace:
        """Play a stored game again and record it. Its players must have been kept."""
        self.require_same_rules()
        games = self.games(generation)
        game = _index(game, len(games), "game")
        with Store(self.path) as store:
            players = [self._player(store, id_, generation) for id_ in games.players[game].tolist()]
        trace = trace or Trace()
        again = play(self.experiment.world, [players], seeds=[games.seeds[game]], traces=[trace])
        if again.scores[0].tolist() != games.scores[game].tolist():
            raise ArmsraceError(
                f"the replay scored {again.scores[0]}, but {games.scores[game]} is stored: "
                "package versions or the type of CPU differ from those of the run"
            )
        return trace

    def require_same_rules(self) -> None:
        """Refuse to go on if the world is no longer the one that the run was played in."""
        world, name = self.experiment.world, self.settings["world"]["use"]
        if (stored := self._meta("revision")) != world.revision:
            raise InputError(
                f"the rules of the world {name!r} have changed: {self.path} was played under "
                f"revision {stored!r}, and revision {world.revision!r} is installed. Install the "
                "earlier version, or begin a new run with roles.ROLE.start_from."
            )

    def _require_evolving(self, role: str) -> None:
        if role not in (evolving := self.experiment.evolving):
            raise InputError(f"no role {role!r} evolved in {self.path}. {suggest(role, evolving)}")

    def _player(self, store: Store, id_: int, generation: int) -> Player:
        name = f"{id_} of {self.path}"
        if record := store.record(id_):
            player = store.player(record, self.experiment)
            return attrs.evolve(player, name=name) if isinstance(player, Evolved) else player
        for each in store.populations(_index(generation, store.played(), "generation")):
            if id_ in each.members:
                genes = each.genes[each.members.tolist().index(id_)]
                return Evolved(each.role, self.experiment.evolving[each.role].genome, genes, name)
        raise InputError(f"player {id_} was no champion, so its genes were not kept: set keep=all")


def _index(index: int, count: int, what: str) -> int:
    if not -count <= index < count:
        raise InputError(f"there is no {what} {index}: the run has {count}")
    return int(index) % count
