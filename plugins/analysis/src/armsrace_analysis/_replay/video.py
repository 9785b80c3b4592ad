"""Drawing a game from above, frame by frame, and saving frames as a video."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from armsrace import Floats
from armsrace_analysis._scene import Scene, colour

RATE = 20  # frames a second
_SIZE, _FINER = 560, 2  # Pixels, and how much finer a frame is drawn, to smooth its edges.


def top_view(scene: Scene, times: Floats) -> Iterator[Image.Image]:
    (x, y, side), size, moving = scene.bounds(), _SIZE * _FINER, scene.moving

    def pixels(points: Floats) -> list[float]:
        return list(((points[:, :2] - (x, y)) * (size / side, -size / side) + size / 2).ravel())

    def draw_bodies(picture: Image.Image, bodies: Iterable[int], poses: Floats) -> None:
        for index in bodies:
            body, outline = scene.bodies[index], pixels(scene.outline(index, poses[index]))
            tint = colour(body.seat)
            if body.shape.filled:
                ImageDraw.Draw(picture).polygon(outline, fill=tint)
            else:
                ImageDraw.Draw(picture).line(outline + outline[:2], tint, 2 * _FINER)

    ground, before = Image.new("RGB", (size, size), "white"), scene.at(times[0])
    draw_bodies(ground, [i for i in range(len(scene.bodies)) if i not in moving], before)
    for earlier, time in itertools.pairwise([times[0], *times]):
        poses, passed = scene.at(time), (earlier < scene.times) & (scene.times < time)
        for index in moving:
            trail = pixels(np.vstack([before[index], scene.poses[index, passed], poses[index]]))
            ImageDraw.Draw(ground).line(trail, colour(scene.bodies[index].seat), _FINER + 1)
        picture, before = ground.copy(), poses
        draw_bodies(picture, moving, poses)
        yield picture.reduce(_FINER)


def captioned(picture: Image.Image, roles: Sequence[str], time: float) -> Image.Image:
    """With a strip that names the seats in their colours, and gives the time."""
    framed = Image.new(
        "RGB", (picture.width + picture.width % 2, picture.height // 2 * 2 + 32), "white"
    )
    framed.paste(picture)
    pen, font, x, y = ImageDraw.Draw(framed), ImageFont.load_default(16), 12.0, framed.height - 16
    for seat, role in enumerate(roles):
        pen.text((x, y), role, colour(seat), font, anchor="lm")
        x += pen.textlength(role, font) + 16
    pen.text((framed.width - 12, y), f"{time:.1f}", "black", font, anchor="rm")
    return framed


def save_video(frames: Iterator[Image.Image], path: Path) -> None:
    first = next(frames)
    if path.suffix == ".gif":
        # With one palette, what stands still does not flicker, and is stored once.
        palette = first.quantize(255, Image.Quantize.FASTOCTREE)
        rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in frames)
        start = first.quantize(palette=palette, dither=Image.Dither.NONE)
        start.save(path, save_all=True, append_images=rest, duration=1000 // RATE, loop=0)
        return
    import imageio_ffmpeg

    writer = imageio_ffmpeg.write_frames(
        str(path.resolve()), first.size, fps=RATE, macro_block_size=2, quality=7
    )
    writer.send(None)
    for frame in itertools.chain([first], frames):
        writer.send(frame.tobytes())
    writer.close()
