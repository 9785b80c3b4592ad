"""Settings: the fields of a component, from a table and back."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import attrs

from armsrace._errors import SettingError, suggest
from armsrace._values import as_stored, convert, in_words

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


def chance(default: float, event: str) -> float:
    """A setting that is the probability of `event`."""
    return setting(default, f"The chance that {event}", minimum=0, maximum=1)


def fields_of(cls: type) -> dict[str, "attrs.Attribute[Any]"]:
    """The settings of an attrs class by name, with their types resolved."""
    return {field.alias: field for field in attrs.fields(attrs.resolve_types(cls)) if field.init}


def refuse_unknown(table: Mapping[str, object], known: Collection[str], prefix: str) -> None:
    for name in table:
        if name not in known:
            raise SettingError(prefix + str(name), f"unknown key. {suggest(str(name), known)}")


def structure(cls: type[T], table: Mapping[str, object], prefix: str = "") -> T:
    """An instance of `cls` from its settings. Errors name the key, after `prefix`."""
    fields = fields_of(cls)
    for name in table.keys() - fields.keys():
        if hasattr(cls, str(name)):
            raise SettingError(f"{prefix}{name}", "is no setting: only annotated fields are")
    refuse_unknown(table, fields, prefix)
    for name, field in fields.items():
        if name not in table and field.default is attrs.NOTHING:
            raise SettingError(prefix + name, f"is required: give {in_words(field.type)}")
    values = {name: convert(table[name], fields[name].type, prefix + name) for name in table}
    try:
        return cls(**values)
    except SettingError as error:
        raise SettingError(prefix + error.key, error.problem) from None
    except (TypeError, ValueError) as error:
        # attrs's own validators begin their message with the field's name in quotes.
        message = str(error.args[0]) if error.args else repr(error)
        named = [prefix + name for name in fields if message.startswith(repr(name))]
        raise SettingError(named[0] if named else prefix.rstrip("."), message) from error


def unstructure(instance: Any, prefix: str = "") -> dict[str, Any]:
    """The table from which `structure` makes `instance` again, with every default that it can hold.

    A resumed run has nothing else to go by, so a setting that would come back changed is refused.
    """
    table = {}
    for name, field in fields_of(type(instance)).items():
        value = getattr(instance, field.name)
        finish: Any = field.converter or (lambda each: each)
        with suppress(Exception):
            stored = as_stored(value)
            if finish(convert(stored, field.type, name)) == value or isinstance(value, Path):
                table[name] = stored
                continue
        with suppress(Exception):
            default = getattr(field.default, "factory", lambda: field.default)()  # noqa: B023
            if repr(finish(default)) == repr(value):
                continue
        raise SettingError(
            prefix + name,
            f"{value!r} would not come back unchanged from a stored run. A setting holds numbers, "
            "text, paths, or lists and tables of them, as its annotation says, and has no "
            "converter that changes it again.",
        )
    return table
