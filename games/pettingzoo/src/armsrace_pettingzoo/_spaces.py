"""Between an agent's spaces and rows of numbers."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from armsrace import Floats, SettingError

MASK = "action_mask"


class Translator:
    """It works on a batch, since a NumPy call for each agent would cost as much as the step."""

    def __init__(self, agent: str, observed: Any, chosen: Any) -> None:
        self._masked = isinstance(observed, spaces.Dict) and MASK in observed.spaces
        self._key = None
        if self._masked:
            observed = spaces.Dict({key: observed[key] for key in observed if key != MASK})
        if isinstance(observed, spaces.Dict) and len(observed) == 1:
            [(self._key, observed)] = observed.items()
        if not observed.is_np_flattenable:
            raise SettingError("env", f"{agent} observes {observed}, which has no fixed size")
        if not isinstance(chosen, spaces.Box | spaces.Discrete):
            raise SettingError(
                "env", f"{agent} acts in {chosen}. Only Box and Discrete are supported."
            )
        self._observed, self._chosen = observed, chosen
        self.inputs, self.outputs = spaces.flatdim(observed), spaces.flatdim(chosen)

    def alike(self, other: "Translator") -> bool:
        mine, theirs = ((t._observed, t._chosen, t._key, t._masked) for t in (self, other))
        return mine == theirs

    def flattened(self, observations: Sequence[Any]) -> Floats:
        if self._key is not None:
            observations = [each[self._key] for each in observations]
        if not isinstance(self._observed, spaces.Box):
            observations = [spaces.flatten(self._observed, each) for each in observations]
        return np.array(observations, np.float64).reshape(len(observations), self.inputs)

    def actions(
        self, outputs: Floats, observations: Sequence[Any], infos: Sequence[Mapping[str, Any]]
    ) -> Sequence[Any]:
        """The legal choice with the highest output, or the outputs stretched over the box."""
        space = self._chosen
        if isinstance(space, spaces.Discrete):
            if self._masked:
                outputs = np.where(
                    np.array([each[MASK] for each in observations]), outputs, -np.inf
                )
            elif any(infos):
                everything = np.ones(self.outputs)
                outputs = np.where([each.get(MASK, everything) for each in infos], outputs, -np.inf)
            return list((outputs.argmax(axis=1) + space.start).tolist())
        bounded = space.bounded_below & space.bounded_above
        low, high = np.where(bounded, space.low, -1.0), np.where(bounded, space.high, 1.0)
        values = low + (outputs.reshape(-1, *space.shape) + 1) / 2 * (high - low)
        if space.dtype.kind != "f":
            values = values.round()
        return list(values.astype(space.dtype).clip(space.low, space.high))
