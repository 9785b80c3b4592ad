"""Comparing treatments, with the run as the unit."""

import itertools
import math
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, get_args

import attrs
import numpy as np

from armsrace import Floats, InputError, Ints, Registry, Table, Workers
from armsrace_analysis._cross_play import CrossPlay, cross_play
from armsrace_analysis._lab import Lab
from armsrace_analysis._reactivity import can_react, reactivity
from armsrace_analysis._sides import entrants, evolves, side_name
from armsrace_analysis._statistics import contrast, holm, interval
from armsrace_analysis._treatments import Folder, Treatments, comparable, conflict, gather

Measure = Literal["wins", "score", "reactivity", "games"]
BOTH = "both"


@attrs.frozen
class Comparison:
    measure: Measure
    budgets: Table
    """A row for each treatment: its runs, and a run's mean generations and games."""
    curves: Table
    """A row for each point in time, role, treatment and opposing treatment, or None for all."""
    contrasts: Table
    """A row for each pair of treatments and each role, or `both`."""
    generations: Sequence[int]
    """Those that the contrasts average over."""
    notes: Sequence[str] = ()
    """On runs that are left out or unfinished."""


def compare(
    *folders: Folder,
    treatments: Sequence[str] = (),
    measure: Measure | None = None,
    workers: int | None = None,
    progress: bool = True,
    registry: Registry | None = None,
) -> Comparison:
    """Play the champions of runs or studies against each other, and test the differences.

    `measure` defaults to wins where two sides evolve, and to the score elsewhere.
    """
    if measure not in (None, *get_args(Measure)):
        raise InputError(f"measure: must be wins, score, reactivity or games, not {measure!r}")
    chosen, notes = gather(
        folders, [treatments] if isinstance(treatments, str) else treatments, registry or Registry()
    )
    if len(chosen) < 2:
        raise InputError(
            f"there is only the treatment {next(iter(chosen))!r}, and nothing to compare it with. "
            "Runs that differ in their seed alone are one treatment."
        )
    if len(groups := comparable(chosen)) > 1:
        first, second = (next(iter(group.values()))[0] for group in groups[:2])
        choices = "; ".join(", ".join(group) for group in groups if len(group) > 1)
        advice = f" Choose with --treatment among those that share them: {choices}." * bool(choices)
        raise InputError(f"the worlds' rules differ: {conflict(first, second)}.{advice}")
    with Workers(workers) as crew:
        return attrs.evolve(compare_treatments(chosen, measure, crew, progress), notes=notes)


def compare_treatments(
    treatments: Treatments, measure: Measure | None, workers: Workers, progress: bool
) -> Comparison:
    labs = [Lab(run, workers) for runs in treatments.values() for run in runs]
    ends = np.cumsum([len(runs) for runs in treatments.values()])
    members = dict(zip(treatments, np.split(np.arange(len(labs)), ends[:-1]), strict=True))
    names = [side_name(side) for side in labs[0].sides]
    if measure in ("reactivity", "games"):
        measured = (
            _spending(labs, members) if measure == "games" else _reactivities(labs, members, names)
        )
        samples, curves = list(measured), []
        generations = [max(lab.run.played for lab in labs) - 1]
    else:
        played = cross_play(labs, progress)
        measure = measure or ("wins" if played.evolving.all() else "score")
        values = played.points if measure == "wins" else played.scores
        if measure == "wins" and len(np.unique(values[0][~np.isnan(values[0])])) == 1:
            measure, values = "score", played.scores  # Wins tell nothing here.
        late = math.ceil(len(played.generations) / 3)
        samples = list(
            strengths(values[:, -late:].mean(axis=1), played.evolving, members, names, measure)
        )
        curves, generations = (
            list(_curves(played, values, members, names)),
            [*played.generations[-late:]],
        )
    rows = [
        {
            "role": role,
            "first": first,
            "second": second,
            **attrs.asdict(contrast(*values, tests=len(samples))),
        }
        for role, first, second, values in samples
    ]
    for row, corrected in zip(rows, holm([row["p"] for row in rows]).tolist(), strict=True):
        row["p_corrected"] = corrected
    return Comparison(measure, budgets(treatments), _table(curves), _table(rows), generations)


def budgets(treatments: Treatments) -> Table:
    rows = [
        {
            "treatment": name,
            "runs": len(runs),
            "generations": round(np.mean([run.played for run in runs])),
            "games": round(np.mean([run.games_played for run in runs])),
        }
        for name, runs in treatments.items()
    ]
    return Table.of(rows)


