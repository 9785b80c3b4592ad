"""Making a picture or a video of one game."""

import logging
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

import armsrace
from armsrace import ArmsraceError, InputError, Player, Registry, Run, Trace, World, drafted
from armsrace_analysis._files import destination, write
from armsrace_analysis._lab import game_seed
from armsrace_analysis._replay.casting import cast
from armsrace_analysis._scene import Scene

if TYPE_CHECKING:
    from PIL.Image import Image

PICTURES, VIDEOS = (".png", ".svg", ".pdf"), (".gif", ".mp4")
MAX_SECONDS = 600
_LOG = logging.getLogger("armsrace")


def replay(
    run: Run | str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    generation: int = -1,
    game: int | None = None,
    players: Mapping[str, Player | str | int] | None = None,
    seed: int | None = None,
    view: Literal["auto", "top"] = "auto",
    seconds: float | None = None,
    workers: int | None = None,
    registry: Registry | None = None,
) -> Path:
    """Draw the paths of a game, or film it: the champions of `generation`, or its stored `game`.

    `players` puts others in, by role. A video uses the world's own view if it has one.
    """
    stored = run if isinstance(run, Run) else armsrace.open_folder(run, registry=registry)
    if not isinstance(stored, Run):
        raise InputError(f"{run} is a study. Name one of its runs: they are in TREATMENT/seed-N.")
    if game is not None and (players or seed is not None):
        raise InputError("a stored game has its own players and seed, so give neither with it")
    if view not in ("auto", "top"):
        raise InputError(f"view: must be auto or top, not {view!r}")
    if seconds is not None and not 0 < seconds <= MAX_SECONDS:
        raise InputError(f"seconds: must be above 0 and at most {MAX_SECONDS}, not {seconds}")
    path, world = destination(out, PICTURES + VIDEOS), stored.experiment.world
    video = path.suffix.lower() in VIDEOS
    trace = Trace(filming=view == "auto" and hasattr(world, "film"))
    if game is None:
        stored.require_same_rules()
        match = cast(stored, players or {}, generation, workers)
        armsrace.play(
            world, [match], seeds=[game_seed(0) if seed is None else seed], traces=[trace]
        )
    else:
        stored.replay(generation, game, trace)
    if video:
        from armsrace_analysis._replay.video import save_video

        with drafted(path) as draft:
            save_video(_frames(world, trace, seconds), draft)
    elif trace.filming and not trace.bodies and path.suffix.lower() == ".png":
        *_, last = _frames(world, trace, 0.1)
        with drafted(path) as draft:
            last.save(draft)
    else:
        from armsrace_analysis._figures.paths import path_charts

        [chart] = path_charts([role.name for role in world.seats], {"": [_scene(trace)]}, "")
        write(path, chart.render(path.suffix.lower()[1:]))
    return path


def _scene(trace: Trace) -> Scene:
    if not (scene := Scene.of(trace)):
        raise InputError("this world records no shapes to draw")
    return scene


def _frames(world: World, trace: Trace, seconds: float | None) -> Iterator["Image"]:
    from PIL import Image

    from armsrace_analysis._replay.video import RATE, captioned, top_view

    start, end = (trace.times or _scene(trace).times)[0], trace.times[-1]
    seconds = seconds or min(max((end - start) / 4, 3), 15)
    times = np.linspace(start, end, max(round(seconds * RATE), 2))
    pictures = None
    if trace.filming:
        nearest = np.interp(times, trace.times, range(len(trace.times))).round().astype(int)
        try:
            pictures = map(Image.fromarray, world.film(trace, nearest.tolist()))  # type: ignore[attr-defined]
        except ArmsraceError as error:
            _LOG.warning("Drawing the top view, because %s", error)
    roles = [role.name for role in world.seats]
    for picture, time in zip(pictures or top_view(_scene(trace), times), times, strict=True):
        yield (last := captioned(picture, roles, time))
    yield from [last] * RATE  # A second to see how it ended.
