"""What selections, schedulers, fitnesses and executors must hold to, in small runs.

Each check's docstring is the likely cause of a failure.
"""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import attrs
import numpy as np

from armsrace._arrays import Seeds
from armsrace._checks.check import CheckError, Subject, require_success
from armsrace._engine.local import Local
from armsrace._errors import SettingError
from armsrace._experiment.loading import load
from armsrace._games import NOBODY
from armsrace._protocols.policy import Policy, Role
from armsrace._protocols.world import Outcomes, Script
from armsrace._runs.launching import resume, run
from armsrace._runs.run import Run
from armsrace._trace import Trace

GENERATIONS = 6


@attrs.frozen
class Auction:
    """The highest bid wins, and scores `offset` and then `scale` times its lead."""

    roles: tuple[str, ...] = ("left", "right")
    scale: float = 1.0
    offset: float = 0.0

    revision = 1

    @property
    def seats(self) -> Sequence[Role]:
        return tuple(Role(name, inputs=1, outputs=1) for name in self.roles)

    @property
    def scripts(self) -> Mapping[str, Script]:
        return {"echo": Script(self.roles[-1], lambda _: lambda seen, _: seen)}

    def play(
        self, policies: Sequence[Policy], seeds: Seeds, trace: Sequence[Trace] | None, /
    ) -> Outcomes:
        cues, rows = (seeds % 1000 / 1000)[:, None], np.arange(len(seeds))
        bids = np.hstack([policy(cues, rows) for policy in policies])
        leads = bids - bids.mean(axis=1, keepdims=True) * (len(policies) > 1)
        winners = bids.argmax(axis=1) if self.scale else np.full(len(seeds), NOBODY)
        return Outcomes(self.offset + self.scale * leads, winners)


_LAYOUTS: tuple[dict[str, Any], ...] = (
    {"size": 24, "populations": 2},
    {"size": 24},
    {"size": 13},
    {"size": 24, "roles.right.fixed": ["script:echo"]},
    {"size": 24, "world.roles": ["player", "player"]},
    {"size": 24, "world.roles": ["left", "middle", "right"]},
    {"size": 24, "world.roles": ["alone"]},
)
_SCORES: tuple[dict[str, Any], ...] = (
    {},
    {"world.scale": 0},
    {"world.offset": -100},
    {"world.scale": 0, "world.offset": -1},
)


def _layouts(subject: Subject) -> list[dict[str, Any]]:
    """Those that the component does not refuse."""
    base = {"world": Auction, "generations": GENERATIONS}
    base |= {} if subject.kind == "executor" else {subject.kind: subject.table}
    accepted, refusal = [], None
    for layout in _LAYOUTS:
        try:
            load(set=base | layout, registry=subject.registry)
        except SettingError as error:
            refusal = refusal or error
        else:
            accepted.append(base | layout)
    if refusal and not accepted:
        raise refusal
    return accepted


@contextmanager
def _running(settings: Mapping[str, Any], registry: Any, **options: Any) -> Iterator[Run]:
    with tempfile.TemporaryDirectory() as folder:
        options = {"workers": 1, "progress": False, "registry": registry, **options}
        yield run(set=settings, out=folder, **options)


def _tables(stored: Run) -> list[Any]:
    return [list(stored.table(name).rows()) for name in ("games", "history", "lineage")]


def _contents(settings: Mapping[str, Any], registry: Any, **options: Any) -> list[Any]:
    with _running(settings, registry, **options) as stored:
        return _tables(stored)


def _run_everywhere(subject: Subject) -> None:
    for layout in _layouts(subject):
        for scores in _SCORES:
            try:
                require_success(lambda: _contents(layout | scores, subject.registry))  # noqa: B023
            except CheckError as error:
                shown = {
                    key: each
                    for key, each in (layout | scores).items()
                    if key not in ("world", "generations", subject.kind)
                }
                raise CheckError(f"With {shown}: {error}") from error.__cause__


def keeps_the_size_exact(subject: Subject) -> None:
    """it gives places and not ids, shares are rounded one by one, or it takes fitness to be
    positive, or to differ. Refuse a size that cannot work in `check(size, genome)`."""
    _run_everywhere(subject)


def scores_every_member(subject: Subject) -> None:
    """it leaves out an odd member or a population, or takes the world to have two evolving roles.
    Refuse seats that cannot work in `check(layout)`."""
    _run_everywhere(subject)


def gives_finite_fitness(subject: Subject) -> None:
    """it divides by a spread or a number of wins that can be 0, or gives the wrong count."""
    _run_everywhere(subject)


def is_deterministic(subject: Subject) -> None:
    """it draws from `random` or `np.random`, and not from the `rng` that it is given, or it
    keeps something in a global."""
    settings = _layouts(subject)[0]
    if _contents(settings, subject.registry) != _contents(settings, subject.registry):
        raise CheckError("The same seed gave another run.")


def carries_no_state(subject: Subject) -> None:
    """it remembers something in a field or a global. A selection's memory belongs in its brood's
    `state`, and a scheduler reads the past from the view."""
    settings = _layouts(subject)[0]
    with _running(settings | {"generations": 1}, subject.registry) as broken:
        for generations in range(2, GENERATIONS + 1):
            resume(
                broken.path,
                generations=generations,
                workers=1,
                progress=False,
                registry=subject.registry,
            )
        if _tables(broken) != _contents(settings, subject.registry):
            raise CheckError("A run that was stopped and resumed differs from a straight one.")


def ignores_the_order(subject: Subject) -> None:
    """it pairs members with games by position, and not through `games.credits(members)`."""
    with _running(_layouts(subject)[0], subject.registry) as stored:
        games = stored.games()
    members = np.unique(games.players[:, 0])
    forwards = subject.new()(members, games)
    backwards = subject.new()(members[::-1], games.take(np.arange(len(games))[::-1]))
    if not np.allclose(forwards, backwards[::-1]):
        raise CheckError("Members and games in reverse order got other fitness.")


def survives_the_trip_to_a_worker(subject: Subject) -> None:
    """it holds something that cannot be pickled, relies on a global that was set in this process,
    or depends on the order of a set of strings. A study sends whole runs to workers."""
    settings, there = _layouts(subject)[0] | {subject.kind: subject.new()}, []
    with Local().open(1) as pool:
        require_success(
            lambda: there.extend(pool.submit(_contents, settings, subject.registry).result())
        )
    if there != _contents(settings, subject.registry):
        raise CheckError("The run was another in a worker process.")


def plays_the_same_games(subject: Subject) -> None:
    """its futures give their results in another order, or its workers have other versions."""
    settings = _layouts(subject)[0]
    there = _contents(settings, subject.registry, workers=2, executor=subject.table)
    if there != _contents(settings, subject.registry):
        raise CheckError("Its workers played other games than this process.")


_SHARED = (is_deterministic, carries_no_state, survives_the_trip_to_a_worker)
CHECKS = {
    "selection": (keeps_the_size_exact, *_SHARED),
    "scheduler": (scores_every_member, *_SHARED),
    "fitness": (gives_finite_fitness, ignores_the_order, *_SHARED),
    "executor": (plays_the_same_games,),
}
