"""Stanley & Miikkulainen (2002), section 4.3."""

from collections.abc import Sequence

import attrs

from armsrace import Limits, Outcomes, Policy, Role, Seeds, Trace, setting


@attrs.frozen
class DoublePole:
    """Push a cart so that two poles on it stay upright.

    Inputs: the cart's position and the poles' angles, and then their velocities. Output: a force
    of up to 10 N, every 0.02 s. The score is the number of steps for which the cart stays on its
    track and the poles within 36 degrees. Lasting to the end is a win.
    """

    steps: int = setting(100_000, "The length of a match", minimum=1, maximum=10_000_000)
    velocities: bool = setting(True, "Whether velocities are sensed. Without them it takes memory")

    revision = 1

    @property
    def seats(self) -> Sequence[Role]:
        return (Role("balancer", inputs=6 if self.velocities else 3, outputs=1),)

    @property
    def limits(self) -> Limits:
        return Limits(steps=2 * self.steps)

    def play(
        self, policies: Sequence[Policy], seeds: Seeds, trace: Sequence[Trace] | None, /
    ) -> Outcomes:
        from armsrace_classics._cart import balance  # numba is slow to import.

        return balance(policies[0], self.seats[0].inputs, self.steps, len(seeds), trace)
