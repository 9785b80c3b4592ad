"""Playing a batch of matches, and holding policies and world to their contracts."""

from __future__ import annotations

from collections.abc import Sequence

import attrs
import numpy as np

from armsrace._arrays import Bools, Floats, Ints, Seeds, positions
from armsrace._engine.roster import Scripted, Troupe
from armsrace._errors import ArmsraceError, PluginError, blame, title
from armsrace._games import NOBODY, Games, Matches
from armsrace._protocols.policy import Policy, Role
from armsrace._protocols.world import Outcomes, World, copies_of, scripts_of
from armsrace._trace import Trace

GAME_COLUMNS = (
    *("generation", "game", "role", "population", "player", "score", "scored", "won"),
    *("seat", "seed", "void", "forfeit", "fixed"),
)


@attrs.frozen(eq=False)
class Job:
    """Matches in which each seat is played by one troupe or script. It can travel to a worker."""

    world: World
    casts: Sequence[Troupe | Scripted]
    matches: Matches
    seeds: Seeds

    def take(self, rows: Ints) -> Job:
        """Some of the matches, with no more genes than they need."""
        matches = self.matches.take(rows)
        casts = list(self.casts)
        for seat, cast in enumerate(casts):
            if isinstance(cast, Troupe):
                ids = np.unique(matches.players[:, seat])
                genes = cast.genes.take(positions(cast.ids, ids))
                casts[seat] = attrs.evolve(cast, ids=ids, genes=genes)
        return Job(self.world, casts, matches, self.seeds[rows])

    def __len__(self) -> int:
        return len(self.seeds)


def play_job(job: Job, traces: Sequence[Trace] | None = None) -> Games:
    """The one place where a world is played, in training and in analysis alike."""
    forfeits = np.zeros(job.matches.players.shape, np.bool_)
    with blame(job.world):
        policies: list[Policy] = []
        for seat, (role, cast) in enumerate(zip(job.world.seats, job.casts, strict=True)):
            copies = copies_of(job.world)[seat]
            if isinstance(cast, Scripted):
                policies.append(scripts_of(job.world)[cast.name].policy(copies * len(job)))
            else:
                drivers = positions(cast.ids, job.matches.players[:, seat]).repeat(copies)
                policies.append(guarded(role, cast, drivers, forfeits[:, seat]))
        return _judge(job, job.world.play(policies, job.seeds.copy(), traces), forfeits)


def guarded(role: Role, troupe: Troupe, drivers: Ints, forfeits: Bools) -> Policy:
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
        try:
            actions = policy(observations, rows)
            if actions.shape != (count, outputs):
                raise ValueError(f"its actions have shape {actions.shape}, not {(count, outputs)}")
        except ArmsraceError:
            raise
        except Exception:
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
        raise PluginError(
            f"{title(job.world)} gave the scores {scores[row].tolist()} to players "
            f"{job.matches.players[row].tolist()} with seed {job.seeds[row]}. They must be finite."
        )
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
