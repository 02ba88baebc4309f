"""Draws the manual's timeline from real traces of the Sigmoid example."""

import json
import re
import subprocess
import tempfile
from pathlib import Path

TILE, TILES, BLOCKS = 4096, 6, 8
PIPES = {"MTE2": "copies in", "V": "computes", "MTE3": "copies out"}
TILE_COLOURS = ("#1b7f5c", "#5b7fb5", "#c4763a")
LEFT, WIDTH, ROW = 140, 740, 26

# For each pipe, the start and the end of each instruction, in microseconds.
Pipes = dict[str, list[tuple[float, float]]]


def trace(foothill: Path, buffers: int) -> Pipes:
    with tempfile.TemporaryDirectory() as name:

        def run(*words: str) -> None:
            subprocess.run([foothill, *words], cwd=name, check=True, capture_output=True)

        def edit(file: str, pattern: str, replacement: str) -> None:
            path = Path(name, "examples/kernels", file)
            path.write_text(re.sub(pattern, replacement, path.read_text("utf-8")), "utf-8")

        run("examples")
        edit("harness.h", r"kTileLength = .*;", f"kTileLength = {TILE};")
        edit("harness.h", r"kTotalLength = .*;", f"kTotalLength = {BLOCKS * TILES * TILE};")
        edit("sigmoid.asc", r"puts_, 2,", f"puts_, {buffers},")
        run("cc", "examples/kernels/sigmoid.asc", "-o", "sigmoid")
        run("profile", "--trace", "trace.json", "--", "./sigmoid")
        events = json.loads(Path(name, "trace.json").read_text("utf-8"))["traceEvents"]

    def first_track(pipe: str) -> int:
        named = (each for each in events if each["name"] == "thread_name")
        return int(next(each["tid"] for each in named if each["args"]["name"] == f"{pipe}, track"))

    slices = [each for each in events if each["ph"] == "X"]
    tracks = {pipe: first_track(pipe) for pipe in PIPES}
    start = min(each["ts"] for each in slices if each["tid"] == tracks["MTE2"])
    return {
        pipe: [
            (each["ts"] - start, each["ts"] + each["dur"] - start)
            for each in slices
            if each["tid"] == track
        ]
        for pipe, track in tracks.items()
    }


def panel(title: str, pipes: Pipes, top: int, pixels_per_us: float) -> list[str]:
    shapes = [f'<text x="15" y="{top}" font-weight="bold">{title}</text>']
    for row, (pipe, slices) in enumerate(pipes.items()):
        y = top + 10 + ROW * row
        shapes.append(f'<text x="15" y="{y + 16}">{pipe} {PIPES[pipe]}</text>')
        shapes.append(f'<rect x="{LEFT}" y="{y}" width="{WIDTH}" height="22" fill="#f0f2f4"/>')
        for index, (begin, end) in enumerate(slices):
            colour = TILE_COLOURS[index * TILES // len(slices) % len(TILE_COLOURS)]
            shapes.append(
                f'<rect x="{LEFT + begin * pixels_per_us:.1f}" y="{y}" height="22" '
                f'width="{(end - begin) * pixels_per_us:.1f}" fill="{colour}" stroke="#fff"/>'
            )
    return shapes


def draw(foothill: Path) -> str:
    runs = {"One buffer in each queue": trace(foothill, 1), "Two buffers": trace(foothill, 2)}
    ends = {title: pipes["MTE3"][-1][1] for title, pipes in runs.items()}
    scale = WIDTH / max(ends.values())
    shapes = []
    for place, (title, pipes) in enumerate(runs.items()):
        shapes += panel(
            f"{title}: an estimated {ends[title]:.1f} µs", pipes, 25 + 120 * place, scale
        )
    return "\n".join(
        [
            '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 900 270" width="900" '
            'font-family="sans-serif" font-size="14" fill="#1f2328">',
            '<rect width="900" height="270" fill="#fff"/>',
            *shapes,
            f'<text x="{LEFT}" y="255" font-size="12">Time runs to the right. Each box is an '
            f"instruction, and each of the core's {TILES} tiles keeps its colour.</text>",
            "</svg>\n",
        ]
    )
