"""A batch of matches that is ready to be played."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

import attrs
import numpy as np

from armsrace._arrays import Ints, Seeds, positions
from armsrace._engine.roster import Scripted, Troupe
from armsrace._games import Matches
from armsrace._protocols.world import World


@attrs.frozen(eq=False)
class Job:
    """Matches in which each seat is played by one troupe or script. It can travel to a worker."""

    world: World
    casts: Sequence[Troupe | Scripted]
    matches: Matches
    seeds: Seeds
    names: Mapping[int, str]
    """By id, of the players whose ids are not those of a run."""

    def take(self, rows: Ints) -> Job:
        """Some of the matches, with no more genes than they need."""
        matches = self.matches.take(rows)
        casts = list(self.casts)
        for seat, cast in enumerate(casts):
            if isinstance(cast, Troupe):
                ids = np.unique(matches.players[:, seat])
                genes = cast.genes.take(positions(cast.ids, ids))
                casts[seat] = attrs.evolve(cast, ids=ids, genes=genes)
        return Job(self.world, casts, matches, self.seeds[rows], self.names)

    def culprit(self, fails: Callable[[Job], bool]) -> int | None:
        """A match that `fails` on its own, found by halving a job that does."""
        rows = np.arange(len(self))
        while len(rows) > 1:
            first, second = np.array_split(rows, 2)
            rows = first if fails(self.take(first)) else second
        return int(rows[0]) if fails(self.take(rows)) else None

    def name(self, row: int | None) -> str:
        """One of the matches, as an error names it."""
        if row is None:
            return f"one of {len(self)} matches, which did not fail again"
        players = [
            f"{cast.role} {cast.name if isinstance(cast, Scripted) else self.names.get(id_, id_)}"
            for cast, id_ in zip(self.casts, self.matches.players[row], strict=True)
        ]
        return f"the match of {' and '.join(players)} with seed {self.seeds[row]}"

    def __len__(self) -> int:
        return len(self.seeds)
