"""Playing entrants against each other, and never the same game twice."""

import hashlib
import json
import sys
import uuid
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import attrs
import numpy as np

import armsrace
from armsrace import NOBODY, Floats, Player, Run, Scripted, Workers
from armsrace_analysis._cache import Cache
from armsrace_analysis._sides import Entrant, entrants, sides_of

Pair = tuple[Entrant, Entrant]

GAMES = 4  # of each pair, where the seed matters
_PROBES = 24  # Pairs that play twice, to find that out.
_CHUNK = 2000  # Games between saves. An interruption loses no more.
_FORMAT = 1  # of what is cached


@attrs.frozen(eq=False)
class Results:
    """Means over each pair's games, with a row for each side."""

    scores: Floats
    wins: Floats
    """The share of games won. One that nobody won counts for neither."""

    @property
    def points(self) -> Floats:
        """The first side's wins, where a game that nobody won counts as half."""
        return np.asarray((1 + self.wins[0] - self.wins[1]) / 2)

    def reshaped(self, *shape: int) -> "Results":
        return Results(self.scores.reshape(2, *shape), self.wins.reshape(2, *shape))


class Lab:
    """A run's world, and the cache in its folder."""

    def __init__(self, run: Run, workers: Workers) -> None:
        run.require_same_rules()
        self.run, self.world = run, run.experiment.world
        self.sides = sides_of(self.world)
        self._workers, self._cache = workers, Cache(run.path)
        versions = run.experiment.registry.versions
        world = run.experiment.resolved()["world"]
        rules: type = type(getattr(self.world, "inner", self.world))  # Self-play wraps the world.
        source = _source(rules)
        self._rules = _digest(_FORMAT, world, self.world.revision, versions, source)
        self._names: dict[Entrant, str] = {}

    @cached_property
    def games(self) -> int:
        """How often a pair plays: once, if a sample of games shows that seeds play no part."""
        last = self.run.played - 1
        firsts, seconds = (entrants(self.run, side, [0, last])[:4] for side in self.sides)
        pairs = [(first, second) for first in firsts for second in seconds]
        pairs = (pairs * _PROBES)[:_PROBES]
        outcomes = self._play([(pair, number) for number, pair in enumerate(pairs * 2)])
        return 1 if outcomes[:_PROBES] == outcomes[_PROBES:] else GAMES

    def meet(self, pairs: Sequence[Pair]) -> Results:
        played = self._play([(pair, number) for pair in pairs for number in self._seeds(pair)])
        means = np.reshape(played, (len(pairs), self.games, 4)).mean(axis=1).T
        return Results(means[:2], means[2:])

    def _seeds(self, pair: Pair) -> range:
        """Each pair has its own, so that no result rests on a few starts that all of them share."""
        first = sum(int(self.name(each)[:12], 16) for each in pair) if self.games > 1 else 0
        return range(first, first + self.games)

    def table(self, firsts: Sequence[Entrant], seconds: Sequence[Entrant]) -> Results:
        pairs = [(first, second) for first in firsts for second in seconds]
        return self.meet(pairs).reshaped(len(firsts), len(seconds))

    def remembered(
        self, what: str, wanted: Sequence[tuple[Pair, int]], work: Callable[[Any], Sequence[Any]]
    ) -> list[Any]:
        """What `work` gives for each pair and seed. It is only handed those that are not cached."""
        keys = [self.key(what, pair, seed) for pair, seed in wanted]
        known = self._cache.get(keys)
        missing = {key: each for key, each in zip(keys, wanted, strict=True) if key not in known}
        new = list(missing)
        for start in range(0, len(new), _CHUNK):
            chunk = new[start : start + _CHUNK]
            found = dict(zip(chunk, work([missing[key] for key in chunk]), strict=True))
            self._cache.put(found)
            known |= found
        return [known[key] for key in keys]

    def key(self, what: str, parties: Sequence[Entrant], seed: int) -> str:
        text = f"{self._rules} {what} {seed} {' '.join(map(self.name, parties))}"
        return hashlib.sha256(text.encode()).hexdigest()[:32]

    def name(self, entrant: Entrant) -> str:
        """The same for entrants that play alike, wherever they come from."""
        if entrant not in self._names:
            self._names[entrant] = _digest(*map(_identity, entrant.players))
        return self._names[entrant]

    def _play(self, wanted: Sequence[tuple[Pair, int]]) -> list[list[float]]:
        return self.remembered("game", wanted, self._play_anew)

    def _play_anew(self, wanted: Sequence[tuple[Pair, int]]) -> list[list[float]]:
        """For each game, the two sides' scores and then whether each won."""
        matches = [first.players + second.players for (first, second), _ in wanted]
        seeds = [game_seed(number) for _, number in wanted]
        games = armsrace.play(self.world, matches, seeds=seeds, workers=self._workers)
        others = games.scores[:, 1:].mean(axis=1) if self.sides[1] else -games.scores[:, 0]
        lost = games.winners > 0 if self.sides[1] else games.winners == NOBODY
        return list(
            np.column_stack([games.scores[:, 0], others, games.winners == 0, lost]).tolist()
        )


def game_seed(number: int) -> int:
    """The seed of a pair's game of this number. Its bits are mixed, as a run's seeds are."""
    return (number + 1) * 0x9E3779B97F4A7C15 % 2**63


def _identity(player: Player) -> object:
    if isinstance(player, Scripted):
        return player.name
    genes = {
        name: [array.shape, array.dtype.str, hashlib.sha256(array.tobytes()).hexdigest()]
        for name, array in player.genes.items()
    }
    return [_source(type(player.genome)), repr(player.genome), genes]


@cache
def _source(component: type) -> str:
    """Stands for the code of a component's whole package, which its author may be editing."""
    top = sys.modules.get(component.__module__.partition(".")[0])
    files = [file for each in getattr(top, "__path__", ()) for file in Path(each).rglob("*.py")]
    if file := getattr(top, "__file__", None):
        files.append(Path(file))
    if not (files := sorted(filter(Path.is_file, files))):
        return uuid.uuid4().hex  # A notebook's cells cannot be read, so nothing earlier is trusted.
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]
