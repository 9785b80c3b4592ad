"""A contest as a researcher would write it unaided: a Python loop and NumPy networks."""

import math
from typing import Any

import mujoco
import numpy as np

from armsrace import Floats, Genes

RING, BARRIER = 7.0, 1.0
TOP_SPEEDS, LOCK = (math.radians(240), math.radians(200)), math.radians(40)
TRIANGLE = 1.3 * np.array([(0.75, 0), (-0.75, 0.4), (-0.75, -0.4)])


class Network:
    def __init__(self, genes: Genes) -> None:
        self.genes = genes
        self.activations = np.zeros(len(genes["weights"]))

    def __call__(self, sensors: list[float]) -> Floats:
        genes, a = self.genes, self.activations
        a[:8] = sensors
        x = a @ genes["weights"] + genes["input_bias"]
        exp = np.exp(np.minimum(x, 700))
        f = genes["function"].choose([x, np.sin(x), np.arctan(x) * 2 / np.pi, exp, exp / (1 + exp)])
        tau = genes["time_constant"]
        new = tau * a[8:] + (1 - tau) * (f + genes["output_bias"])
        a[8:] = np.where(genes["stepping"], new > 0, new.clip(-20, 20))
        return a[8:10].clip(-1, 1)


def wall_distance(x: float, y: float, angle: float) -> float:
    along = -(x * math.cos(angle) + y * math.sin(angle))
    miss = x * x + y * y - along * along
    if along > 0 and miss < BARRIER**2:
        return along - math.sqrt(BARRIER**2 - miss)
    return along + math.sqrt(max(RING**2 - miss, 0))


def triangles_meet(poses: list[tuple[float, float, float]]) -> bool:
    first, second = (
        TRIANGLE @ [[math.cos(a), math.sin(a)], [-math.sin(a), math.cos(a)]] + (x, y)
        for x, y, a in poses
    )
    edges = np.vstack([each - np.roll(each, 1, axis=0) for each in (first, second)])
    axes = (edges[:, ::-1] * (1, -1)).T
    p, q = first @ axes, second @ axes
    return not ((p.max(axis=0) < q.min(axis=0)) | (q.max(axis=0) < p.min(axis=0))).any()


def contest(model: Any, data: Any, pursuer: Genes, evader: Genes) -> float:
    """The pursuer's score."""
    mujoco.mj_resetData(model, data)
    data.qpos[0], data.qpos[11] = -4, 4
    networks, steps = (Network(pursuer), Network(evader)), round(0.25 / model.opt.timestep)
    distances = []
    for tick in range(361):
        qpos, poses = data.qpos.reshape(2, 11).tolist(), []
        for x, y, _, w, i, j, k, *_ in qpos:
            poses.append((x, y, math.atan2(2 * (i * j + w * k), 1 - 2 * (j * j + k * k))))
        distances.append(math.dist(poses[0][:2], poses[1][:2]))
        if distances[-1] < 2.3 and triangles_meet(poses):
            return (90 - tick / 4) / 30
        if tick == 360:
            break
        for seat, network in enumerate(networks):
            (x, y, heading), (other_x, other_y, _) = poses[seat], poses[1 - seat]
            bearing = math.remainder(math.atan2(other_y - y, other_x - x) - heading, math.tau)
            walls = [wall_distance(x, y, heading + math.radians(a)) for a in (30, 0, -30, 180)]
            own = [data.qvel[10 * seat + 6] / TOP_SPEEDS[seat], qpos[seat][9] / LOCK]
            lengths = [each / RING - 1 for each in (distances[-1], *walls)]
            speed, steer = network([*own, bearing / math.pi, *lengths])
            data.ctrl[4 * seat : 4 * seat + 4] = (*[speed * TOP_SPEEDS[seat]] * 3, steer * LOCK)
        mujoco.mj_step(model, data, steps)
    return 2 - (min(distances) + max(distances)) / 4
