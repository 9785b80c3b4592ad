"""Playing a batch of matches, and holding policies and world to their contracts."""

import math
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from armsrace._arrays import Bools, Floats, Ints, positions
from armsrace._engine.job import Job
from armsrace._engine.roster import Scripted, Troupe
from armsrace._engine.watchdog import Pulse, Watchdog
from armsrace._errors import ArmsraceError, Overdue, PluginError, blame, title
from armsrace._games import NOBODY, Games
from armsrace._protocols.policy import Policy, Role
from armsrace._protocols.world import Limits, Outcomes, copies_of, scripts_of
from armsrace._trace import Trace

GAME_COLUMNS = (
    *("generation", "game", "role", "population", "player", "score", "scored", "won"),
    *("seat", "seed", "void", "forfeit", "fixed"),
)
# A world gets at most so many matches at once, and a policy so many genes, counting each row's.
_MATCHES_AT_ONCE = 16_384
_GENES_AT_ONCE = 20_000_000


def play_job(job: Job, traces: Sequence[Trace] | None = None) -> Games:
    """The one place where a world is played, in training and in analysis alike."""
    widths = [cast.genes.width for cast in job.casts if isinstance(cast, Troupe)]
    most = min(_MATCHES_AT_ONCE, _GENES_AT_ONCE // max([1, *widths]) + 1)
    if len(job) > most:
        pieces = np.array_split(np.arange(len(job)), math.ceil(len(job) / most))
        return Games.join(
            [play_job(job.take(rows), traces and traces[rows[0] : rows[-1] + 1]) for rows in pieces]
        )
    try:
        return _play(job, traces)
    except PluginError as error:
        row = 0 if len(job) == 1 else job.culprit(_fails) if error.row is None else error.row
        others = f" or one of {error.others} others in play" * bool(error.others)
        raise PluginError(f"in {job.name(row)}{others}, {error}") from error.__cause__


def _fails(job: Job) -> bool:
    with suppress(PluginError):
        _play(job, None)
        return False
    return True


def _play(job: Job, traces: Sequence[Trace] | None) -> Games:
    world, forfeits = job.world, np.zeros(job.matches.players.shape, np.bool_)
    watchdog = Watchdog(len(job), getattr(world, "limits", Limits()))
    with watchdog.watching(), blame(world):
        policies: list[Policy] = []
        for seat, (role, copies) in enumerate(zip(world.seats, copies_of(world), strict=True)):
            if isinstance(cast := job.casts[seat], Scripted):
                policies.append(scripts_of(world)[cast.name].policy(copies * len(job)))
            else:
                drivers = positions(cast.ids, job.matches.players[:, seat]).repeat(copies)
                pulse = watchdog.pulse(copies)
                policies.append(guarded(role, cast, drivers, forfeits[:, seat], pulse))
        return _judge(job, world.play(policies, job.seeds.copy(), traces), forfeits)


def guarded(role: Role, troupe: Troupe, drivers: Ints, forfeits: Bools, pulse: Pulse) -> Policy:
    """The troupe's policy, from which a world only ever gets actions in [-1, 1]."""
    with blame(troupe.genome):
        policy = troupe.genome.policy(role, troupe.genes, drivers)
    inputs, outputs = role.inputs, role.outputs

    def act(observations: Floats, rows: Ints) -> Floats:
        count = len(rows)
        if observations.shape != (count, inputs):
            raise ValueError(
                f"the {role.name} has {inputs} inputs, but was given observations of shape "
                f"{observations.shape} for {count} rows"
            )
        if not count:
            return np.empty((0, outputs))
        pulse.rows = rows
        pulse.calls += 1
        if pulse.calls >= pulse.due:
            pulse.sample(rows)
        try:
            actions = policy(observations, rows)
            if actions.shape != (count, outputs):
                raise ValueError(f"its actions have shape {actions.shape}, not {(count, outputs)}")
        except ArmsraceError:
            raise
        except (Exception, Overdue):
            with blame(troupe.genome):  # Entered only now: this function is the hottest there is.
                raise
        # This is the action farthest from 0, or NaN if there is one. argmax is quicker than max.
        extreme = actions.item() if count * outputs == 1 else actions.item(abs(actions).argmax())
        if not -1.0 <= extreme <= 1.0:
            finite = np.all(np.isfinite(actions), axis=1)
            forfeits[rows[~finite] // (len(drivers) // len(forfeits))] = True
            actions = np.where(finite[:, None], actions.clip(-1, 1), 0.0)
        return actions

    return act


def _judge(job: Job, outcomes: Outcomes, forfeits: Bools) -> Games:
    count, seats = forfeits.shape
    scores = np.array(outcomes.scores, np.float64)
    winners = np.asarray(outcomes.winners)
    void = np.zeros(count, np.bool_) if outcomes.void is None else np.asarray(outcomes.void, bool)
    if scores.shape != (count, seats) or winners.shape != (count,) or void.shape != (count,):
        raise ValueError(
            f"{count} matches of {seats} seats got scores of shape {scores.shape} "
            f"and winners of shape {winners.shape}"
        )
    if winners.dtype.kind not in "iu" or winners.min() < NOBODY or winners.max() >= seats:
        raise ValueError(
            f"a winner must be the number of a seat, but they include {np.unique(winners)}"
        )

    scores[void[:, None] & ~np.isfinite(scores)] = 0
    if not np.isfinite(scores).all():
        row = np.isfinite(scores).all(axis=1).argmin()
        error = PluginError(
            f"{title(job.world)} gave the scores {scores[row].tolist()}. They must be finite."
        )
        error.row = int(row)
        raise error
    np.minimum(scores, 0, out=scores, where=forfeits)
    winners = np.where(void | forfeits[np.arange(count), winners], NOBODY, winners.astype(np.int64))

    measures = {}
    for name in sorted(outcomes.measures):
        if not name.isidentifier() or name in GAME_COLUMNS:
            raise ValueError(f"the measure {name!r} needs a name that is a word and a free column")
        measures[name] = np.empty((count, seats))
        measures[name][:] = np.reshape(outcomes.measures[name], (count, -1))
    players, scored = job.matches.players, job.matches.scored
    return Games(players, scored, job.seeds, scores, winners, void, forfeits, measures)
