"""A comparison in words and in rounded figures, for the terminal and for the report."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from armsrace import Table
from armsrace_analysis._comparison import BOTH, Comparison

LEVEL = 0.05
HEADINGS = (
    "First",
    "Second",
    "Role",
    "Difference",
    "95 % interval",
    "Hedges' g",
    "p",
    "Corrected p",
)
BUDGET_HEADINGS = ("Treatment", "Runs", "Generations", "Games in a run")
_WHAT = {
    "wins": "share of games won against the other runs' champions, in points",
    "score": "mean score against the other runs' opponents",
    "games": "games that a run played",
    "reactivity": "share of steps in which the action depends on the opponent, in points",
}


def summary(comparison: Comparison) -> str:
    parts = [_aligned([BUDGET_HEADINGS, *budget_cells(comparison.budgets)])]
    if rows := cells(comparison):
        parts += [textwrap.fill(method(comparison), 100), _aligned([HEADINGS, *rows])]
    return "\n\n".join([*parts, "\n".join(verdicts(comparison))])


def _aligned(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def budget_cells(budgets: Table) -> list[list[str]]:
    return [[name, *(f"{number:,}" for number in numbers)] for name, *numbers in budgets.rows()]


def method(comparison: Comparison) -> str:
    *earlier, last = comparison.generations
    when = (
        f"generations {', '.join(map(str, earlier))} and {last}"
        if earlier
        else f"generation {last}"
    )
    text = f"The first treatment less the second, in the {_WHAT[comparison.measure]}, over {when}."
    if comparison.measure == "games":
        text = f"The first treatment less the second, in the {_WHAT['games']}."
    elif any(row["role"] == BOTH for row in comparison.contrasts):
        text += (
            " 'both' is how much more often the first side of one treatment beats the second side"
            " of the other than the other way round."
        )
    if len({row["generations"] for row in comparison.budgets}) > 1:
        text += " Shorter runs are taken at the same share of their length."
    return f"{text} Each run counts once. p is from a permutation test, with Holm's correction."


def cells(comparison: Comparison) -> list[list[str]]:
    return [
        [
            *(row["first"], row["second"], row["role"], _amount(comparison, row["difference"])),
            _interval(comparison, row),
            *(_number(row["effect_size"], "+.2f"), _number(row["p"], ".2g")),
            _number(row["p_corrected"], ".2g"),
        ]
        for row in comparison.contrasts
    ]


def verdicts(comparison: Comparison) -> list[str]:
    rows, lines = list(comparison.contrasts), []
    better = {"reactivity": "more reactive", "games": "slower"}.get(comparison.measure, "stronger")
    runs = sorted(row["runs"] for row in comparison.budgets)[-2:]
    for row in rows:
        if row["p_corrected"] is not None and row["p_corrected"] < LEVEL:
            ahead, behind = (row["first"], row["second"])[:: 1 if row["difference"] > 0 else -1]
            where = "overall" if row["role"] == BOTH else f"as the {row['role']}"
            lines.append(f"{ahead} is {better} than {behind} {where}.")
    if not rows:
        lines.append("No two of these treatments evolve the same role, so nothing is compared.")
    elif all(row["p"] is None for row in rows):
        lines.append("One run proves nothing: run each treatment with several seeds.")
    elif not lines and 2 * len(rows) / math.comb(sum(runs), runs[0]) >= LEVEL:
        lines.append("With so few runs, no difference could stand out from chance. Add seeds.")
    elif not lines:
        lines.append("No difference stands out from chance. More seeds would narrow the intervals.")
    games = [row["games"] for row in comparison.budgets]
    if max(games) > 1.05 * min(games) and comparison.measure != "games":
        lines.append(f"The budgets differ: a run has {min(games):,} to {max(games):,} games.")
    return [*lines, *comparison.notes]


def _interval(comparison: Comparison, row: Mapping[str, Any]) -> str:
    if row["low"] is None:
        return ""
    return f"{_amount(comparison, row['low'])} to {_amount(comparison, row['high'])}"


def _amount(comparison: Comparison, value: float) -> str:
    if comparison.measure == "games":
        return f"{value:+,.0f}"
    return f"{value:+.3g}" if comparison.measure == "score" else f"{100 * value:+.1f}"


def _number(value: float | None, form: str) -> str:
    return "" if value is None else format(value, form)
