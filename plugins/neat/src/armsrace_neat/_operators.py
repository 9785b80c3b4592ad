"""Growth, crossover and distance, compiled. `draws` are uniform in [0, 1)."""

import numba
import numpy as np

from armsrace import Floats, Ints, kernel
from armsrace_neat._links import BIAS, Links

compiled, inlined = kernel(numba.njit), kernel(numba.njit, inline="always")

MOST_NEW_LINKS = 4
TRIES = 20  # to find two nodes that can be linked
_FIRST_HASH = 2**30  # Smaller names are those of the starting nodes.


@compiled
def add_nodes(links: Links, rows: Ints, draws: Floats) -> None:
    """Split a link in each of `rows`. The new node gets a bias of 0, free to evolve at once."""
    for k, row in enumerate(rows):
        splittable = 0
        for i in range(links.length[row]):
            splittable += links.enabled[row, i] and links.source[row, i] != BIAS
        if not splittable:
            continue
        i, ahead = -1, int(draws[k] * splittable)
        while ahead >= 0:
            i += 1
            ahead -= links.enabled[row, i] and links.source[row, i] != BIAS
        (source, target), weight = _ends(links, row, i), links.weight[row, i]
        links.enabled[row, i] = False
        node = _hash(source, target)
        while _has(links, row, BIAS, node):  # The link was split before, and enabled again.
            node = _hash(node, target)
        _insert(links, row, BIAS, node, 0.0)
        _insert(links, row, source, node, 1.0)
        _insert(links, row, node, target, weight)


@compiled
def add_links(
    links: Links,
    rows: Ints,
    inputs: int,
    recurrent: bool,
    weights: Floats,
    draws: Floats,
    scratch: Ints,
) -> None:
    """Link two nodes in each of `rows`. `scratch` has three rows as long as those of `links`."""
    nodes = scratch[2]
    for k, row in enumerate(rows):
        count = 0
        for i in range(links.length[row]):
            if i == 0 or links.target[row, i] != nodes[count - 1]:
                nodes[count] = links.target[row, i]
                count += 1
        for draw in draws[k]:
            source, place = divmod(int(draw * (1 + inputs + count) * count), count)
            source, target = (
                source if source <= inputs else nodes[source - inputs - 1],
                nodes[place],
            )
            if not _has(links, row, source, target) and (
                recurrent or source <= inputs or not _feeds(links, row, target, source, scratch)
            ):
                _insert(links, row, source, target, weights[k])
                break


@compiled
def _feeds(links: Links, row: int, node: int, later: int, scratch: Ints) -> bool:
    """Whether `node` is `later` or leads to it. Disabled links count: they may be enabled again."""
    followed, waiting = scratch[0], scratch[1]
    followed[:], waiting[0] = 0, later
    count = 1
    while count:
        count -= 1
        target = waiting[count]
        if target == node:
            return True
        i = _place(links, row, BIAS, target)
        while i < links.length[row] and links.target[row, i] == target and not followed[i]:
            followed[i], waiting[count] = 1, links.source[row, i]
            i += 1
            count += 1
    return False


@compiled
def _hash(source: int, target: int) -> int:
    """SplitMix64's mixing, applied to each end in turn. Stored genes depend on it."""
    bits = np.uint64(0)
    for end in (source, target):
        bits += np.uint64(end) + np.uint64(0x9E3779B97F4A7C15)
        bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        bits ^= bits >> np.uint64(31)
    return _FIRST_HASH + np.int64(bits >> np.uint64(34))  # type: ignore[return-value]


@inlined
def _ends(links: Links, row: int, i: int) -> tuple[int, int]:
    return np.int64(links.source[row, i]), np.int64(links.target[row, i])  # type: ignore[return-value]


@inlined
def _key(links: Links, row: int, i: int) -> int:
    """What links are sorted by."""
    source, target = _ends(links, row, i)
    return target << 32 | source


