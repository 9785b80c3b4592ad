"""Ways of choosing opponents."""

from collections.abc import Mapping

from armsrace import Scheduler, hookimpl
from armsrace_schedulers._champion_archive import ChampionArchive
from armsrace_schedulers._generalist import Generalist
from armsrace_schedulers._knockout import Knockout
from armsrace_schedulers._nash_memory import NashMemory
from armsrace_schedulers._round_robin import RoundRobin
from armsrace_schedulers._shared_sampling import SharedSampling
from armsrace_schedulers._tournaments import DiffuseTournament, TrueTournament

__all__ = [
    "ChampionArchive",
    "DiffuseTournament",
    "Generalist",
    "Knockout",
    "NashMemory",
    "RoundRobin",
    "SharedSampling",
    "TrueTournament",
]


@hookimpl
def armsrace_schedulers() -> Mapping[str, type[Scheduler]]:
    return {
        "true": TrueTournament,
        "diffuse": DiffuseTournament,
        "champion-archive": ChampionArchive,
        "round-robin": RoundRobin,
        "knockout": Knockout,
        "shared-sampling": SharedSampling,
        "nash-memory": NashMemory,
        "generalist": Generalist,
    }
