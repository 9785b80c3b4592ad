"""Ways of choosing opponents."""

from collections.abc import Mapping

from armsrace import Scheduler, hookimpl
from armsrace_schedulers._champion_archive import ChampionArchive
from armsrace_schedulers._tournaments import DiffuseTournament, TrueTournament

__all__ = ["ChampionArchive", "DiffuseTournament", "TrueTournament"]


@hookimpl
def armsrace_schedulers() -> Mapping[str, type[Scheduler]]:
    return {
        "true": TrueTournament,
        "diffuse": DiffuseTournament,
        "champion-archive": ChampionArchive,
    }
