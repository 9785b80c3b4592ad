"""What a world must hold to. Each docstring is the likely cause of a failure."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import attrs
import numpy as np

from armsrace._arrays import Floats, Ints
from armsrace._checks.check import CheckError, Subject, require_same, require_success
from armsrace._engine.playing import play
from armsrace._engine.roster import Evolved, Player, Scripted
from armsrace._engine.streams import Streams
from armsrace._engine.workers import Workers
from armsrace._experiment.components import build
from armsrace._genes import GeneBatch
from armsrace._protocols.policy import Policy, Role
from armsrace._protocols.world import World, scripts_of
from armsrace._trace import Trace

MATCHES = 24
_EVERY = range(MATCHES)


def _outcomes(
    subject: Subject, world: World, rows: Sequence[int], genome: Any = None, **options: Any
) -> list[Any]:
    """Those of some of the usual matches: between random networks, and the world's scripts."""
    plain = build(subject.registry, "genome", "mlp", "genome")
    seats: list[list[Player]] = []
    for seat, role in enumerate(world.seats):
        genes = plain.create(role, MATCHES, np.random.default_rng(seat))
        seats.append([Evolved(role.name, genome or plain, own) for own in genes])
        scripts = [name for name, script in scripts_of(world).items() if script.role == role.name]
        for place, name in enumerate(scripts[:4] * 2):
            seats[-1][(8 * seat + 4 + place) % MATCHES] = Scripted(role.name, name)
    seeds = Streams(0, 0).match_seeds(0, MATCHES)[list(rows)]
    games = play(world, [[seat[row] for seat in seats] for row in rows], seeds=seeds, **options)
    measures = [
        {name: each[k] for name, each in games.measures.items() if not np.isnan(each[k]).all()}
        for k in range(len(rows))
    ]
    return list(zip(games.scores, games.winners, measures, strict=True))


@attrs.frozen(eq=False)
class _Spy:
    """A genome that keeps what its players see."""

    genome: Any
    seen: dict[Role, list[Floats]] = attrs.field(factory=lambda: defaultdict(list))
    changed: dict[Role, list[bool]] = attrs.field(factory=lambda: defaultdict(list))
    """Whether each step's observations differ from those that its rows had before."""

    def policy(self, role: Role, genes: GeneBatch, drivers: Ints) -> Policy:
        policy, before = self.genome.policy(role, genes, drivers), dict[int, bytes]()

        def act(observations: Floats, rows: Ints) -> Floats:
            self.seen[role].append(np.array([observations.min(axis=0), observations.max(axis=0)]))
            now = dict(zip(rows.tolist(), map(np.ndarray.tobytes, observations), strict=True))
            self.changed[role] += [before[row] != now[row] for row in now if row in before]
            before.update(now)
            return np.asarray(policy(observations, rows))

        return act

    def ranges(self) -> dict[Role, Floats]:
        with np.errstate(invalid="ignore"):
            return {role: np.ptp(np.concatenate(seen), axis=0) for role, seen in self.seen.items()}


def _spied(subject: Subject) -> _Spy:
    spy = _Spy(build(subject.registry, "genome", "mlp", "genome"))
    with np.errstate(invalid="ignore"):
        _outcomes(subject, subject.new(), _EVERY, spy)
    return spy


def gives_sound_outcomes(subject: Subject) -> None:
    """a score is missing or not finite, or observations do not have the role's `inputs`."""
    require_success(lambda: _outcomes(subject, subject.new(), _EVERY))


def has_finite_sensors(subject: Subject) -> None:
    """a division by zero, or an infinite distance to something that is not there."""
    for role, ranges in _spied(subject).ranges().items():
        if len(faulty := np.flatnonzero(~np.isfinite(ranges))):
            raise CheckError(f"The {role.name}'s inputs {faulty.tolist()} were not finite.")


def has_sensors_that_change(subject: Subject) -> None:
    """the input is read once and not in each step, or from the wrong thing. If it is meant to be
    constant, or fires too rarely for random players, skip this check."""
    spy = _spied(subject)
    for role in subject.new().seats:
        if role not in spy.seen:
            raise CheckError(f"The {role.name} was never asked to act.")
        if len(stuck := np.flatnonzero(spy.ranges()[role] == 0)):
            raise CheckError(f"The {role.name}'s inputs {stuck.tolist()} never changed.")
        if role.inputs and spy.changed[role] and not any(spy.changed[role]):
            raise CheckError(f"The {role.name} saw the same in every step of a match.")


def is_deterministic(subject: Subject) -> None:
    """it draws from `random`, `np.random` or the clock, and not from the `rng` or seeds that it
    is given. Or it keeps something in a global."""
    first, second = (_outcomes(subject, subject.new(), _EVERY) for _ in range(2))
    require_same(first, second, "The same players and seeds gave other outcomes.")


def carries_no_state(subject: Subject) -> None:
    """a match leaves something behind, in a field, a global or a simulator that is used again."""
    world = subject.new()
    first, _, again = (
        _outcomes(subject, world, rows) for rows in (range(6), range(6, 12), range(6))
    )
    require_same(first, again, "Matches ended differently once others had been played.")


def ignores_batch_mates(subject: Subject) -> None:
    """one random generator serves the whole batch, something is worked out across rows, or a
    shared matrix product rounds differently for one row."""
    together = _outcomes(subject, subject.new(), _EVERY)
    alone = [_outcomes(subject, subject.new(), [row])[0] for row in _EVERY[::3]]
    require_same(together[::3], alone, "A match ended differently alone than in a batch.")


def ignores_the_order(subject: Subject) -> None:
    """a match uses its row's number, or the `rows` given to a policy are not its matches'."""
    forwards, backwards = (_outcomes(subject, subject.new(), _EVERY[::step]) for step in (1, -1))
    require_same(forwards, backwards[::-1], "Matches ended differently in reverse order.")


def plays_the_same_when_traced(subject: Subject) -> None:
    """recording draws random numbers, or changes the state."""
    traces = [Trace() for _ in range(6)]
    plain, traced = (
        _outcomes(subject, subject.new(), range(6), traces=each) for each in (None, traces)
    )
    require_same(plain, traced, "Matches ended differently while they were recorded.")


def survives_the_trip_to_a_worker(subject: Subject) -> None:
    """it holds something that cannot be pickled, relies on a global that was set in this process,
    or depends on the order of a set of strings."""
    here, there = _outcomes(subject, subject.new(), _EVERY), []
    with Workers(2) as workers:
        require_success(
            lambda: there.extend(_outcomes(subject, subject.new(), _EVERY, workers=workers))
        )
    require_same(here, there, "Matches ended differently in a worker process.")


CHECKS = (
    gives_sound_outcomes,
    has_finite_sensors,
    has_sensors_that_change,
    is_deterministic,
    carries_no_state,
    ignores_batch_mates,
    ignores_the_order,
    plays_the_same_when_traced,
    survives_the_trip_to_a_worker,
)
