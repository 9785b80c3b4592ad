"""A run's measures as tables."""

import itertools
from typing import Any

import attrs

from armsrace import Run, Table
from armsrace_analysis._analysis import Analysis, analyse
from armsrace_analysis._diagnosis import Finding
from armsrace_analysis._sides import Entrant


def tournament(run: Run) -> Table:
    """A row for each side of each meeting of sampled champions."""
    with analyse(run) as analysis:
        held = analysis.tournament
    rows = []
    for cell in itertools.product(*(range(len(side)) for side in held.entrants)):
        pair = [side[index] for side, index in zip(held.entrants, cell, strict=True)]
        for side in (0, 1) if held.names[1] else (0,):
            opponent = _describe(pair[1 - side], "opponent_")
            score, wins = held.results.scores[side][cell], held.results.wins[side][cell]
            outcome = {"games": held.games, "score": float(score), "win_rate": float(wins)}
            rows.append({"role": held.names[side], **_describe(pair[side]), **opponent, **outcome})
    return Table.of(rows)


def progress(run: Run) -> Table:
    """A row for each sampled champion, with its measures of progress."""
    with analyse(run) as analysis:
        return Table.of(progress_rows(analysis), ["role", "generation", "population"])


def progress_rows(analysis: Analysis) -> list[dict[str, Any]]:
    held, rows = analysis.tournament, []
    for side in held.evolving:
        master, dominant, champion = held.master(side), held.dominant(), held.champion(side)
        for index, entrant in enumerate(held.entrants[side]):
            row = {
                "role": held.names[side],
                "generation": entrant.generation,
                "population": entrant.population,
                "master": float(master[index]),
                "elo": float(held.elo[side][index]),
                "nash": float(held.nash[side][index]),
                "dominant": int(entrant.generation in dominant),
                "play_off": int(entrant is champion),
                "reactivity": analysis.reactivity.get(side, {}).get(entrant),
            }
            for script, results in analysis.scripts[side].items():
                name = script.replace("script:", "")
                row[f"score_against_{name}"] = float(results.scores[side, index])
                row[f"win_rate_against_{name}"] = float(results.wins[side, index])
            rows.append(row)
    return rows


def diagnosis(run: Run) -> Table:
    """A row for each check: disengagement, cycling, forgetting and low reactivity."""
    with analyse(run) as analysis:
        rows = [attrs.asdict(each) | {"found": int(each.found)} for each in analysis.findings]
    return Table.of(rows, list(attrs.fields_dict(Finding)))


def _describe(entrant: Entrant, prefix: str = "") -> dict[str, Any]:
    fixed = entrant.label or None if entrant.generation is None else None
    cells = {"generation": entrant.generation, "population": entrant.population, "fixed": fixed}
    return {prefix + name: value for name, value in cells.items()}


TABLES = {"tournament": tournament, "progress": progress, "diagnosis": diagnosis}
