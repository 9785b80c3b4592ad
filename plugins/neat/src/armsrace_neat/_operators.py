"""Mutation, crossover and distance, compiled. Each changes its first argument in place."""

import numba
import numpy as np
from numpy.random import Generator

from armsrace import Floats, kernel
from armsrace_neat._links import BIAS, Links

compiled, inlined = kernel(numba.njit, allocates=True), kernel(numba.njit, inline="always")

MOST_NEW_LINKS = 4
_TRIES = 20  # to find two nodes that can be linked
_FIRST_HASH = 2**32  # Smaller names are those of the starting nodes.


@compiled
def mutate_weights(
    links: Links, chance: float, redraw: float, spread: float, sigma: float, rng: Generator
) -> None:
    for row in range(len(links.length)):
        if rng.random() < chance:
            weight = links.weight[row]
            for i in range(links.length[row]):
                draw = rng.standard_normal()
                weight[i] = spread * draw if rng.random() < redraw else weight[i] + sigma * draw


@compiled
def grow(
    links: Links,
    inputs: int,
    add_link: float,
    add_node: float,
    recurrent: bool,
    spread: float,
    rng: Generator,
) -> None:
    for row in range(len(links.length)):
        if rng.random() < add_node:
            _add_node(links, row, rng)
        if rng.random() < add_link:
            _add_link(links, row, inputs, recurrent, spread * rng.standard_normal(), rng)


@compiled
def _add_node(links: Links, row: int, rng: Generator) -> None:
    """Split a link. The new node gets a bias of 0, which is free to evolve at once."""
    splittable = [
        i
        for i in range(links.length[row])
        if links.enabled[row, i] and links.source[row, i] != BIAS
    ]
    if not splittable:
        return
    i = splittable[int(rng.random() * len(splittable))]
    source, target, weight = links.source[row, i], links.target[row, i], links.weight[row, i]
    links.enabled[row, i] = False
    node = _hash(source, target)
    while _has(links, row, BIAS, node):  # The link was split before, and has been enabled again.
        node = _hash(node, target)
    _insert(links, row, BIAS, node, 0.0)
    _insert(links, row, source, node, 1.0)
    _insert(links, row, node, target, weight)


@compiled
def _add_link(
    links: Links, row: int, inputs: int, recurrent: bool, weight: float, rng: Generator
) -> None:
    target_of = links.target[row, : links.length[row]]
    nodes = [node for i, node in enumerate(target_of) if i == 0 or node != target_of[i - 1]]
    for _ in range(_TRIES):
        target = nodes[int(rng.random() * len(nodes))]
        source = int(rng.random() * (1 + inputs + len(nodes)))
        if source > inputs:
            source = nodes[source - inputs - 1]
        if not _has(links, row, source, target) and (
            recurrent or not _feeds(links, row, target, source)
        ):
            _insert(links, row, source, target, weight)
            return


@compiled
def _feeds(links: Links, row: int, node: int, later: int) -> bool:
    """Whether `node` is `later` or leads to it. Disabled links count: they may be enabled again."""
    followed = np.zeros(links.length[row], np.bool_)
    waiting = [later]
    while waiting:
        target = waiting.pop()
        if target == node:
            return True
        i = _place(links, row, BIAS, target)
        while i < len(followed) and links.target[row, i] == target and not followed[i]:
            followed[i] = True
            waiting.append(links.source[row, i])
            i += 1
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
    return _FIRST_HASH + np.int64(bits >> np.uint64(2))  # type: ignore[return-value]


@inlined
def _place(links: Links, row: int, source: int, target: int) -> int:
    """Where the link stands, or would stand."""
    low, high = 0, links.length[row]
    while low < high:
        middle = (low + high) // 2
        if (links.target[row, middle], links.source[row, middle]) < (target, source):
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
        own = (first.target[a, i], first.source[a, i])
        other = (second.target[b, j], second.source[b, j])
        if own == other:
            return i, j
        if own < other:
            i += 1
        else:
            j += 1
    return -1, -1


@compiled
def cross(children: Links, others: Links, stay_disabled: float, rng: Generator) -> None:
    for row in range(len(children.length)):
        weight, enabled = children.weight[row], children.enabled[row]
        i, j = _next_match(children, row, 0, others, row, 0)
        while i >= 0:
            if rng.random() < 0.5:
                weight[i] = others.weight[row, j]
            enabled[i] &= others.enabled[row, j]
            i, j = _next_match(children, row, i + 1, others, row, j + 1)
        for i in range(children.length[row]):
            enabled[i] = enabled[i] or rng.random() >= stay_disabled


@kernel(numba.njit)
def compare(
    firsts: Links, seconds: Links, per_link: float, per_weight: float, distances: Floats
) -> None:
    for a in range(len(firsts.length)):
        for b in range(len(seconds.length)):
            shared, difference = 0, 0.0
            i, j = _next_match(firsts, a, 0, seconds, b, 0)
            while i >= 0:
                shared += 1
                difference += abs(firsts.weight[a, i] - seconds.weight[b, j])
                i, j = _next_match(firsts, a, i + 1, seconds, b, j + 1)
            unshared = firsts.length[a] + seconds.length[b] - 2 * shared
            distances[a, b] = per_link * unshared + per_weight * difference / max(shared, 1)
