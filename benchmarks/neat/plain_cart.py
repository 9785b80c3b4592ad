"""The double pole in plain Python, written to be quick."""

from collections.abc import Callable, Sequence
from math import cos, radians, sin

LIMIT, H = radians(36), 0.01


def accelerations(a: float, b: float, da: float, db: float, force: float) -> tuple[float, ...]:
    sin_a, cos_a, sin_b, cos_b = sin(a), cos(a), sin(b), cos(b)
    fall_a, fall_b = 9.8 * sin_a - 4e-5 * da, 9.8 * sin_b - 4e-3 * db
    force += 0.05 * da * da * sin_a - 0.075 * cos_a * fall_a
    force += 0.0005 * db * db * sin_b - 0.0075 * cos_b * fall_b
    cart = force / (1.11 - 0.075 * cos_a * cos_a - 0.0075 * cos_b * cos_b)
    return cart, 1.5 * (fall_a - cart * cos_a), 15 * (fall_b - cart * cos_b)


def balance(activate: Callable[[Sequence[float]], Sequence[float]], steps: int) -> int:
    """The steps for which a network with an output in [0, 1] keeps the poles up."""
    x, a, b, dx, da, db = 0.0, radians(1), 0.0, 0.0, 0.0, 0.0
    half, sixth = H / 2, H / 6
    for step in range(steps):
        force = 20 * activate((x / 4.8, a / 0.52, b / 0.52, dx / 2, da / 2, db / 2))[0] - 10
        for _ in (0, 1):
            x1, a1, b1 = accelerations(a, b, da, db, force)
            da2, db2 = da + half * a1, db + half * b1
            x2, a2, b2 = accelerations(a + half * da, b + half * db, da2, db2, force)
            da3, db3 = da + half * a2, db + half * b2
            x3, a3, b3 = accelerations(a + half * da2, b + half * db2, da3, db3, force)
            x4, a4, b4 = accelerations(a + H * da3, b + H * db3, da + H * a3, db + H * b3, force)
            x += H * (dx + sixth * (x1 + x2 + x3))
            a += H * (da + sixth * (a1 + a2 + a3))
            b += H * (db + sixth * (b1 + b2 + b3))
            dx += sixth * (x1 + 2 * (x2 + x3) + x4)
            da += sixth * (a1 + 2 * (a2 + a3) + a4)
            db += sixth * (b1 + 2 * (b2 + b3) + b4)
        if abs(x) > 2.4 or abs(a) > LIMIT or abs(b) > LIMIT:
            return step
    return steps
