from collections.abc import Mapping, Sequence

import attrs
import numpy as np

from armsrace import (
    Body,
    Circle,
    Floats,
    Ints,
    Outcomes,
    Policy,
    Polygon,
    Role,
    Script,
    Seeds,
    Trace,
    setting,
)

REACH = 0.15
CHASER_SPEED = 0.08
CORNERS = ((-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0))


@attrs.frozen
class Tag:
    """A chaser tries to touch a runner in a square field.

    Each sees its own position and the offset to the other, and chooses a velocity. The chaser
    scores the share of the time that was left at the touch, or else minus its closest approach.
    The runner scores the opposite.
    """

    steps: int = setting(40, "The length of a match", minimum=1, maximum=100_000)
    runner_speed: float = setting(1.0, "As a multiple of the chaser's", minimum=0, maximum=10)

    seats = (Role("chaser", inputs=4, outputs=2), Role("runner", inputs=4, outputs=2))
    revision = 1

    @property
    def scripts(self) -> Mapping[str, Script]:
        return {
            "follow": Script("chaser", lambda _: _follow),
            "still": Script("runner", lambda _: _still),
        }

    def play(
        self, policies: Sequence[Policy], seeds: Seeds, trace: Sequence[Trace] | None, /
    ) -> Outcomes:
        # The four quarters of a seed's bits are four coordinates: the chaser starts on the left.
        scrambled = seeds * np.uint64(0x9E3779B97F4A7C15)
        draws = (
            scrambled[:, None] >> np.arange(0, 64, 16, dtype="u8") & np.uint64(0xFFFF)
        ) / 0xFFFF
        places = draws.reshape(-1, 2, 2) * (0.5, 2) + ((-1, -1), (0.5, -1))
        speeds = (CHASER_SPEED, CHASER_SPEED * self.runner_speed)
        closest = np.full(len(seeds), np.inf)
        touched_at = np.full(len(seeds), np.nan)
        rows = np.arange(len(seeds))
        _record(trace, rows, 0, places)
        for step in range(1, self.steps + 1):
            seen = [
                np.hstack([places[:, own], places[:, 1 - own] - places[:, own]]) for own in (0, 1)
            ]
            for seat, policy in enumerate(policies):
                wish = policy(seen[seat], rows)
                places[:, seat] += speeds[seat] * wish / np.maximum(_length(wish), 1)[:, None]
            places.clip(-1, 1, out=places)
            _record(trace, rows, step, places)
            gap = _length(places[:, 0] - places[:, 1])
            closest[rows] = np.minimum(closest[rows], gap)
            touched_at[rows[gap < REACH]] = step
            rows, places = rows[gap >= REACH], places[gap >= REACH]
            if not len(rows):
                break
        escaped = np.isnan(touched_at)
        score = np.where(escaped, -closest, 1 - touched_at / self.steps)
        measures = {"touched_at": touched_at}
        return Outcomes(np.column_stack([score, -score]), escaped.astype(np.int64), measures)


def _length(vectors: Floats) -> Floats:
    return np.sqrt(vectors[:, 0] ** 2 + vectors[:, 1] ** 2)


def _follow(observations: Floats, rows: Ints) -> Floats:
    return observations[:, 2:] / _length(observations[:, 2:])[:, None]


def _still(observations: Floats, rows: Ints) -> Floats:
    return np.zeros((len(rows), 2))


def _record(traces: Sequence[Trace] | None, rows: Ints, step: int, places: Floats) -> None:
    if traces is None:
        return
    for row, (chaser, runner) in zip(rows, places.tolist(), strict=True):
        if step == 0:
            traces[row].add(
                field=Body(Polygon(CORNERS, filled=False)),
                chaser=Body(Circle(REACH / 2), seat=0),
                runner=Body(Circle(REACH / 2), seat=1),
            )
        traces[row].frame(step, chaser=(*chaser, 0), runner=(*runner, 0))
