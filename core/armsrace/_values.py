"""Strict conversion between the values in a table and the types that fields declare."""

import enum
import json
import math
import os
import types
import typing
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, Literal

import cattrs
import numpy as np
from cattrs.strategies import configure_union_passthrough

from armsrace._errors import SettingError


class FileText(str):
    """Text that was read from a file in `folder`, and is relative to it if it is a path."""

    folder: Path


def as_path(value: str | os.PathLike[str]) -> Path:
    folder = value.folder if isinstance(value, FileText) else Path()
    # Path.expanduser raises where a name merely begins with a tilde.
    return (folder / os.path.expanduser(value)).resolve()  # noqa: PTH111


def _only(*accepted: type) -> Callable[[object, type], object]:
    """By default cattrs turns 6.9 into 6 and "false" into True."""

    def structure(value: Any, wanted: type) -> object:
        value = value.item() if isinstance(value, np.generic) else value
        if type(value) not in accepted or (isinstance(value, float) and not math.isfinite(value)):
            raise TypeError(value)
        return wanted(value)

    return structure


_CONVERTER = cattrs.Converter(forbid_extra_keys=True, detailed_validation=False)
_CONVERTER.register_structure_hook(bool, _only(bool))
_CONVERTER.register_structure_hook(int, _only(int))
_CONVERTER.register_structure_hook(float, _only(int, float))
_CONVERTER.register_structure_hook_func(lambda cls: cls is str, _only(str, FileText))
_CONVERTER.register_structure_hook(Path, lambda value, _: as_path(value))
_CONVERTER.register_unstructure_hook(np.generic, np.generic.item)
configure_union_passthrough(bool | int | float | str | None, _CONVERTER)

_WORDS = {bool: "true or false", int: "a whole number", float: "a finite number", str: "text"}


def _options(annotation: Any) -> list[Any]:
    """The members of a union other than None, or else the type itself."""
    if typing.get_origin(annotation) in (types.UnionType, typing.Union):
        return [each for each in typing.get_args(annotation) if each is not type(None)]
    return [annotation]


def _is_list(annotation: Any) -> bool:
    origin = typing.get_origin(annotation) or annotation
    return (
        isinstance(origin, type)
        and issubclass(origin, Collection)
        and not issubclass(origin, str | Mapping)
    )


def in_words(annotation: Any) -> str:
    """A type as a user would say it."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if (options := _options(annotation)) != [annotation]:
        return " or ".join(map(in_words, options))
    if origin is Literal:
        return " or ".join(map(repr, arguments))
    if isinstance(annotation, enum.EnumType):
        members: Mapping[str, enum.Enum] = annotation.__members__
        return " or ".join(repr(each.value) for each in members.values())
    if origin is tuple and ... not in arguments:
        return f"a list of {len(arguments)} items ({', '.join(map(in_words, arguments))})"
    if _is_list(annotation):
        return f"a list, each item {in_words(arguments[0])}" if arguments else "a list"
    return _WORDS.get(annotation, getattr(annotation, "__name__", str(annotation)))


def convert(value: object, annotation: Any, key: str) -> object:
    options = _options(annotation)
    if value is False and bool not in options and type(None) in typing.get_args(annotation):
        return None  # TOML has no other way to unset what an earlier layer has set.
    if isinstance(value, str) and not value and options == [Path]:
        raise SettingError(key, "must be a path, but is empty")
    if isinstance(value, str):
        if all(map(_is_list, options)):
            value = [value]  # cattrs would split it into letters.
        elif str in options:
            value = str(value)
    try:
        return _CONVERTER.structure(value, annotation or Any)
    except cattrs.StructureHandlerNotFoundError as error:
        raise SettingError(key, f"a setting cannot have the type {annotation}") from error
    except Exception as error:
        raise SettingError(key, f"must be {in_words(annotation)}, not {value!r}") from error


def as_stored(value: object) -> Any:
    """`value` as it comes back from a run's JSON."""
    return json.loads(json.dumps(_CONVERTER.unstructure(value), allow_nan=False))
