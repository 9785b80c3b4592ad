"""What a genome must hold to. Each docstring is the likely cause of a failure."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from armsrace._arrays import Floats
from armsrace._checks.check import CheckError, Subject, require_same, require_success
from armsrace._engine.local import Local
from armsrace._errors import SettingError
from armsrace._genes import GeneBatch
from armsrace._protocols.genome import Comparing, Recombining, Vectorial
from armsrace._protocols.policy import Role
from armsrace._runs.format import pack, unpack, unpack_genes

SIZE, GENERATIONS, STEPS = 12, 20, 8
_EVERY = range(SIZE)


def _role(genome: Any) -> Role:
    """One with inputs, unless the genome refuses that."""
    role = Role("player", inputs=7, outputs=3)
    try:
        getattr(genome, "check", lambda *_: None)(role, SIZE)
    except SettingError:
        return Role("player", inputs=0, outputs=40)
    return role


def _evolved(genome: Any, start: GeneBatch | None = None) -> GeneBatch:
    """Individuals that every operator has been through."""
    role, rng = _role(genome), np.random.default_rng(0)
    genes = start or genome.create(role, SIZE, rng)
    for _ in range(GENERATIONS):
        if isinstance(genome, Recombining):
            parents = (genes.take(rng.permutation(SIZE)) for _ in range(2))
            genes = genome.recombine(role, next(parents), next(parents), rng)
        genes = genome.mutate(role, genes.take(np.arange(SIZE)), rng)
        if len(genes) != SIZE:
            raise ValueError(f"{SIZE} parents gave {len(genes)} children")
    return genes


def _actions(genome: Any, genes: GeneBatch, matches: Sequence[int] = _EVERY) -> Floats:
    """By match and step. Each individual plays two matches, which end at different times."""
    role, ids = _role(genome), np.array(matches)
    seen = np.random.default_rng(0).uniform(-1, 1, (SIZE, STEPS, role.inputs))
    policy, actions = (
        genome.policy(role, genes, ids // 2),
        np.zeros((len(ids), STEPS, role.outputs)),
    )
    for step in range(STEPS):
        if len(rows := np.flatnonzero(step < STEPS - ids % 3)):
            answer = policy(seen[ids[rows], step], rows)
            if answer.shape != (len(rows), role.outputs):
                raise ValueError(
                    f"actions have shape {answer.shape}, not {(len(rows), role.outputs)}"
                )
            actions[rows, step] = answer
    return actions


def makes_sound_genes(subject: Subject) -> None:
    """an operator gives the wrong number of children, genes that are not arrays of numbers, or
    numbers that grow without bound."""

    def make() -> None:
        for name, array in _evolved(subject.new()).arrays.items():
            if array.dtype.kind not in "biuf" or not np.isfinite(array).all():
                raise ValueError(f"the array {name!r} holds something other than finite numbers")

    require_success(make)


def gives_sound_actions(subject: Subject) -> None:
    """a controller does not give one number for each output, or its activations overflow."""
    genome = subject.new()
    genes = _evolved(genome)
    require_success(lambda: _actions(genome, genes))
    if not np.isfinite(_actions(genome, genes)).all():
        raise CheckError("Some actions were not finite.")


def mutates(subject: Subject) -> None:
    """`mutate` gives the parents back as they were, or changes a copy that it then drops."""
    genome, rng = subject.new(), np.random.default_rng(0)
    parents = genome.create(_role(genome), 200, rng)
    before = [pack(genes) for genes in parents]
    if [pack(genes) for genes in genome.mutate(_role(genome), parents, rng)] == before:
        raise CheckError("200 mutations changed nothing.")


def is_deterministic(subject: Subject) -> None:
    """it draws from `random` or `np.random`, and not from the `rng` that it is given, or it
    numbers things with a counter of its own."""
    first, second = (list(_evolved(subject.new())) for _ in range(2))
    require_same(first, second, "The same seed gave other genes.")


def carries_no_state(subject: Subject) -> None:
    """a controller keeps its memory in the genes, the genome or a global, or it draws random
    numbers."""
    genome = subject.new()
    genes = _evolved(genome)
    require_same(
        _actions(genome, genes), _actions(genome, genes), "A new policy acted differently."
    )


def ignores_batch_mates(subject: Subject) -> None:
    """memory belongs to the individual and not to the row, or a shared matrix product rounds
    differently for one row."""
    genome = subject.new()
    genes = _evolved(genome)
    together = _actions(genome, genes)
    alone = [_actions(genome, genes, [match])[0] for match in _EVERY]
    require_same(together, np.array(alone), "A row acted differently alone than in a batch.")
    require_same(together, _actions(genome, genes, _EVERY[::-1])[::-1], "The rows' order mattered.")


def has_genes_that_survive_storage(subject: Subject) -> None:
    """it relies on something beside the named arrays: their order, their padding, their layout in
    memory, or an attribute."""
    genome = subject.new()
    genes, stored = _evolved(genome), list[GeneBatch]()

    def store() -> None:
        stored.append(unpack_genes(pack(genes.arrays), pack(genes.shapes)))
        stored.append(GeneBatch.of([unpack(pack(each)) for each in genes]))

    require_success(store)
    for each in stored:
        require_same(
            _actions(genome, genes), _actions(genome, each), "Stored genes acted differently."
        )
        children = (list(_evolved(genome, start)) for start in (genes, each))
        require_same(next(children), next(children), "Stored genes had other children.")


def measures_distances(subject: Subject) -> None:
    """`distances` has its rows and columns mixed up, or treats the two unequally."""
    genome = subject.new()
    if isinstance(genome, Comparing):
        genes = _evolved(genome)
        found = genome.distances(_role(genome), genes.take(np.arange(5)), genes)
        if found.shape != (5, SIZE) or not (found >= 0).all():
            raise CheckError(f"5 x {SIZE} individuals need as many distances, from 0 up.")
        if not np.allclose(found[:, :5], found[:, :5].T) or not np.allclose(found.diagonal(), 0):
            raise CheckError("Distances must be the same both ways, and 0 between equals.")


def has_vectors_that_come_back(subject: Subject) -> None:
    """`vectors` and `with_vectors` take the arrays in different orders."""
    genome = subject.new()
    if isinstance(genome, Vectorial):
        role, genes = _role(genome), _evolved(genome).take(np.zeros(SIZE, np.int64))
        vectors = np.random.default_rng(0).random(genome.vectors(role, genes).shape)
        back = genome.vectors(role, genome.with_vectors(role, genes, vectors.copy()))
        require_same(back, vectors, "Vectors that were put in did not come out again.")


def survives_the_trip_to_a_worker(subject: Subject) -> None:
    """it holds something that cannot be pickled, or relies on a global that was set in this
    process."""
    genome, there = subject.new(), []
    genes = _evolved(genome)
    with Local().open(1) as pool:
        require_success(lambda: there.append(pool.submit(_actions, genome, genes).result()))
    require_same(_actions(genome, genes), there[0], "It acted differently in a worker process.")


CHECKS = (
    makes_sound_genes,
    gives_sound_actions,
    mutates,
    is_deterministic,
    carries_no_state,
    ignores_batch_mates,
    has_genes_that_survive_storage,
    measures_distances,
    has_vectors_that_come_back,
    survives_the_trip_to_a_worker,
)
