"""What one generation produced."""

from collections.abc import Sequence

import attrs

from armsrace._games import Games


@attrs.frozen
class Standing:
    """How one population did: a row of the history table."""

    role: str
    population: int
    size: int
    best: float
    mean: float
    champion: int
    """The id of the fittest member."""
    win_rate: float
    """The share of the members' scored games that they won."""


@attrs.frozen(eq=False)
class Generation:
    index: int
    games: Games
    standings: Sequence[Standing]


@attrs.frozen
class Tally:
    """Where a run stands after its latest generation."""

    next_id: int
    games: int = 0
    stopped: str | None = None
    """Why a stop rule ended the run, if one did."""
