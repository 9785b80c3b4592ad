"""From players' ids to what drives them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import attrs
import numpy as np

from armsrace._arrays import Ints, positions
from armsrace._genes import GeneBatch, Genes
from armsrace._protocols.genome import Genome


@attrs.frozen(eq=False)
class Evolved:
    """One individual, ready to play."""

    role: str
    genome: Genome
    genes: Genes = attrs.field(repr=False)
    name: str = ""
    """What an error calls it."""


@attrs.frozen
class Scripted:
    """One of a world's scripts."""

    role: str
    name: str


Player = Evolved | Scripted


@attrs.frozen(eq=False)
class Troupe:
    """Individuals of one role and genome, which one policy can drive."""

    role: str
    genome: Genome
    ids: Ints
    genes: GeneBatch


class Roster:
    """Players by id, in as few groups as possible: each group is one policy's worth."""

    def __init__(self, troupes: Iterable[Troupe], others: Mapping[int, Player]) -> None:
        self.groups: list[Troupe | Scripted] = []
        self.names = {id_: player.name for id_, player in others.items() if player.name}
        ids = [np.empty(0, np.int64)]
        pending = list(troupes)
        for id_, player in others.items():
            if isinstance(player, Scripted):
                self.groups.append(player)
                ids.append(np.array([id_]))
            else:
                genes = GeneBatch.of([player.genes])
                pending.append(Troupe(player.role, player.genome, np.array([id_]), genes))
        while pending:
            role, genome = pending[0].role, pending[0].genome
            alike = [each for each in pending if (each.role, each.genome) == (role, genome)]
            pending = [each for each in pending if (each.role, each.genome) != (role, genome)]
            ids.append(np.concatenate([each.ids for each in alike]))
            genes = GeneBatch.join([each.genes for each in alike])
            self.groups.append(Troupe(role, genome, ids[-1], genes))
        self.ids = np.concatenate(ids)
        self._group_of = np.repeat(np.arange(len(self.groups)), [len(each) for each in ids[1:]])

    def group_of(self, players: Ints) -> Ints:
        """Each player's index in `groups`."""
        return self._group_of[positions(self.ids, players)]