Sample = tuple[str, str, str, tuple[Floats, Floats]]


def strengths(
    values: Floats, evolving: Any, members: Mapping[str, Ints], names: Sequence[str], measure: str
) -> Iterator[Sample]:
    """For each pair of treatments and each role, a number for each run.

    It is measured against the runs of both treatments alike, so that it is blind to the run's own.
    """
    for first, second in itertools.combinations(members, 2):
        runs = np.append(members[first], members[second])
        own, sides = values[:, runs][:, :, runs], np.flatnonzero(evolving[:, runs].all(axis=1))
        numbers = {}
        if len(sides) == 2 and measure == "wins":
            # Leads within a treatment cancel, so two treatments' means differ by the lead of one's
            # first side over the other's, each against the other's second side.
            leads = own[0] - own[0].T
            np.fill_diagonal(leads, 0)
            numbers[BOTH] = _mean(leads, axis=1)
        if names[0] != names[1] or not numbers:
            # No run meets itself, so each meets slightly different opponents. Counting from each
            # opponent's mean keeps that from favouring the treatment whose other side is stronger.
            centred = own - _mean(own, axis=1)[:, None]
            numbers |= {names[side]: _mean(centred[side], axis=1) for side in sides.tolist()}
        for role, each in numbers.items():
            halves = [half[~np.isnan(half)] for half in np.split(each, [len(members[first])])]
            if all(map(len, halves)):
                yield role, first, second, (halves[0], halves[1])


def _spending(labs: Sequence[Lab], members: Mapping[str, Ints]) -> Iterator[Sample]:
    games = np.array([lab.run.games_played for lab in labs], np.float64)
    for first, second in itertools.combinations(members, 2):
        yield BOTH, first, second, (games[members[first]], games[members[second]])


def _reactivities(
    labs: Sequence[Lab], members: Mapping[str, Ints], names: Sequence[str]
) -> Iterator[Sample]:
    sides = [side for side in (0, 1) if labs[0].sides[side] and can_react(labs[0], side)]
    if not sides:
        raise InputError("reactivity needs a world with opponents, and players that have inputs")
    last = [[entrants(lab.run, roles, [lab.run.played - 1]) for roles in lab.sides] for lab in labs]
    for side in sides:
        rivals = [each[1 - side][0] for each in last]  # The same for all.
        shares = [
            reactivity(lab, side, each[side], rivals).mean()
            if evolves(lab.run, lab.sides[side])
            else np.nan
            for lab, each in zip(labs, last, strict=True)
        ]
        for first, second in itertools.combinations(members, 2):
            pair = np.take(shares, members[first]), np.take(shares, members[second])
            if not np.isnan(np.append(*pair)).any():
                yield names[side], first, second, pair


def _curves(
    played: CrossPlay, values: Floats, members: Mapping[str, Ints], names: Sequence[str]
) -> Iterator[dict[str, Any]]:
    rivals: dict[str | None, Ints] = dict(members.items())
    rivals[None] = np.concatenate(list(members.values()))
    for side, own, rival in itertools.product((0, 1), members, rivals):
        cells = values[side][:, members[own]][:, :, rivals[rival]]
        if not played.evolving[side, members[own]].all() or np.isnan(cells).all():
            continue
        means = _mean(cells, axis=(1, 2))
        # Both the runs and their opponents are samples, so both add to the interval.
        by_run, by_rival = (_mean(cells, axis=axis).T for axis in (2, 1))
        spreads = [each[~np.isnan(each).any(axis=1)] for each in (by_run, by_rival)]
        low, high = means + interval(*(each - each.mean(axis=0) for each in spreads))
        for time, generation in enumerate(played.generations):
            yield {
                "generation": generation,
                "role": names[side],
                "treatment": own,
                "opponents": rival,
                **{"mean": means[time], "low": low[time], "high": high[time]},
            }


def _mean(values: Floats, axis: int | tuple[int, ...]) -> Floats:
    """Of what is not NaN, or NaN."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        return np.asarray(np.nanmean(values, axis=axis))


def _table(rows: Sequence[Mapping[str, Any]]) -> Table:
    """With None for NaN, and Python's own numbers."""

    def plain(value: Any) -> Any:
        return (None if math.isnan(value) else float(value)) if isinstance(value, float) else value

    return Table.of([{name: plain(value) for name, value in row.items()} for row in rows])
