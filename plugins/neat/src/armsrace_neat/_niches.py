"""NEAT's selection: Stanley & Miikkulainen (2002), section 3.3. A niche is their species."""

import math

import attrs
import numpy as np

from armsrace import (
    Bools,
    Breeder,
    Brood,
    Comparing,
    Floats,
    Genome,
    Ints,
    Scored,
    SettingError,
    chance,
    require_recombining,
    setting,
)

_BLOCK = 128  # Niches that are compared with at once.
_LEAST_THRESHOLD = 1e-3
_NONE = -1


@attrs.frozen
class Niches:
    """Similar members form niches, which get children in proportion to their mean fitness.

    The threshold rises while there are more niches than the square root of the size.
    Fitness counts from the population's worst, so it may be negative. A niche stagnates while its
    elite, which plays again in every generation, is not beaten by one of its children.
    """

    threshold: float = setting(4.0, "The distance at which two members part ways", minimum=0)
    target: int | None = setting(None, "A number of niches for the threshold to seek", minimum=1)
    survival: float = setting(0.2, "The share of each niche that breeds", minimum=0, maximum=1)
    elites: int = setting(
        1, "The best of a niche, which survive unchanged", minimum=0, maximum=10**6
    )
    elite_size: int = setting(
        6, "The fewest places that a niche needs to keep elites", minimum=2, maximum=10**6
    )
    stagnation: int = setting(15, "Generations without gain that end a niche", minimum=1)
    protected: int = setting(2, "The best niches, which outlast stagnation", minimum=1)
    recombination: float = chance(0.75, "a child has two parents before it mutates")
    outbreeding: float = chance(0.001, "the second parent may be of any niche")

    def check(self, size: int, genome: Genome) -> None:
        if not isinstance(genome, Comparing):
            raise SettingError(
                "selection",
                f"'niches' groups members by distance, which the genome {type(genome).__name__} "
                "cannot measure. Use 'tournament'.",
            )
        require_recombining(genome, self.recombination)
        if self.elites and size < 2:
            raise SettingError(
                "size", "must be at least 2, to leave room for a child beside the best"
            )
        if self.target is not None and self.target > size:
            raise SettingError("selection.target", f"must be at most the size ({size})")

    def start(self, size: int, breeder: Breeder, rng: np.random.Generator, /) -> Brood:
        members, none = breeder.create(size), np.empty(0, np.int64)
        niche = _sort_into_niches(members, none, self.threshold, breeder)
        return _brood(members, niche, np.zeros(size, np.bool_), none, none, 0, self.threshold)

    def advance(self, scored: Scored, breeder: Breeder, rng: np.random.Generator, /) -> Brood:
        state = scored.state
        # By niche, and from best to worst. An elite wins a tie, so that a tie is no gain.
        keys = (rng.random(len(scored.members)), ~state["elite"], -scored.fitness, state["niche"])
        order = np.lexsort(keys)
        members, fitness, elite = (
            scored.members[order],
            scored.fitness[order],
            state["elite"][order],
        )
        sizes = np.bincount(state["niche"])
        starts = sizes.cumsum() - sizes

        tested = np.logical_or.reduceat(elite, starts)
        idle = np.where(tested, (state["idle"] + 1) * elite[starts], state["idle"])
        breeding = idle < self.stagnation
        ranking = (-fitness[starts]).argsort(kind="stable")
        breeding[ranking[: self.protected]] = True
        shares = np.add.reduceat(fitness - fitness.min(), starts) / sizes * breeding
        places, kept = self._allot(shares if shares.any() else sizes * breeding, sizes, ranking[0])

        elites = members[_within(starts, kept)]
        children = self._breed(members, fitness, starts, sizes, places - kept, breeder, rng)

        alive = np.flatnonzero(places)
        threshold = self._adjusted(state["threshold"], len(sizes), len(members))
        brood = np.append(elites, children)
        niche = _sort_into_niches(brood, members[starts[alive]], threshold, breeder)
        survivors = np.arange(len(members)) < len(elites)
        history = (state["names"][alive], idle[alive], int(state["founded"]), threshold)
        return _brood(brood, niche, survivors, *history)

    def _allot(self, shares: Floats | Ints, sizes: Ints, leader: int) -> tuple[Ints, Ints]:
        """Each niche's places in the next generation, and how many of them its elites take."""
        places = _apportion(shares, int(sizes.sum()))
        if not places[leader]:
            places[places.argmax()] -= 1
            places[leader] = 1
        kept = np.minimum(self.elites, np.minimum(sizes, places - 1)) * (places >= self.elite_size)
        # However small its niche, the population's best is not lost.
        kept[leader] = max(kept[leader], min(self.elites, 1))
        return places, kept

    def _breed(
        self,
        members: Ints,
        fitness: Floats,
        starts: Ints,
        sizes: Ints,
        counts: Ints,
        breeder: Breeder,
        rng: np.random.Generator,
    ) -> Ints:
        """`counts[n]` children of the best of niche `n`."""
        breeders = np.maximum(np.ceil(self.survival * sizes), 1).astype(np.int64)
        own = np.arange(len(sizes)).repeat(counts)
        outbred = rng.random(len(own)) < self.outbreeding
        mates = np.where(outbred, rng.integers(len(sizes), size=len(own)), own)
        first, second = (starts[each] + rng.integers(breeders[each]) for each in (own, mates))
        parents = members[first]
        if (crossed := (rng.random(len(own)) < self.recombination) & (first != second)).any():
            leads = fitness[first] >= fitness[second]
            primaries, others = np.where(leads, (first, second), (second, first))[:, crossed]
            parents[crossed] = breeder.recombine(members[primaries], members[others])
        return breeder.mutate(parents)

    def _adjusted(self, threshold: Floats, niches: int, size: int) -> float:
        """Without a target, it only rises to hold off a crowd of niches too small to select in."""
        excess = niches / (self.target or math.sqrt(size))
        least = _LEAST_THRESHOLD if self.target else self.threshold
        adjusted = max(threshold, _LEAST_THRESHOLD) * np.clip(excess**0.2, 0.9, 1.3)
        return float(np.clip(adjusted, least, 1e9))


