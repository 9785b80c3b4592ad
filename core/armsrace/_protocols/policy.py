"""What plays a seat."""

from collections.abc import Callable
from typing import Protocol, TypeAlias

import attrs
from numpy.typing import ArrayLike

from armsrace._arrays import Floats, Ints


@attrs.frozen
class Role:
    """A kind of player."""

    # The name becomes a dotted key and a spreadsheet cell, so it is kept plain.
    name: str = attrs.field(validator=attrs.validators.matches_re(r"[^\W\d][\w -]*"))
    inputs: int = attrs.field(validator=attrs.validators.ge(0))
    outputs: int = attrs.field(validator=attrs.validators.ge(1))


class Policy(Protocol):
    """Plays one seat of a batch of matches.

    Row `r` is that seat in match `r`, and owns its recurrent memory.
    """

    def __call__(self, observations: Floats, rows: Ints, /) -> Floats:
        """Actions in [-1, 1] for the distinct `rows`, given an observation for each.

        The world may overwrite the observations afterwards, so copy any that you keep.
        """
        ...


Controller: TypeAlias = Callable[[Floats], ArrayLike]
"""Plays one seat of one match: observation to actions."""
