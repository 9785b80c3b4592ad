"""What can go wrong, and how it is worded."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class ArmsraceError(Exception):
    """A failure with a message meant for the user. The command line exits with 1."""


class InputError(ArmsraceError):
    """The user asked for something impossible. The command line exits with 2."""


class SettingError(InputError):
    """One key of an experiment is wrong."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(key, problem)
        self.key = key
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.key}: {self.problem}"


class PluginError(ArmsraceError):
    """A component raised an exception or broke its contract."""

    row: int | None = None
    """The match of its batch in which it happened, if that is known."""
    others = 0
    """The matches beside that one which it may have been instead."""


class Overdue(BaseException):
    """A match has passed a limit. A world's `except Exception` must not catch this."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the choice nearest to `word`, and then all of them."""
    choices = sorted(choices)
    if not choices:
        return "There are none."
    nearest = difflib.get_close_matches(word.lower(), choices, n=1, cutoff=0.5)
    guess = f"Did you mean {nearest[0]!r}? " if nearest else ""
    return f"{guess}Choices: {', '.join(choices)}."


def title(component: object) -> str:
    """The name under which a component's author will recognise it."""
    if isinstance(component, str):
        return component
    cls = component if isinstance(component, type) else type(component)
    return f"{cls.__module__}:{cls.__qualname__}"


@contextmanager
def blame(component: object) -> Iterator[None]:
    """Report any exception in the block as the fault of `component`."""
    try:
        yield
    except ArmsraceError:
        raise
    except (Exception, SystemExit, Overdue) as error:
        raise PluginError(f"{title(component)} failed: {type(error).__name__}: {error}") from error
