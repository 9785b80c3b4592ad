"""Two yardsticks. They see the same eight sensors as an evolved controller."""

import attrs
import numpy as np

from armsrace import Floats, Ints

_STUCK_STEPS, _REVERSING_STEPS = 4, 8


@attrs.frozen
class Style:
    """How a script drives. Lengths are in the paper's units."""

    away: bool
    """Head away from the other vehicle, instead of towards it."""
    aim: float
    """Lock for each radian of error in the heading."""
    lookahead: float
    """The distance at which a wall begins to matter."""
    swerve: float
    """Lock for a wall that is right in front."""
    lock: float
    """The most lock to use, which is what keeps the vehicle on its wheels."""
    alarm: float
    """Wait until the other vehicle is this near."""


CHASE = Style(away=False, aim=1.5, lookahead=250, swerve=4, lock=0.8, alarm=np.inf)
FLEE = Style(away=True, aim=2, lookahead=300, swerve=4, lock=0.7, alarm=760)


class Driver:
    """Steers for its goal, swerves from walls, and backs out when it is stuck."""

    def __init__(self, style: Style, ring_radius: float, rows: int) -> None:
        self._style, self._ring_radius = style, ring_radius
        self._side = np.ones(rows)
        self._stuck = np.zeros(rows, np.int64)
        self._reversing = np.zeros(rows, np.int64)

    def __call__(self, observations: Floats, rows: Ints, /) -> Floats:
        style = self._style
        wheel, bearing = observations[:, 0], observations[:, 2] * np.pi
        distance, left, front, right = (observations[:, 3:7].T + 1) * self._ring_radius
        goal = bearing - np.copysign(np.pi, bearing) if style.away else bearing

        wall = np.minimum(front, np.minimum(left, right))
        danger = np.clip(1 - wall / style.lookahead, 0, 1)
        if not style.away:
            danger[distance < wall] = 0  # The quarry is nearer than the wall.
        # The side on which to pass a wall is chosen once, or the vehicle would dither into it.
        freer = np.where(np.abs(left - right) > 20, np.sign(left - right), np.copysign(1, goal))
        side = self._side[rows] = np.where(danger > 0.25, self._side[rows], freer)
        steer = np.clip(style.aim * goal, -1, 1) + style.swerve * danger * side

        speed = np.where(distance < style.alarm, 1.0, 0.0)
        blocked = (np.abs(wheel) < 0.6 * speed) & (danger > 0.5) & (self._reversing[rows] == 0)
        stuck = self._stuck[rows] = (self._stuck[rows] + 1) * blocked
        reversing = self._reversing[rows] = np.where(
            stuck >= _STUCK_STEPS, _REVERSING_STEPS, np.maximum(self._reversing[rows] - 1, 0)
        )
        forward = np.column_stack([speed, steer.clip(-style.lock, style.lock)])
        backward = np.column_stack([-np.ones(len(rows)), -style.lock * side])
        return np.where(reversing[:, None] > 0, backward, forward)
