"""Making environments, and keeping them to be used again."""

import json
import pkgutil
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from typing import Any

import pettingzoo

from armsrace import SettingError, import_named

_OFFERS_ENVIRONMENT = r"\b(parallel_env|raw_env|def env|import\b.*\benv)\b"
_idle: dict[tuple[str, str], list[Any]] = defaultdict(list)


@contextmanager
def borrowed(name: str, kwargs: str, count: int) -> Iterator[list[Any]]:
    """Making one costs more than many games do. Any that an error interrupts is dropped."""
    idle = _idle[name, kwargs]
    lent = [idle.pop() if idle else make(name, kwargs) for _ in range(count)]
    yield lent
    idle += lent


def make(name: str, kwargs: str, **more: Any) -> Any:
    """`kwargs` is JSON. The turn-based form is preferred, since the parallel one often wraps it."""
    settings = json.loads(kwargs) | more
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        maker = _maker(name)
        try:
            environment = maker(**settings)
        except Exception as error:
            key = "kwargs" if settings else "env"
            raise SettingError(key, f"{name} cannot be made: {error!r}") from error
    if not isinstance(environment, pettingzoo.AECEnv | pettingzoo.ParallelEnv):
        raise SettingError("env", f"{name} does not make a PettingZoo environment")
    return environment


def _maker(name: str) -> Any:
    for kind, registry in (
        ("aec", pettingzoo.aec_registry),
        ("parallel", pettingzoo.parallel_registry),
    ):
        if name in registry:
            return lambda **settings: pettingzoo.make(kind, name, **settings)
    try:
        module = import_named(name, _OFFERS_ENVIRONMENT)
    except Exception as error:
        raise SettingError("env", f"cannot import {name!r} ({error}).{_guess(name)}") from error
    if not callable(maker := getattr(module, "env", None) or getattr(module, "parallel_env", None)):
        raise SettingError("env", f"the module {name} has neither env nor parallel_env")
    return maker


def _guess(name: str) -> str:
    package, known = name.rpartition(".")[0], [*pettingzoo.aec_registry]
    with suppress(Exception):
        path = sys.modules[package].__path__
        known += [each.name for each in pkgutil.iter_modules(path, f"{package}.") if not each.ispkg]
    nearest = [each for each in get_close_matches(name, known, n=1) if each != name]
    return f" Did you mean {nearest[0]!r}?" if nearest else " Is it installed, or on PYTHONPATH?"
