#!/usr/bin/python3
"""Draws, synthesises and models everything in raw/. Needs Pillow, NumPy and SoX."""

import math
import subprocess
import wave
from pathlib import Path
from typing import Callable, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

RAW = Path(__file__).parent / "raw"
RATE = 44100
Samples = NDArray[np.float64]
Pen: TypeAlias = ImageDraw.ImageDraw


def place(name: str) -> Path:
    path = RAW / name
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def draw(name: str, size: int, paint: Callable[[Pen], None]) -> None:
    """Paints on a canvas of 1024 and shrinks it, for smooth edges."""
    canvas = Image.new("RGBA", (1024, 1024))
    paint(ImageDraw.Draw(canvas))
    canvas.resize((size, size), Image.Resampling.LANCZOS).save(place(name), optimize=True)


def cup(pen: Pen) -> None:
    pen.ellipse((690, 400, 1000, 720), outline="#e9e1d3", width=72)
    pen.rounded_rectangle((130, 280, 800, 930), 210, fill="#e9e1d3")
    pen.rounded_rectangle((130, 280, 740, 900), 200, fill="#fffaf0")
    pen.rectangle((130, 280, 800, 480), fill="#fffaf0")
    pen.ellipse((130, 150, 800, 410), fill="#e9e1d3")
    pen.ellipse((175, 185, 755, 375), fill="#5a3420")
    pen.ellipse((330, 235, 600, 325), fill="#c8935a")
    for x in (310, 560):
        pen.ellipse((x, 520, x + 70, 630), fill="#3a2418")
        pen.ellipse((x * 1.3 - 190, 640, x * 1.3 - 90, 700), fill="#f7b9a5")
    pen.arc((390, 600, 550, 760), 20, 160, fill="#3a2418", width=28)


def bean(pen: Pen) -> None:
    pen.ellipse((170, 60, 854, 964), fill="#7a4524")
    pen.ellipse((200, 80, 790, 900), fill="#b9743c")
    pen.ellipse((280, 200, 400, 420), fill="#dba366")
    crease = [(512 + 60 * math.sin(y / 130), float(y)) for y in range(100, 930, 6)]
    for x, y in crease:
        pen.ellipse((x - 30, y - 30, x + 30, y + 30), fill="#4a2813")


def sugar(pen: Pen) -> None:
    pen.rounded_rectangle((110, 110, 914, 914), 130, fill="#d783ad")
    pen.rounded_rectangle((110, 110, 860, 840), 130, fill="#ffc7e2")
    for x, slant in ((300, 45), (590, -45)):
        pen.ellipse((x, 420, x + 110, 550), fill="#5b1f43")
        pen.line((x - 40, 350 - slant, x + 150, 350 + slant), fill="#5b1f43", width=48)
    pen.arc((380, 640, 620, 820), 200, 340, fill="#5b1f43", width=42)


def floor(pen: Pen) -> None:
    pen.rectangle((0, 0, 1024, 1024), fill="#1b2f36")
    for x in (0, 512):
        for y in (0, 512):
            shade = "#24414a" if x == y else "#213b44"
            pen.rounded_rectangle((x + 8, y + 8, x + 504, y + 504), 36, fill=shade)


