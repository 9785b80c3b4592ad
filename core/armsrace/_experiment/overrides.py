"""Laying one experiment table over another, as `--set` and `[roles.NAME]` do."""

import json
import re
import tomllib
from collections.abc import Mapping
from typing import Any

import attrs

from armsrace._errors import InputError, SettingError
from armsrace._settings import unstructure

COMPONENT_KEYS = ("world", "genome", "selection", "scheduler", "fitness")
# A quoted string, or else a bare value in a list or an inline table.
_ITEM = re.compile(r"""("(?:\\.|[^"\\])*"|'[^']*')|(?<=[\[,=])[^\[\]{},="']+(?=[,\]}])""")


def parse_assignment(text: str) -> tuple[str, Any]:
    """Split `KEY=VALUE`. The value is TOML, in which text needs no quotes."""
    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        raise InputError(f"expected KEY=VALUE, as in generations=10, not {text!r}")
    return key.strip(), _parse_value(value.strip())


def _parse_value(text: str) -> Any:
    if text.startswith(("[", "{")):  # The shell may have eaten the quotes of the items.
        text = _ITEM.sub(lambda item: item[0] if item[1] else _quoted(item[0].strip()), text)
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return text
    return value if isinstance(value, int | float | str | list | dict) else text  # not a date


def _quoted(item: str) -> str:
    return json.dumps(_parse_value(item), ensure_ascii=False) if item else ""


def as_table(component: object, key: str) -> dict[str, Any]:
    """Any way of naming a component, as a table of `use` and settings."""
    match component:
        case bool():  # `scheduler = true` means the scheduler of that name.
            return {"use": str(component).lower()}
        case str() | type():
            return {"use": component}
        case Mapping():
            named = as_table(component["use"], f"{key}.use") if "use" in component else {}
            return {**component, **named}
        case _ if attrs.has(type(component)):
            return {"use": type(component), **unstructure(component, f"{key}.")}
    raise SettingError(key, f"must be a name, or a table with `use`, not {component!r}")


def merge_component(old: object, new: object, key: str) -> object:
    """Naming another component drops the old one's settings. Anything else adds to them."""
    if isinstance(new, list | tuple):
        return new
    table = as_table(new, key)
    if isinstance(old, list | tuple):
        if len(old) == 1:
            return merge_component(old[0], new, key)
        if "use" not in table:
            raise SettingError(key, "is a list, so set all of it: [{use = 'NAME', ...}, ...]")
        return table
    base = {} if old is None else as_table(old, key)
    return _merge_tables(base, table) if table.get("use") in (None, base.get("use")) else table


def _merge_tables(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(old)
    for key, value in new.items():
        both_tables = isinstance(value, Mapping) and isinstance(old.get(key), Mapping)
        merged[key] = _merge_tables(old[key], value) if both_tables else value
    return merged


def merge(old: Mapping[str, Any], new: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """`new` laid over `old`. Both are experiments, or the parts of them under `prefix`."""
    merged = dict(old)
    for key, value in new.items():
        if key in COMPONENT_KEYS and prefix != "roles.":
            merged[key] = merge_component(old.get(key), value, prefix + key)
        elif isinstance(value, Mapping) and isinstance(old.get(key), Mapping):
            merged[key] = merge(old[key], value, f"{prefix}{key}.")
        else:
            merged[key] = value
    return merged


def nest(dotted_key: str, value: object) -> dict[str, Any]:
    """`a.b` and 1 as `{"a": {"b": 1}}`."""
    first, dot, rest = dotted_key.partition(".")
    return {first: nest(rest, value) if dot else value}
