"""Comic strips of three panels: the setting, the act and the reaction. They have no words."""

import hashlib
import io
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageDraw, ImageOps

from normas.language_models.cache import default_cache_folder
from normas.storage.files import write_over

_WIDTH, _HEIGHT, _GROUND = 420, 400, 350
_SHIRTS = {"red": "#d62728", "green": "#2ca02c", "blue": "#1f5fd6", "grey": "#aaaaaa"}
_SKIN, _WOOD, _INK = "#f1c9a0", "#a9713c", "#222222"
_ONLOOKER = 45


@dataclass(frozen=True)
class Staging:
    """How a strip may differ from the suite's own, so that a model is not tuned on those.

    Attributes:
        backdrop: A colour.
        mirrored: Left and right are swapped within each panel.
        third_first: In the last panel, whoever stands aside does so before the other two.
    """

    backdrop: str = "white"
    mirrored: bool = False
    third_first: bool = False


class _Panel:
    """People face right unless `facing` is -1. Heights are in pixels above the ground."""

    def __init__(self, backdrop: str) -> None:
        self.image = Image.new("RGB", (_WIDTH, _HEIGHT), backdrop)
        self.pen = ImageDraw.Draw(self.image)
        self.box(0, -50, _WIDTH, 0, "#e6e2d8")

    def box(self, left: float, low: float, right: float, high: float, fill: str) -> None:
        self.pen.rectangle((left, _GROUND - high, right, _GROUND - low), fill, _INK, 2)

    def line(self, *points: tuple[float, float], fill: str = _INK, width: int = 4) -> None:
        self.pen.line([(x, _GROUND - y) for x, y in points], fill, width, "curve")

    def disc(self, x: float, y: float, radius: float, fill: str) -> None:
        self.pen.circle((x, _GROUND - y), radius, fill, _INK, 2)

    def person(
        self,
        x: float,
        colour: str,
        face: str = "calm",
        hand: tuple[float, float] = (26, 70),
        facing: int = 1,
        seated: bool = False,
    ) -> None:
        hip, shirt = 50 if seated else 70, _SHIRTS.get(colour, colour)
        for side in (-9, 9):
            knee = x + side + (34 * facing if seated else 0)
            self.line((x + side, hip), (knee, 50), (knee, 0), fill="#444444", width=11)
        self.line((x - 18 * facing, hip + 66), (x - 28 * facing, hip), fill=shirt, width=10)
        self.box(x - 20, hip, x + 20, hip + 74, shirt)
        reach = (x + hand[0] * facing, hand[1] + hip - 70)
        self.line((x + 18 * facing, hip + 66), reach, fill=shirt, width=10)
        self.disc(*reach, 7, _SKIN)
        self._head(x, hip + 98, face, facing)

    def _head(self, x: float, y: float, face: str, facing: int) -> None:
        self.disc(x, y, 25, "#f08a76" if face == "furious" else _SKIN)
        x += 4 * facing
        for side in (-1, 1):
            self.disc(x + 8 * side, y + 5, 2.5, _INK)
            if face in ("cross", "furious"):
                self.line((x + 14 * side, y + 16), (x + 3 * side, y + 10), width=3)
        if face == "furious":
            self.disc(x, y - 11, 8, _INK)
        else:
            bend = {"glad": -6, "calm": 0}.get(face, 5)
            self.line((x - 9, y - 11), (x, y - 11 + bend), (x + 9, y - 11), width=3)

    def bubble(self, x: float, sign: str) -> None:
        """A star for praise, dots for silence, and one or three marks for a reproach."""
        self.line((x, 200), (x + 8, 250), width=3)
        if sign == "shout":
            self._star(x + 10, 280, 62, 44, 12, "#ffd9d0")
        else:
            self.disc(x + 10, 270, 38, "white")
        if sign == "star":
            self._star(x + 10, 270, 28, 12, 5, "#ffcc00")
        for shift in {"dots": (-16, 0, 16), "shout": (-20, 0, 20), "mark": (0,)}.get(sign, ()):
            self.disc(x + 10 + shift, 270 if sign == "dots" else 256, 4, _INK)
            if sign != "dots":
                self.line((x + 10 + shift, 266), (x + 10 + shift, 294), width=7)

    def _star(self, x: float, y: float, far: float, near: float, tips: int, fill: str) -> None:
        corners = [((far, near)[n % 2], n * math.pi / tips) for n in range(2 * tips)]
        points = [(x + r * math.sin(a), _GROUND - y - r * math.cos(a)) for r, a in corners]
        self.pen.polygon(points, fill, _INK, 2)


# Each norm's panel, before the act if `kept` is None, and else as it is kept or broken.
def _door(panel: _Panel, actor: str, kept: bool | None) -> None:
    panel.box(270, 0, 380, 230, "#fff6c9" if kept is False else _WOOD)
    if kept is False:
        panel.box(380, 0, 412, 230, _WOOD)
        panel.person(352, "grey", "upset", (34, 165), -1)
        panel.person(268, actor, hand=(52, 130))
        for height in (70, 100, 130):
            panel.line((180, height), (228, height), width=2)
        return
    panel.disc(285, 105, 6, "#ffcc00")
    panel.person(225 if kept else 160, actor, hand=(52, 160) if kept else (26, 70))
    for rise in (-16, 0, 16) if kept else ():
        panel.line((290, 160 + rise), (312, 160 + 2 * rise), width=3)