@inlined
def _place(links: Links, row: int, source: int, target: int) -> int:
    """Where the link stands, or would stand."""
    low, high = 0, links.length[row]
    while low < high:
        middle = (low + high) // 2
        if _key(links, row, middle) < (target << 32 | source):
            low = middle + 1
        else:
            high = middle
    return low


@compiled
def _has(links: Links, row: int, source: int, target: int) -> bool:
    i = _place(links, row, source, target)
    return bool(
        i < links.length[row] and links.source[row, i] == source and links.target[row, i] == target
    )


@compiled
def _insert(links: Links, row: int, source: int, target: int, weight: float) -> None:
    place = _place(links, row, source, target)
    sources, targets = links.source[row], links.target[row]
    weights, enabled = links.weight[row], links.enabled[row]
    for i in range(links.length[row], place, -1):
        sources[i], targets[i] = sources[i - 1], targets[i - 1]
        weights[i], enabled[i] = weights[i - 1], enabled[i - 1]
    sources[place], targets[place], weights[place], enabled[place] = source, target, weight, True
    links.length[row] += 1


@inlined
def _next_match(first: Links, a: int, i: int, second: Links, b: int, j: int) -> tuple[int, int]:
    """The next link that rows `a` and `b` share, from their places `i` and `j` on, or -1."""
    while i < first.length[a] and j < second.length[b]:
        own, other = _key(first, a, i), _key(second, b, j)
        if own == other:
            return i, j
        i += own < other  # Without a branch, which would often be mispredicted.
        j += other < own
    return -1, -1


@compiled
def cross(children: Links, others: Links, stay_disabled: float, draws: Floats) -> None:
    """`draws` has two for each of the children's links."""
    for row in range(len(children.length)):
        weight, enabled = children.weight[row], children.enabled[row]
        i, j = _next_match(children, row, 0, others, row, 0)
        while i >= 0:
            weight[i] = others.weight[row, j] if draws[i, 0] < 0.5 else weight[i]
            enabled[i] &= others.enabled[row, j]
            i, j = _next_match(children, row, i + 1, others, row, j + 1)
        for i in range(children.length[row]):
            enabled[i] |= draws[i, 1] >= stay_disabled
        draws = draws[children.length[row] :]


@kernel(numba.njit, allocates=True)
def compare(
    firsts: Links, seconds: Links, keys: Ints, per_link: float, per_weight: float, distances: Floats
) -> None:
    """The seconds get a row for each of their `keys`, so that a first meets them all at once."""
    count, known = len(seconds.length), len(keys)
    weights, present = np.zeros((known, count)), np.zeros((known, count))
    for b in range(count):
        for j in range(seconds.length[b]):
            place = _search(keys, known, _key(seconds, b, j))
            weights[place, b], present[place, b] = seconds.weight[b, j], 1
    sums = np.empty((2, count))
    for a in range(len(firsts.length)):
        _measure(firsts, a, keys, weights, present, sums)
        for b in range(count):
            unshared = firsts.length[a] + seconds.length[b] - 2 * sums[0, b]
            distances[a, b] = per_link * unshared + per_weight * sums[1, b] / max(sums[0, b], 1)


@compiled
def _measure(
    firsts: Links, a: int, keys: Ints, weights: Floats, present: Floats, sums: Floats
) -> None:
    """Count the links that one first shares with each second, and add up their differences."""
    shared, difference = sums[0], sums[1]
    shared[:] = difference[:] = 0
    for i in range(firsts.length[a]):
        key, weight = _key(firsts, a, i), firsts.weight[a, i]
        place = _search(keys, len(weights), key)
        if keys[place] == key:
            others, has = weights[place], present[place]
            for b in range(len(shared)):
                shared[b] += has[b]
                difference[b] += has[b] * abs(weight - others[b])


@compiled
def _search(keys: Ints, count: int, key: int) -> int:
    """The place of the last of the first `count` keys that is at most `key`, or 0."""
    place = 0
    while count > 1:
        half = count // 2
        place += half * (keys[place + half] <= key)
        count -= half
    return place
