"""A plugin-based, game-agnostic platform for competitive coevolution."""

from armsrace._arrays import Arrays, Bools, Floats, Ints, Seeds, positions
from armsrace._catalogue import catalogue, describe
from armsrace._checks.check import Check, CheckError
from armsrace._checks.suites import checks
from armsrace._circuit import Circuit, Signal
from armsrace._engine.generation import Generation, Standing
from armsrace._engine.playing import play
from armsrace._engine.roster import Evolved, Player, Scripted
from armsrace._engine.workers import Workers
from armsrace._errors import ArmsraceError, InputError, PluginError, SettingError
from armsrace._experiment.experiment import Experiment, differences
from armsrace._experiment.importing import import_named
from armsrace._experiment.loading import load
from armsrace._files import drafted, shipped
from armsrace._games import NOBODY, Games, Matches, limit_matches
from armsrace._genes import GeneBatch, Genes, limit_genes
from armsrace._graph import Graph
from armsrace._hookspecs import hookimpl
from armsrace._kernel import kernel
from armsrace._meter import Meter
from armsrace._protocols.executor import Executor
from armsrace._protocols.fitness import Fitness, SimpleFitness
from armsrace._protocols.genome import (
    Annealing,
    Comparing,
    Genome,
    Recombining,
    SimpleGenome,
    SimpleRecombiningGenome,
    Vectorial,
)
from armsrace._protocols.policy import Controller, Policy, Role
from armsrace._protocols.scheduler import Schedule, Scheduler, SeatLayout, SimpleScheduler, View
from armsrace._protocols.selection import (
    Breeder,
    Brood,
    Scored,
    Selection,
    SimpleSelection,
    require_recombining,
)
from armsrace._protocols.world import (
    Limits,
    Outcome,
    Outcomes,
    Script,
    SimpleWorld,
    World,
    copies_of,
    scripts_of,
)
from armsrace._registry import Registry
from armsrace._runs.launching import resume, run
from armsrace._runs.run import Run
from armsrace._scaffold.making import new
from armsrace._settings import chance, setting
from armsrace._studies.launching import study
from armsrace._studies.study import Study, open_folder
from armsrace._table import Table
from armsrace._trace import Body, Circle, Polygon, Pose, Trace

__all__ = [
    "NOBODY",
    "Annealing",
    "ArmsraceError",
    "Arrays",
    "Body",
    "Bools",
    "Breeder",
    "Brood",
    "Check",
    "CheckError",
    "Circle",
    "Circuit",
    "Comparing",
    "Controller",
    "Evolved",
    "Executor",
    "Experiment",
    "Fitness",
    "Floats",
    "Games",
    "GeneBatch",
    "Generation",
    "Genes",
    "Genome",
    "Graph",
    "InputError",
    "Ints",
    "Limits",
    "Matches",
    "Meter",
    "Outcome",
    "Outcomes",
    "Player",
    "PluginError",
    "Policy",
    "Polygon",
    "Pose",
    "Recombining",
    "Registry",
    "Role",
    "Run",
    "Schedule",
    "Scheduler",
    "Scored",
    "Script",
    "Scripted",
    "SeatLayout",
    "Seeds",
    "Selection",
    "SettingError",
    "Signal",
    "SimpleFitness",
    "SimpleGenome",
    "SimpleRecombiningGenome",
    "SimpleScheduler",
    "SimpleSelection",
    "SimpleWorld",
    "Standing",
    "Study",
    "Table",
    "Trace",
    "Vectorial",
    "View",
    "Workers",
    "World",
    "catalogue",
    "chance",
    "checks",
    "copies_of",
    "describe",
    "differences",
    "drafted",
    "hookimpl",
    "import_named",
    "kernel",
    "limit_genes",
    "limit_matches",
    "load",
    "new",
    "open_folder",
    "play",
    "positions",
    "require_recombining",
    "resume",
    "run",
    "scripts_of",
    "setting",
    "shipped",
    "study",
]
