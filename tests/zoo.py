"""A parallel PettingZoo environment in which an agent is paid the action that it takes."""

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

SPACES = {
    "box": spaces.Box(np.float32([2, -np.inf]), np.float32([4, np.inf])),
    "discrete": spaces.Discrete(3, start=5),
    "several": spaces.MultiDiscrete([2, 2]),
    "mixed": spaces.Tuple([spaces.Discrete(2), spaces.Box(0, 9, (1, 2), np.int8)]),
    "endless": spaces.Sequence(spaces.Discrete(2)),
}


class Payday(ParallelEnv):
    def __init__(self, agents=("red_0", "red_1", "blue_0"), acts="box", sees="mixed", mask=None):
        self.possible_agents, self._acts, self._sees, self._mask = list(agents), acts, sees, mask

    def observation_space(self, agent):
        return SPACES[self._sees]

    def action_space(self, agent):
        return SPACES["discrete" if agent == "red_9" else self._acts]

    def _observe(self):
        seen = {
            each: (1, np.int8([[self._day, self.possible_agents.index(each)]]))
            for each in self.agents
        }
        return seen, {
            each: {"action_mask": np.int8(self._mask)} if self._mask else {} for each in self.agents
        }

    def reset(self, seed=None, options=None):
        self.agents, self._day = self.possible_agents.copy(), 0
        return self._observe()

    def step(self, actions):
        assert all(self.action_space(each).contains(actions[each]) for each in self.agents)
        paid = {each: float(np.ravel(actions[each])[0]) for each in self.agents}
        self._day += 1
        self.agents = self.agents[1:] if self._day == 2 else self.agents * (self._day < 3)
        seen, infos = self._observe()
        return seen, paid, {}, {}, infos


parallel_env = Payday