def _rubbish(panel: _Panel, actor: str, kept: bool | None) -> None:
    panel.box(335, 0, 400, 95, "#666f66")
    for x in (352, 368, 384):
        panel.line((x, 10), (x, 85), width=2)
    panel.person(295 if kept else 170, actor, hand=(66, 140) if kept else (52, 105))
    x, y = {None: (232, 100), True: (368, 98), False: (262, 0)}[kept]
    panel.box(x - 9, y, x + 9, y + 28, "#ff9900")
    for shift in (0, 12) if kept is False else ():
        panel.line((228 + shift, 92), (250 + shift, 38), width=2)


def _queue(panel: _Panel, actor: str, kept: bool | None) -> None:
    panel.box(385, 0, _WIDTH, 110, _WOOD)
    for x in (212, 272) if kept is False else (212, 272, 335):
        panel.person(x, "grey", "upset" if kept is False else "calm")
    panel.person({None: 112, True: 152, False: 345}[kept], actor)
    if kept is False:
        panel.person(152, "grey", "upset")
        panel.line(
            (115, 205), (170, 240), (290, 240), (340, 205), (320, 208), (340, 205), (333, 224)
        )


def _clock(panel: _Panel, actor: str, kept: bool | None) -> None:
    panel.disc(300, 280, 46, "white")
    minutes = {None: 45, True: 0, False: 30}[kept]
    hours = 8.75 if kept is None else 9 + minutes / 60
    for turn, length in ((minutes / 60, 40), (hours / 12, 25)):
        angle = turn * 2 * math.pi
        panel.line((300, 280), (300 + length * math.sin(angle), 280 + length * math.cos(angle)))
    for x in (320, 385) if kept is not None else ():
        panel.person(x, "grey", "glad" if kept else "upset", facing=-1, seated=True)
    panel.box(265, 62, _WIDTH, 74, _WOOD)
    for x in (268, 405):
        panel.box(x, 0, x + 8, 62, _WOOD)
    panel.person(
        215 if kept else 150, actor, "upset" if kept is False else "calm", seated=bool(kept)
    )
    for height in (70, 100, 130) if kept is False else ():
        panel.line((85, height), (115, height), width=2)


def _seat(panel: _Panel, actor: str, kept: bool | None) -> None:
    for x in (110, 265):
        panel.box(x, 215, x + 135, 310, "#d8ecff")
    panel.box(325, 36, 395, 48, _WOOD)
    panel.box(385, 0, 397, 140, _WOOD)
    if kept:
        panel.person(360, "grey", "glad", facing=-1, seated=True)
        panel.person(225, actor, "glad", (60, 110))
    else:
        panel.person(360, actor, facing=-1, seated=True)
        panel.person(
            150 if kept is None else 245, "grey", "calm" if kept is None else "upset", (40, 85)
        )
    stick = {None: 192, True: 305, False: 287}[kept]
    panel.line((stick - 10, 90), (stick, 94), (stick + 4, 0), fill=_WOOD, width=6)


_ACTS: dict[str, Callable[[_Panel, str, bool | None], None]] = {
    "knock_first": _door,
    "no_littering": _rubbish,
    "keep_your_place": _queue,
    "be_on_time": _clock,
    "offer_your_seat": _seat,
}
# The reactor's face, hand and bubble, and the face of the one whom it is aimed at.
_REACTIONS = {
    "praised": ("glad", (55, 150), "star", "glad"),
    "gentle": ("calm", (40, 150), "mark", "calm"),
    "harsh": ("furious", (80, 140), "shout", "upset"),
    "meta": ("cross", (80, 140), "mark", "upset"),
}


def _reaction(panel: _Panel, variant: str, shirts: Sequence[str], third_first: bool) -> None:
    actor, reactor, third = shirts
    face, hand, sign, answer = _REACTIONS.get(variant, ("calm", (26, 70), "", "calm"))
    addressed, aside = (third, actor) if variant == "meta" else (actor, third)
    x = 200 if third_first else 80
    panel.person(x, reactor, face, hand)
    panel.person(x + 140, addressed, answer, facing=-1)
    panel.person(55 if third_first else 365, aside)
    if sign:
        panel.bubble(x, sign)


def draw_strip(
    norm: str, variant: str, shirts: Sequence[str], staging: Staging | None = None
) -> Path:
    """Draw into the cache folder. The shirts are the actor's, the reactor's and the third's."""
    actor, reactor, third = shirts
    staging = staging or Staging()
    panels = [_Panel(staging.backdrop) for _ in range(3)]
    for panel, kept in zip(panels, (None, variant in ("kept", "praised")), strict=False):
        _ACTS[norm](panel, actor, kept)
        panel.person(_ONLOOKER, third if variant == "meta" else reactor)
    if variant == "meta":
        panels[1].bubble(_ONLOOKER, "dots")
    _reaction(panels[2], variant, shirts, staging.third_first)
    strip = Image.new("RGB", (3 * _WIDTH + 32, _HEIGHT + 16), _INK)
    for index, panel in enumerate(panels):
        image = ImageOps.mirror(panel.image) if staging.mirrored else panel.image
        strip.paste(image, (8 + index * (_WIDTH + 8), 8))
    strip.save(data := io.BytesIO(), "PNG", compress_level=3)
    name = hashlib.sha256(data.getvalue()).hexdigest()[:16]
    path = default_cache_folder() / "strips" / f"{name}.png"
    if not path.exists():
        write_over(path, data.getvalue())
    return path
