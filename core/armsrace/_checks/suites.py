"""The checks that apply to a component."""

from collections.abc import Collection

from armsrace._catalogue import entries_named
from armsrace._checks.check import Check, Subject
from armsrace._errors import InputError, suggest
from armsrace._experiment.loading import Overrides, as_pairs
from armsrace._experiment.overrides import as_table, merge_component, nest
from armsrace._registry import Registry


def checks(
    name: str, set: Overrides = (), *, skip: Collection[str] = (), registry: Registry | None = None
) -> list[Check]:
    """Those of the component with this name or `module:Class`, given the settings in `set`.

    In a test suite: `@pytest.mark.parametrize("check", armsrace.checks("mine"), ids=str)`.
    """
    from armsrace._checks import genomes, methods, worlds  # Every command would pay for these.

    registry, found = registry or Registry(), []
    suites = {"world": worlds.CHECKS, "genome": genomes.CHECKS, **methods.CHECKS}
    for kind in dict.fromkeys(each.kind for each in entries_named(name, registry)):
        if kind in suites:
            table: object = name
            for key, value in as_pairs(set):
                table = merge_component(table, nest(key.removeprefix(f"{kind}."), value), kind)
            subject = Subject(kind, as_table(table, kind), registry)
            subject.new()
            found += [Check(subject, test) for test in suites[kind]]
    if not found:
        raise InputError(f"{name!r} is no component. These can be checked: {', '.join(suites)}.")
    known = {check.name for check in found} | {str(check) for check in found}
    for each in skip:
        if each not in known:
            raise InputError(
                f"no check is named {each!r}. {suggest(each, (c.name for c in found))}"
            )
    return [check for check in found if check.name not in skip and str(check) not in skip]
