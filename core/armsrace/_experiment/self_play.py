"""Letting one role take every seat of a world that has several."""

from collections.abc import Mapping, Sequence
from typing import Any

import attrs

from armsrace._arrays import Seeds
from armsrace._errors import SettingError, blame
from armsrace._protocols.policy import Policy, Role
from armsrace._protocols.world import Outcomes, Script, World, scripts_of
from armsrace._trace import Trace

ROLE = "player"


@attrs.frozen
class SelfPlay:
    """The world `inner`, with one role."""

    inner: World

    def __attrs_post_init__(self) -> None:
        if len(self.inner.seats) < 2:
            raise SettingError("self_play", "it needs two seats or more")
        if len({(role.inputs, role.outputs) for role in self.inner.seats}) > 1:
            shapes = ", ".join(f"{r.name} {r.inputs} and {r.outputs}" for r in self.inner.seats)
            raise SettingError(
                "self_play", f"every seat must have the same inputs and outputs, not {shapes}"
            )

    @property
    def seats(self) -> Sequence[Role]:
        return tuple(attrs.evolve(role, name=ROLE) for role in self.inner.seats)

    @property
    def revision(self) -> int | str:
        return self.inner.revision

    @property
    def scripts(self) -> Mapping[str, Script]:
        """Those of a world that had one role already: any other suits only its own seat."""
        scripts = scripts_of(self.inner) if len(set(self.inner.seats)) == 1 else {}
        return {name: attrs.evolve(script, role=ROLE) for name, script in scripts.items()}

    def play(
        self, policies: Sequence[Policy], seeds: Seeds, trace: Sequence[Trace] | None, /
    ) -> Outcomes:
        with blame(self.inner):
            return self.inner.play(policies, seeds, trace)

    def __getattr__(self, name: str) -> Any:
        if name == "labels" and hasattr(self.inner, name):
            return lambda _: getattr(self.inner, name)(self.inner.seats[0])
        if name not in ("copies", "film", "limits"):
            raise AttributeError(name)
        return getattr(self.inner, name)


def unwrapped(world: World) -> World:
    return world.inner if isinstance(world, SelfPlay) else world