def _apportion(shares: Floats | Ints, total: int) -> Ints:
    """Whole numbers in proportion to `shares` that add up to `total`, by largest remainder."""
    exact = shares / shares.sum() * total
    places: Ints = exact.astype(np.int64)
    places[(places - exact).argsort(kind="stable")[: total - places.sum()]] += 1
    return places


def _within(starts: Ints, counts: Ints) -> Ints:
    """The first `counts[n]` positions from each of `starts`."""
    offsets: Ints = (starts - counts.cumsum() + counts).repeat(counts)
    return offsets + np.arange(counts.sum())


def _sort_into_niches(
    members: Ints, representatives: Ints, threshold: float, breeder: Breeder
) -> Ints:
    """Each member joins the first niche whose representative is near, or else founds the next."""
    niche = np.full(len(members), _NONE)
    homeless, compared = np.arange(len(members)), 0
    while len(homeless):
        block = representatives[compared : compared + _BLOCK]
        if not len(block):
            block = _founders(members[homeless[:_BLOCK]], threshold, breeder)
        near = breeder.distances(members[homeless], block) < threshold
        near |= members[homeless, None] == block
        housed = near.any(axis=1)
        niche[homeless[housed]] = compared + near.argmax(axis=1)[housed]
        homeless, compared = homeless[~housed], compared + len(block)
    return niche


def _founders(candidates: Ints, threshold: float, breeder: Breeder) -> Ints:
    """Those that are not near an earlier founder."""
    near = breeder.distances(candidates, candidates) < threshold
    founding = np.zeros(len(candidates), np.bool_)
    for index, neighbours in enumerate(near):
        founding[index] = not (neighbours & founding).any()
    return candidates[founding]


def _brood(
    members: Ints,
    niche: Ints,
    elite: Bools,
    names: Ints,
    idle: Ints,
    founded: int,
    threshold: float,
) -> Brood:
    """Name the niches that are new, and forget the empty ones."""
    new = max(int(niche.max()) + 1 - len(names), 0)
    occupied, niche = np.unique(niche, return_inverse=True)
    names = np.append(names, founded + np.arange(new))[occupied]
    state = {
        "niche": niche,
        "elite": elite,
        "names": names,
        "idle": np.append(idle, np.zeros(new, np.int64))[occupied],
        "founded": np.array(founded + new),
        "threshold": np.array(threshold),
    }
    return Brood(members, state, {"niche": names[niche].astype(np.int32)})