def glaze(pen: Pen) -> None:
    for y in range(1024):
        pen.line((0, y, 1024, y), fill=(236 - y // 16, 132 - y // 20, 64 - y // 40))
    pen.rectangle((0, 0, 1024, 530), fill="#fffaf0")
    for x in range(0, 1024, 128):
        pen.ellipse((x + 34, 640, x + 94, 720), fill="#fffaf0")


def tone(midi: float, seconds: float, decay: float, brightness: float = 0.3) -> Samples:
    time = np.arange(int(seconds * RATE)) / RATE
    phase = 2 * np.pi * 440 * 2 ** ((midi - 69) / 12) * time
    envelope = np.exp(-decay * time) * np.minimum(1, np.minimum(time, seconds - time) * 200)
    samples: Samples = envelope * np.sin(phase + brightness * 4 * envelope * np.sin(2 * phase))
    return samples


def save_sound(name: str, samples: Samples, peak: float) -> None:
    target = place(name)
    with wave.open(str(target.with_suffix(".wav")), "wb") as out:
        out.setparams((1, 2, RATE, 0, "NONE", ""))
        out.writeframes((samples / np.abs(samples).max() * peak * 32767).astype("<i2").tobytes())
    if target.suffix != ".wav":
        subprocess.run(["sox", "-R", target.with_suffix(".wav"), "-C", "0", target], check=True)
        target.with_suffix(".wav").unlink()


def tune(step: float, repeats: int, brightness: float) -> Samples:
    """Arpeggios over four chords. Tails wrap around, so that it loops without a seam."""
    chords = [(57, 60, 64, 67), (53, 57, 60, 64), (48, 55, 60, 64), (55, 59, 62, 67)] * repeats
    track = np.zeros(int(len(chords) * 8 * step * RATE))
    for bar, chord in enumerate(chords):
        for beat, degree in enumerate((0, 1, 2, 3, 2, 3, 1, 2)):
            note = tone(chord[degree] + 12, 1.5, 1.2 / step, brightness) * 0.5
            if beat % 4 == 0:
                note += tone(chord[0] - 12, 1.5, 2.5, brightness)
            start = int((bar * 8 + beat) * step * RATE)
            track[(start + np.arange(len(note))) % len(track)] += note
    return track


def model_mug() -> None:
    """A lathed body and a bent tube for the handle, as quads with no normals."""
    wall = [(0.0, 0.12), (0.6, 0.12), (0.78, 0.3), (0.84, 1.7), (0.88, 1.78), (0.94, 1.72),
            (0.92, 1.1), (0.88, 0.5), (0.82, 0.14), (0.66, 0.0), (0.0, 0.0)]

    def body(row: int, angle: float) -> tuple[float, float, float]:
        radius, height = wall[row]
        return radius * math.cos(angle), height, radius * math.sin(angle)

    def handle(row: int, angle: float) -> tuple[float, float, float]:
        bend, reach = math.pi * (0.5 - row / 12), 0.5 + 0.09 * math.cos(angle)
        return 0.87 + reach * math.cos(bend), 0.95 + reach * math.sin(bend), 0.12 * math.sin(angle)

    lines = ["mtllib mug.mtl", "usemtl glaze", "s 1"]
    first = 1
    for point, rows, sides, span in ((body, len(wall), 32, 1.0), (handle, 13, 12, 0.4)):
        for row in range(rows):
            for side in range(sides + 1):
                lines.append("v %.4f %.4f %.4f" % point(row, 2 * math.pi * side / sides))
                lines.append(f"vt {side / sides:.4f} {0.99 - 0.98 * span * row / (rows - 1):.4f}")
        for row in range(rows - 1):
            for side in range(sides):
                corner = first + row * (sides + 1) + side
                quad = (corner, corner + 1, corner + sides + 2, corner + sides + 1)
                lines.append("f " + " ".join(f"{index}/{index}" for index in quad))
        first += rows * (sides + 1)
    place("models/mug.obj").write_text("\n".join(lines) + "\n")
    place("models/mug.mtl").write_text("newmtl glaze\nKd 1 1 1\nmap_Kd glaze.png\n")


if __name__ == "__main__":
    draw("sprites/cup.png", 128, cup)
    draw("sprites/bean.png", 64, bean)
    draw("sprites/sugar.png", 128, sugar)
    draw("sprites/floor.png", 128, floor)
    draw("models/glaze.png", 256, glaze)
    model_mug()
    save_sound("sounds/pickup.wav", np.concatenate([tone(83, 0.07, 8), tone(88, 0.25, 14)]), 0.5)
    save_sound("sounds/bump.wav", np.concatenate([tone(45, 0.08, 6, 1), tone(38, 0.3, 12, 1)]), 0.7)
    save_sound("music/calm.ogg", tune(0.34, 1, 0.1), 0.35)
    save_sound("music/rush.ogg", tune(0.16, 2, 0.5), 0.4)
