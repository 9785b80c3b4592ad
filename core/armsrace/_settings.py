"""Settings: the fields of a component, and their strict conversion from a table."""

import math
import types
import typing
from collections.abc import Callable, Collection, Mapping
from typing import Any, Literal, TypeVar, cast

import attrs
import cattrs
import numpy as np

from armsrace._errors import SettingError, suggest

T = TypeVar("T")


def setting(
    default: T, meaning: str, *, minimum: float | None = None, maximum: float | None = None
) -> T:
    """A component's field, with the meaning that `armsrace describe` shows and its range."""

    def in_range(_: object, field: "attrs.Attribute[Any]", value: Any) -> None:
        if value is None:
            return
        if minimum is not None and not value >= minimum:
            raise SettingError(field.name, f"must be at least {minimum}, not {value}")
        if maximum is not None and not value <= maximum:
            raise SettingError(field.name, f"must be at most {maximum}, not {value}")

    metadata = {"meaning": meaning, "minimum": minimum, "maximum": maximum}
    return attrs.field(default=default, validator=in_range, metadata=metadata)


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
_CONVERTER.register_structure_hook(str, _only(str))

_WORDS = {bool: "true or false", int: "a whole number", float: "a finite number", str: "text"}


def in_words(annotation: Any) -> str:
    """A type as a user would say it."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Literal:
        return " or ".join(map(repr, arguments))
    if origin in (types.UnionType, typing.Union):
        return " or ".join(in_words(each) for each in arguments if each is not type(None))
    if _is_list(annotation):
        return f"a list, each item {in_words(arguments[0])}" if arguments else "a list"
    return _WORDS.get(annotation, getattr(annotation, "__name__", str(annotation)))


def _is_list(annotation: Any) -> bool:
    origin = typing.get_origin(annotation) or annotation
    return (
        isinstance(origin, type)
        and issubclass(origin, Collection)
        and not issubclass(origin, str | Mapping)
    )


def fields_of(cls: type) -> dict[str, "attrs.Attribute[Any]"]:
    """The settings of an attrs class by name, with their types resolved."""
    return {field.alias: field for field in attrs.fields(attrs.resolve_types(cls)) if field.init}


def refuse_unknown(table: Mapping[str, object], known: Collection[str], prefix: str) -> None:
    for name in table:
        if name not in known:
            raise SettingError(prefix + str(name), f"unknown key. {suggest(str(name), known)}")


def _convert(value: object, annotation: Any, key: str) -> object:
    if _is_list(annotation) and isinstance(value, str):
        value = [value]  # cattrs would split it into letters.
    try:
        return _CONVERTER.structure(value, annotation or Any)
    except cattrs.StructureHandlerNotFoundError as error:
        raise SettingError(key, f"a setting cannot have the type {annotation}") from error
    except Exception as error:
        raise SettingError(key, f"must be {in_words(annotation)}, not {value!r}") from error


def structure(cls: type[T], table: Mapping[str, object], prefix: str = "") -> T:
    """An instance of `cls` from its settings. Errors name the key, after `prefix`."""
    fields = fields_of(cls)
    refuse_unknown(table, fields, prefix)
    for name, field in fields.items():
        if name not in table and field.default is attrs.NOTHING:
            raise SettingError(prefix + name, f"is required: give {in_words(field.type)}")
    values = {name: _convert(table[name], fields[name].type, prefix + name) for name in table}
    try:
        return cls(**values)
    except SettingError as error:
        raise SettingError(prefix + error.key, error.problem) from None
    except (TypeError, ValueError) as error:
        # attrs's own validators begin their message with the field's name in quotes.
        message = str(error.args[0]) if error.args else repr(error)
        named = [prefix + name for name in fields if message.startswith(repr(name))]
        raise SettingError(named[0] if named else prefix.rstrip("."), message) from error


def unstructure(instance: object) -> dict[str, Any]:
    """Every setting of `instance`, defaults included."""
    return {
        name: _CONVERTER.unstructure(getattr(instance, field.name))
        for name, field in fields_of(cast(type, type(instance))).items()
    }
