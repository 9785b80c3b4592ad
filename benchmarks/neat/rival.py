"""neat-python, set up with the same rates as the genome `neat`."""

import tempfile
from pathlib import Path

import neat

from armsrace import Genes
from armsrace_neat import Neat, Niches


def population(inputs: int, outputs: int, size: int, seed: int) -> neat.Population:
    genome, niches = Neat(), Niches()

    def real(name: str, mean: float, spread: float, rate: float) -> dict[str, object]:
        return {
            f"{name}_init_mean": mean,
            f"{name}_init_stdev": spread,
            f"{name}_init_type": "gaussian",
            f"{name}_mutate_rate": rate * (1 - genome.redraw),
            f"{name}_replace_rate": rate * genome.redraw,
            f"{name}_mutate_power": genome.sigma,
            f"{name}_max_value": genome.bound,
            f"{name}_min_value": -genome.bound,
        }

    def fixed(name: str, value: str) -> dict[str, object]:
        return {f"{name}_default": value, f"{name}_options": value, f"{name}_mutate_rate": 0}

    sections: dict[str, dict[str, object]] = {
        "NEAT": {
            "pop_size": size,
            "seed": seed,
            "fitness_criterion": "max",
            "fitness_threshold": 0,
            "no_fitness_termination": True,
            "reset_on_extinction": True,
        },
        "DefaultGenome": {
            "num_inputs": inputs,
            "num_outputs": outputs,
            "num_hidden": 0,
            "feed_forward": True,
            "initial_connection": "full_direct",
            "compatibility_disjoint_coefficient": genome.link_distance,
            "compatibility_weight_coefficient": genome.weight_distance,
            "conn_add_prob": genome.add_link,
            "node_add_prob": genome.add_node,
            "conn_delete_prob": 0,
            "node_delete_prob": 0,
            "single_structural_mutation": False,
            "structural_mutation_surer": "default",
            "enabled_default": True,
            "enabled_mutate_rate": 0,
            "enabled_rate_to_true_add": 0,
            "enabled_rate_to_false_add": 0,
            **real("weight", 0, genome.spread, genome.mutate_weights),
            **real("bias", 0, genome.spread, genome.mutate_weights),
            **real("response", 1, 0, 0),
            **fixed("activation", "sigmoid"),
            **fixed("aggregation", "sum"),
        },
        "DefaultSpeciesSet": {"compatibility_threshold": niches.threshold},
        "DefaultStagnation": {
            "species_fitness_func": "max",
            "max_stagnation": niches.stagnation,
            "species_elitism": niches.protected,
        },
        "DefaultReproduction": {
            "elitism": niches.elites,
            "survival_threshold": niches.survival,
            "min_species_size": 1,
        },
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "config")
        path.write_text(
            "".join(
                f"[{name}]\n" + "".join(f"{key} = {value}\n" for key, value in section.items())
                for name, section in sections.items()
            )
        )
        kinds = (neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet)
        return neat.Population(neat.Config(*kinds, neat.DefaultStagnation, str(path)))


def network(genes: Genes, inputs: int, outputs: int) -> neat.nn.FeedForwardNetwork:
    """The same network as neat-python's."""
    config = population(inputs, outputs, 2, 0).config
    genome = neat.DefaultGenome(0)
    links = list(
        zip(*(genes[n].tolist() for n in ("source", "target", "weight", "enabled")), strict=True)
    )

    def key(node: int) -> int:
        return -node if node <= inputs else node - inputs - 1

    for _, target, _, _ in links:
        genome.nodes[key(target)] = genome.create_node(config.genome_config, key(target))
        genome.nodes[key(target)].bias = 0.0
    for number, (source, target, weight, enabled) in enumerate(links):
        weight *= enabled * Neat().slope / 5  # Its sigmoid has a slope of 5.
        if source == 0:
            genome.nodes[key(target)].bias = weight
        else:
            link = neat.genes.DefaultConnectionGene((key(source), key(target)), number)
            link.weight, link.enabled = weight, enabled
            genome.connections[link.key] = link
    return neat.nn.FeedForwardNetwork.create(genome, config)
