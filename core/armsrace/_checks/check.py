"""One named property of one component."""

import inspect
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from armsrace._errors import ArmsraceError
from armsrace._experiment.components import build
from armsrace._registry import Registry


class CheckError(ArmsraceError):
    """A component does not keep its contract. The message says what probably caused it."""


@attrs.frozen(eq=False)
class Subject:
    """A component to check, as an experiment would name it."""

    kind: str
    table: Mapping[str, Any]
    registry: Registry

    def new(self) -> Any:
        return build(self.registry, self.kind, self.table, self.kind)


@attrs.frozen(eq=False)
class Check:
    """Calling it raises `CheckError` unless the property holds."""

    subject: Subject
    test: Callable[[Subject], None]
    """Its docstring is the likely cause of a failure."""

    @property
    def name(self) -> str:
        return self.test.__name__

    def __str__(self) -> str:
        return f"{self.subject.kind}-{self.name}"

    def __call__(self) -> None:
        try:
            self.test(self.subject)
        except Exception as error:
            if place := _own_line(error):  # It crashed, which is not what this check looks for.
                raise CheckError(f"{_told(error)}\nProbable cause: {place}") from error
            if not isinstance(error, CheckError):
                raise CheckError(f"It could not be checked: {_told(error)}") from error
            cause = " ".join(str(inspect.getdoc(self.test)).split())
            raise CheckError(f"{error}\nProbable cause: {cause}") from error.__cause__


def _told(error: Exception) -> str:
    return str(error) if isinstance(error, ArmsraceError) else repr(error)


def _own_line(error: BaseException) -> str | None:
    """Where the first exception was raised, if that was outside the core and not in NumPy."""
    while error.__cause__:
        error = error.__cause__
    frames = traceback.extract_tb(error.__traceback__)
    outside = [
        each for each in frames if not Path(each.filename).is_relative_to(Path(np.__file__).parent)
    ]
    if (
        not outside
        or Path(outside[-1].filename).is_relative_to(Path(__file__).parents[1])
        or not outside[-1].line
    ):
        return None
    return f"line {outside[-1].lineno} of {outside[-1].filename}: {outside[-1].line}"


def require_same(first: Any, second: Any, complaint: str) -> None:
    """Both are arrays, or lists and dicts of them."""
    try:
        np.testing.assert_equal(first, second)
    except AssertionError:
        raise CheckError(complaint) from None


def require_success(action: Callable[[], object]) -> None:
    """For a check whose property is that the core finds nothing to object to."""
    try:
        action()
    except Exception as error:
        raise CheckError(_told(error)) from error
