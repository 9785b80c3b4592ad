"""Compiling plugins' inner loops."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


def kernel(njit: Callable[..., Any], allocates: bool = False, **options: Any) -> Callable[[F], F]:
    """A decorator that compiles with `numba.njit`, caching on disk wherever that is possible.

    The plugin passes `njit` in, because the core does not depend on numba. Unless it `allocates`,
    a kernel can only fill arrays that it is given, which spares it reference counting. Division
    by zero gives inf or NaN, as in NumPy.
    """
    options = {"error_model": "numpy", "_nrt": allocates, **options}

    def decorate(function: F) -> F:
        try:
            return cast(F, njit(cache=True, **options)(function))
        except RuntimeError:  # No folder is writable, as in many containers and cluster homes.
            return cast(F, njit(**options)(function))

    return decorate
