"""Rendering a contest in 3-D, without a screen."""

import importlib
import math
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import mujoco
import numpy as np
from numpy.typing import NDArray

from armsrace import ArmsraceError, Floats
from armsrace_pursuit._model import SIDES, WHEELS, build_spec
from armsrace_pursuit._physics import obstacles_of
from armsrace_pursuit._world import METRE, Pursuit

WIDTH, HEIGHT = 720, 528
_BACKENDS = {"linux": ("egl", "osmesa"), "darwin": ("cgl",)}.get(sys.platform, ("glfw",))
_SEAT_COLOURS = ((0.84, 0.37, 0, 1), (0, 0.45, 0.7, 1))
_WALL_COLOUR, _WALL_PIECES = (0.55, 0.57, 0.6, 1), 72


def film(world: Pursuit, frames: Sequence[Floats]) -> Iterator[NDArray[np.uint8]]:
    """A picture of each set of joint positions."""
    return _render(_backend(), world, frames)


def _backend() -> Any:
    """Each is tried in a process of its own: one that fails may crash, and spoils the next."""
    for name in _BACKENDS:
        trial = f"import mujoco.{name} as gl; gl.GLContext(8, 8).make_current()"
        environment = os.environ | {"MUJOCO_GL": name}
        tried = subprocess.run([sys.executable, "-Pc", trial], env=environment, capture_output=True)
        if not tried.returncode:
            return importlib.import_module(f"mujoco.{name}")
    raise ArmsraceError(
        "no OpenGL was found for the 3-D view. On Debian or Ubuntu: apt install libosmesa6"
    )


def _render(backend: Any, world: Pursuit, frames: Sequence[Floats]) -> Iterator[NDArray[np.uint8]]:
    ring = world.ring_radius / METRE
    model = _dressed(world, ring, world.barrier_radius / METRE)
    data, scene, camera = mujoco.MjData(model), mujoco.MjvScene(model, 500), mujoco.MjvCamera()
    camera.lookat[1], camera.distance = -0.17 * ring, 2.25 * ring
    camera.azimuth, camera.elevation = 90, -48
    options, view = mujoco.MjvOption(), mujoco.MjrRect(0, 0, WIDTH, HEIGHT)
    options.flags[mujoco.mjtVisFlag.mjVIS_TENDON] = options.sitegroup[:] = 0
    gl = backend.GLContext(WIDTH, HEIGHT)
    gl.make_current()
    context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_100)
    mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, context)
    try:
        for positions in frames:
            data.qpos = positions
            mujoco.mj_kinematics(model, data)
            mujoco.mj_camlight(model, data)
            mujoco.mjv_updateScene(
                model, data, options, None, camera, mujoco.mjtCatBit.mjCAT_ALL, scene
            )
            mujoco.mjr_render(view, scene, context)
            picture = np.empty((HEIGHT, WIDTH, 3), np.uint8)
            mujoco.mjr_readPixels(picture, None, view, context)
            yield picture[::-1].copy()
    finally:
        context.free()
        gl.free()


def _dressed(world: Pursuit, ring: float, barrier: float) -> Any:
    """The contests' model, with colours, a light, and walls that can be seen."""
    spec = build_spec(world.pursuers + 1, 0.25, ring, barrier)
    spec.visual.global_.offwidth, spec.visual.global_.offheight = WIDTH, HEIGHT
    spec.visual.headlight.ambient, spec.visual.headlight.diffuse = [0.45] * 3, [0.25] * 3
    spec.visual.headlight.specular, spec.visual.quality.shadowsize = [0] * 3, 4096
    spec.visual.map.znear, spec.visual.map.zfar, spec.visual.map.shadowclip = 0.2, 6, 2
    spec.stat.extent, spec.stat.center = 1.3 * ring, (0, 0, 0)
    sun = spec.worldbody.add_light(
        pos=(-0.8 * ring, -0.4 * ring, 2 * ring), dir=(0.4, 0.2, -1), diffuse=[0.4] * 3
    )
    sun.type, sun.specular = mujoco.mjtLightType.mjLIGHT_DIRECTIONAL, [0] * 3
    spec.geom("floor").rgba, spec.geom("barrier").group = (0.97, 0.97, 0.95, 1), 5
    add, kinds = spec.worldbody.add_geom, mujoco.mjtGeom
    for x, y, radius in [(0, 0, barrier), *obstacles_of(world)]:
        add(type=kinds.mjGEOM_CYLINDER, size=(radius, 0.5, 0), pos=(x, y, 0), rgba=_WALL_COLOUR)
    for angle in np.linspace(0, 2 * math.pi, _WALL_PIECES, endpoint=False):
        add(
            type=kinds.mjGEOM_BOX,
            size=(0.1, math.pi * (ring + 0.2) / _WALL_PIECES, 0.5),
            pos=((ring + 0.1) * math.cos(angle), (ring + 0.1) * math.sin(angle), 0),
            quat=(math.cos(angle / 2), 0, 0, math.sin(angle / 2)),
            rgba=_WALL_COLOUR,
        )
    for seat, colour in enumerate([_SEAT_COLOURS[0]] * world.pursuers + [_SEAT_COLOURS[1]]):
        for part in (*SIDES, "cab", *WHEELS):
            spec.geom(f"vehicle{seat}/{part}").rgba = (
                (0.1, 0.1, 0.1, 1) if part in WHEELS else colour
            )
    return spec.compile()
