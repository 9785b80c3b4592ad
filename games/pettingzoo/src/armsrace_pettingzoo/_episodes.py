"""Playing episodes in lockstep, so that a policy is called once for many agents."""

import json
from collections.abc import Generator, Sequence
from contextlib import closing
from typing import Any

import numpy as np
import pettingzoo

from armsrace import NOBODY, Floats, Ints, Outcomes, Policy, Seeds, SettingError, Trace
from armsrace_pettingzoo._environments import borrowed, make
from armsrace_pettingzoo._teams import Team
from armsrace_pettingzoo._world import PettingZoo

_AT_ONCE = 64  # environments
_LARGEST_FRAME = 720  # pixels

Episode = Generator[Sequence[tuple[Any, Any, Any]], dict[Any, Any], None]
"""It yields the agents that are to act, with their observations and infos, and is sent actions."""


class AtRandom:
    """A script that acts at random. `play` gives it a generator for each row."""

    def __init__(self, rows: int) -> None:
        self.rngs: list[np.random.Generator] = []
        self.outputs = 0

    def __call__(self, observations: Floats, rows: Ints, /) -> Floats:
        return np.array([self.rngs[row].uniform(-1, 1, self.outputs) for row in rows])


def play(
    world: PettingZoo,
    teams: Sequence[Team],
    policies: Sequence[Policy],
    seeds: Seeds,
    traces: Sequence[Trace] | None,
) -> Outcomes:
    for seat, (team, policy) in enumerate(zip(teams, policies, strict=True)):
        if isinstance(policy, AtRandom):
            keys = [(seed, seat, k) for seed in seeds.tolist() for k in range(len(team.agents))]
            policy.rngs, policy.outputs = list(map(np.random.default_rng, keys)), team.role.outputs
    kwargs, agents = json.dumps(world.kwargs), [agent for team in teams for agent in team.agents]
    returns = [dict.fromkeys(agents, 0.0) for _ in seeds]
    starts = (seeds % 2**31).tolist()  # Some environments take no larger seed.
    for first in range(0, len(seeds), _AT_ONCE):
        matches, episodes = range(first, min(first + _AT_ONCE, len(seeds))), {}
        with borrowed(world.env, kwargs, len(matches)) as environments:
            for match, environment in zip(matches, environments, strict=True):
                task = (starts[match], returns[match], world.max_steps)
                if traces and traces[match].filming:
                    filmed = make(world.env, kwargs, render_mode="rgb_array")
                    episodes[match] = _filmed(filmed, _episode(filmed, *task), traces[match])
                else:
                    episodes[match] = _episode(environment, *task)
            _drive(episodes, teams, policies)
    totals = np.array([list(each.values()) for each in returns], np.float64)
    sizes = np.array([len(team.agents) for team in teams])
    scores = np.add.reduceat(totals, sizes.cumsum() - sizes, axis=1) / sizes
    alone = (scores == scores.max(axis=1, keepdims=True)).sum(axis=1) == 1
    return Outcomes(scores, np.where(alone & (len(teams) > 1), scores.argmax(axis=1), NOBODY))


def _drive(episodes: dict[int, Episode], teams: Sequence[Team], policies: Sequence[Policy]) -> None:
    places = {
        agent: (seat, copy, len(team.agents))
        for seat, team in enumerate(teams)
        for copy, agent in enumerate(team.agents)
    }
    answers: dict[int, Any] = dict.fromkeys(episodes)
    while answers:
        waiting: list[list[Any]] = [[] for _ in teams]
        sent, answers = answers, {}
        for match, actions in sent.items():
            try:
                turns = episodes[match].send(actions)
            except StopIteration:
                continue
            answer: dict[Any, Any] = {}
            answers[match] = answer
            for agent, observation, info in turns:
                seat, copy, copies = places[agent]
                waiting[seat].append((match * copies + copy, observation, info, answer, agent))
        for team, policy, own in zip(teams, policies, waiting, strict=True):
            if own:
                rows, observations, infos, boxes, agents = zip(*own, strict=True)
                outputs = policy(team.translator.flattened(observations), np.array(rows))
                chosen = team.translator.actions(outputs, observations, infos)
                for box, agent, action in zip(boxes, agents, chosen, strict=True):
                    box[agent] = action


def _episode(environment: Any, seed: int, returns: dict[Any, float], steps: int) -> Episode:
    kind = _in_parallel if isinstance(environment, pettingzoo.ParallelEnv) else _in_turns
    return kind(environment, seed, returns, steps)


def _in_turns(environment: Any, seed: int, returns: dict[Any, float], steps: int) -> Episode:
    environment.reset(seed=seed)
    for agent in environment.agent_iter(steps):
        observation, reward, terminated, truncated, info = environment.last()
        returns[agent] += reward
        if terminated or truncated:
            environment.step(None)
        else:
            environment.step((yield ((agent, observation, info),))[agent])
    for agent in environment.agents:  # Where it was cut short, some have rewards to collect.
        returns[agent] += environment._cumulative_rewards[agent]


def _in_parallel(environment: Any, seed: int, returns: dict[Any, float], steps: int) -> Episode:
    observations, infos = environment.reset(seed=seed)
    for _ in range(steps):
        if not environment.agents:
            break
        actions = yield [
            (each, observations[each], infos.get(each, {})) for each in environment.agents
        ]
        observations, rewards, _, _, infos = environment.step(actions)
        for agent, reward in rewards.items():
            returns[agent] += reward


def _filmed(environment: Any, episode: Episode, trace: Trace) -> Episode:
    def shoot() -> None:
        if (picture := environment.render()) is None:
            raise SettingError("world.env", "it does not render pictures")
        stride = -(-max(picture.shape[:2]) // _LARGEST_FRAME)
        picture = np.array(picture[::stride, ::stride, :3], np.uint8)
        # A turn-based environment may show nothing new until every agent has acted.
        if not trace.footage or not np.array_equal(picture, trace.footage[-1]):
            trace.frame(len(trace.times))
            trace.footage.append(picture)

    with closing(environment):
        actions: Any = None
        while True:
            try:
                turns = episode.send(actions)
            except StopIteration:
                return shoot()
            shoot()
            actions = yield turns
