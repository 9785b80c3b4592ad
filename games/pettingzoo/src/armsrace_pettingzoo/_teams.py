"""Which agents each seat plays."""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import attrs

from armsrace import Role, SettingError
from armsrace_pettingzoo._environments import borrowed
from armsrace_pettingzoo._spaces import Translator


@attrs.frozen(eq=False)
class Team:
    role: Role
    agents: Sequence[Any]
    translator: Translator


@cache
def layout(name: str, kwargs: str, teams: str) -> Sequence[Team]:
    """A team for each seat. `kwargs` and `teams` are JSON."""
    with borrowed(name, kwargs, 1) as [environment]:
        translators = {
            agent: Translator(
                agent, environment.observation_space(agent), environment.action_space(agent)
            )
            for agent in environment.possible_agents
        }
    groups = _as_asked(json.loads(teams), list(translators)) or _by_name(list(translators))
    found, leaders = [], dict[str, Any]()
    for role, agents in groups:
        leader = leaders.setdefault(role, agents[0])
        if odd := [each for each in agents if not translators[each].alike(translators[leader])]:
            raise SettingError(
                "teams",
                f"{leader} and {odd[0]} have different spaces, so one individual cannot play both. "
                "Give them roles of their own here.",
            )
        translator = translators[leader]
        found.append(Team(Role(role, translator.inputs, translator.outputs), agents, translator))
    return found


def _by_name(agents: Sequence[Any]) -> list[tuple[str, list[Any]]]:
    groups: dict[str, list[Any]] = {}
    for agent in agents:
        prefix = re.sub(r"^[\W\d]+|[\W\d_]+$", "", str(agent))
        groups.setdefault(re.sub(r"\W", "_", prefix) or "agent", []).append(agent)
    if len(groups) > 1:
        return list(groups.items())
    return [(role, [agent]) for role in groups for agent in agents]


def _as_asked(
    teams: Mapping[str, Sequence[str]], agents: Sequence[Any]
) -> list[tuple[str, list[Any]]]:
    named = {str(agent): agent for agent in agents}
    listed = Counter(name for names in teams.values() for name in names)
    if teams and (listed != Counter(list(named)) or not all(teams.values())):
        raise SettingError(
            "teams",
            f"each agent needs exactly one, and none may be empty: {', '.join(named)}",
        )
    return [(role, [named[name] for name in names]) for role, names in teams.items()]
