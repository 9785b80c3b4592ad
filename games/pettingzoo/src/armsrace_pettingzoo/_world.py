"""The world's settings."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import attrs

from armsrace import Limits, Outcomes, Policy, Role, Script, Seeds, Trace, setting


@attrs.frozen
class PettingZoo:
    """An installed PettingZoo environment, parallel or turn-based, with Box or Discrete actions.

    Agents whose names differ only in a final number are a team, played by copies of one
    individual. If that gives one team, each agent has its own seat in one role. A seat scores its
    agents' mean return, and the highest wins.
    """

    env: str = attrs.field(
        metadata={
            "meaning": "A module such as mpe2.simple_tag_v3, or an id in PettingZoo's registry"
        }
    )
    kwargs: dict[str, Any] = attrs.field(
        factory=dict, metadata={"meaning": "The environment's own settings"}
    )
    teams: dict[str, tuple[str, ...]] = attrs.field(
        factory=dict,
        metadata={"meaning": "The agents of each role, in place of the grouping by name"},
    )
    max_steps: int = setting(100_000, "Steps or turns after which a game is cut short", minimum=1)

    revision = 1  # An environment's name carries its own.

    def __attrs_post_init__(self) -> None:
        self._layout()

    def _layout(self) -> Any:
        from armsrace_pettingzoo._teams import layout  # PettingZoo is slow to import.

        return layout(self.env, json.dumps(self.kwargs), json.dumps(self.teams))

    @property
    def seats(self) -> Sequence[Role]:
        return tuple(team.role for team in self._layout())

    @property
    def copies(self) -> Sequence[int]:
        return [len(team.agents) for team in self._layout()]

    @property
    def limits(self) -> Limits:
        return Limits(steps=2 * self.max_steps)

    @property
    def scripts(self) -> Mapping[str, Script]:
        from armsrace_pettingzoo._episodes import AtRandom

        roles = dict.fromkeys(role.name for role in self.seats)
        return {"random" + f"-{name}" * (len(roles) > 1): Script(name, AtRandom) for name in roles}

    def play(
        self, policies: Sequence[Policy], seeds: Seeds, trace: Sequence[Trace] | None, /
    ) -> Outcomes:
        from armsrace_pettingzoo._episodes import play

        return play(self, self._layout(), policies, seeds, trace)

    def film(self, trace: Trace, frames: Sequence[int]) -> Iterator[Any]:
        return (trace.footage[frame] for frame in frames)
