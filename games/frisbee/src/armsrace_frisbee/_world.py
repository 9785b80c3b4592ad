"""The world's settings."""

import itertools
import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Literal

import attrs

from armsrace import Outcomes, Policy, Role, Script, Seeds, SettingError, Trace, setting
from armsrace_frisbee._scripts import CUTS, Routine, still

Point = tuple[float, float]
Sensor = Literal["handler", "opponent", "offset", "heading"]
SENSORS = {
    "handler": ("handler bearing", "handler distance"),
    "opponent": ("opponent bearing", "opponent distance"),
    "offset": ("opponent ahead", "opponent left"),
    "heading": ("heading cosine", "heading sine"),
}
SKIN = 0.02
"""Box2D gives every polygon a skin of 1 cm, so two are in contact from this many metres apart."""


def _positive(default: float, meaning: str, maximum: float) -> float:
    return setting(default, meaning, minimum=0.01, maximum=maximum)


def _weight(default: float, meaning: str) -> float:
    return setting(default, f"The most that a step earns {meaning}", minimum=-1e6, maximum=1e6)


@attrs.frozen
class Frisbee:
    """A cutter tries to get open for a pass, and a defender to guard it (Henderson & Koch).

    Inputs: two for each of `sensors`, and then the wall sensor and the stall sensor where they
    are on. Outputs: speed and turn.
    Lengths are in metres. The light side is +x.
    """

    steps: int = setting(10, "The length of a trial", minimum=1, maximum=10_000)
    step_time: float = _positive(1.0, "Seconds of motion in a step", 10)
    field: float = setting(15.0, "The side of the square field", minimum=2, maximum=200)
    walls: bool = setting(False, "Whether walls enclose the field, and robots sense them")
    stall_sensor: bool = setting(False, "Whether a robot senses that it stalled in the last step")
    sensors: tuple[Sensor, ...] = setting(
        ("handler", "opponent"),
        "The handler's or the opponent's bearing and distance, the opponent's offset ahead and to "
        "the left, or the cosine and sine of its heading",
    )
    opponent_range: float = _positive(15.0, "The opponent's distance that fills a sensor", 200)
    forward_only: bool = setting(False, "Whether a network's speeds range from 0 up")

    length: float = setting(0.45, "Of a robot", minimum=0.1, maximum=2)
    width: float = setting(0.35, "Of a robot", minimum=0.1, maximum=2)
    top_speed: float = _positive(1.0, "Metres a second, either way", 10)
    top_turn: float = _positive(1.0, "Radians a second, either way", 10)
    handler: Point = setting((7.5, 0.5), "Where the robot with the disc stands")
    marker: Point = setting((6.8, 0.5), "Where the robot that guards it stands")
    cutter: Point = setting((7.5, 7.5), "Where the cutter starts, facing the handler")
    defender: Point = setting((8.5, 7.5), "Where the defender starts, facing between the two")

    cutter_spacing: float = _weight(30.0, "the cutter for being far from the defender")
    cutter_positioning: float = _weight(50.0, "the cutter for being better placed")
    cutter_region: float = _weight(6.0, "the cutter for being to the handler's right")
    cutter_advancement: float = _weight(6.0, "the cutter for being upfield")
    defender_spacing: float = _weight(80.0, "the defender for being near the cutter")
    defender_positioning: float = _weight(30.0, "the defender for being better placed")
    defender_region: float = _weight(6.0, "the defender for being to the handler's right")
    defender_advancement: float = _weight(6.0, "the defender for the cutter not being upfield")
    defender_light_side: float = _weight(7.0, "the defender for being to the cutter's right")
    mirrored: bool = setting(False, "Whether the defender earns `mirror` less the cutter's terms")
    mirror: float = _weight(60.0, "a mirrored defender")
    spacing_scale: float = _positive(5.0, "The distance from which spacing is full", 200)
    spacing_power: float = _positive(1.0, "Above 1, a wide gap counts for more than its length", 10)
    positioning_scale: float = _positive(
        4.0, "The span of leads over which positioning varies", 200
    )
    deep_line: float = setting(8.5, "Beyond this y, being farther from the handler is better")
    stall_rule: Literal["replace", "subtract"] = setting(
        "replace", "Whether the penalty replaces a stalled step's reward or is taken from it"
    )
    stall_penalty: float = setting(10.0, "For each stalled step", minimum=0, maximum=1e6)
    debt_ends: bool = setting(True, "Whether a trial ends once a robot's total is negative")
    open_distance: float = _positive(2.0, "How far from the defender an open cutter is", 200)

    revision = 1

    def __attrs_post_init__(self) -> None:
        places = {name: getattr(self, name) for name in ("handler", "marker", "cutter", "defender")}
        low, high = self.radius + SKIN, self.field - self.radius - SKIN
        for name, place in places.items():
            if not low <= min(place) <= max(place) <= high:
                raise SettingError(
                    name, f"must be on the field, from {low:.2f} to {high:.2f}, not {list(place)}"
                )
        for first, second in itertools.combinations(places, 2):
            if math.dist(places[first], places[second]) < (least := 2 * self.radius + SKIN):
                raise SettingError(second, f"must be at least {least:.2f} from the {first}")

    @property
    def radius(self) -> float:
        """From a robot's centre to its corners."""
        return math.hypot(self.length, self.width) / 2

    @property
    def seats(self) -> Sequence[Role]:
        inputs = 2 * len(self.sensors) + self.walls + self.stall_sensor
        return (Role("cutter", inputs, outputs=2), Role("defender", inputs, outputs=2))

    @property
    def scripts(self) -> Mapping[str, Script]:
        cuts = {name: Script("cutter", partial(Routine, name)) for name in CUTS}
        return cuts | {"still": Script("defender", lambda _: still)}

    def labels(self, role: Role) -> Sequence[str]:
        seen = [label for sensor in self.sensors for label in SENSORS[sensor]]
        return [*seen, *["wall"] * self.walls, *["stalled"] * self.stall_sensor, "speed", "turn"]

    def play(
        self, policies: Sequence[Policy], seeds: Seeds, trace: Sequence[Trace] | None, /
    ) -> Outcomes:
        from armsrace_frisbee._trials import play  # Box2D and numba are slow to import.

        return play(self, policies, len(seeds), trace)
