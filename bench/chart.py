"""The README's chart."""

from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from report import rounded

COLOURS = {"Foothill": "#1b7f5c", "PyTorch": "#c4763a", "ZipNN": "#5b7fb5", "zstd -1": "#9a9a9a"}
Groups = dict[str, dict[str, float]]


def draw_bars(axes: Any, title: str, groups: Groups, memcpy: float) -> None:
    position = 0.0
    centres = []
    for speeds in groups.values():
        centres.append(position + (len(speeds) - 1) / 2)
        for name, speed in speeds.items():
            label = name if len(centres) == 1 else None
            bars = axes.barh(position, speed, height=0.9, color=COLOURS[name], label=label)
            axes.bar_label(bars, labels=[rounded(speed)], padding=2, fontsize=8)
            position += 1
        position += 0.7
    axes.axvline(memcpy, color="black", linestyle=":", linewidth=1, label="memcpy")
    axes.set_yticks(centres, list(groups))
    axes.invert_yaxis()
    axes.margins(x=0.1)
    axes.set(title=title, xlabel="GB/s of input")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="upper center", bbox_to_anchor=(0.5, -0.13), ncols=4)


def draw(results: dict[str, Any], path: Path) -> None:
    rows = [row for row in results["activations"] if row["place"] == "memory"]
    activations = {
        f"{row['operator'].removeprefix('aclnn')} {row['dtype']}": {
            "Foothill": row["gb_per_s"]["foothill"],
            "PyTorch": row["gb_per_s"]["pytorch"],
        }
        for row in sorted(rows, key=lambda row: str(row["operator"]))
    }
    codec = {
        f"{way} {row['dtype']}": {
            "Foothill": row["gb_per_s"][key],
            "ZipNN": row["gb_per_s"][f"zipnn_{way}"],
            "zstd -1": row["gb_per_s"][f"zstd_{way}"],
        }
        for way, key in (("decode", "decode"), ("encode", "encode_statistic"))
        for row in results["codec"]
    }
    figure = Figure(figsize=(10, 5), layout="constrained")
    left, right = figure.subplots(1, 2)
    draw_bars(left, "Activation operators", activations, rows[0]["gb_per_s"]["memcpy"])
    draw_bars(right, "HANS: lossless compression", codec, results["codec"][0]["gb_per_s"]["memcpy"])
    figure.suptitle(
        f"One thread, on tensors of 128 MiB; longer is faster. {results['machine']['CPU']}",
        fontsize=10,
    )
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "foothill"}):
        figure.savefig(path, metadata={"Date": None})
