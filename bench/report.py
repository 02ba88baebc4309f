"""The results as Markdown tables."""

from collections.abc import Iterable, Iterator
from statistics import geometric_mean
from typing import Any

Row = dict[str, Any]


def table(header: str, lines: Iterable[Iterable[object]]) -> str:
    names = header.split(" | ")
    rows = [names, ["---"] * len(names), *lines]
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in rows)


def codec_speeds(row: Row) -> Iterator[list[str]]:
    speed = row["gb_per_s"]
    data = f"{row['model'].split('/')[1]}, {row['dtype']}" if "model" in row else row["dtype"]
    for work, key, peer in (
        ("decode", "decode", "decode"),
        ("encode, given a pdf", "encode_given_pdf", "encode"),
        ("encode with `statistic`", "encode_statistic", "encode"),
    ):
        ours, two = speed[key], speed.get(f"{key}_2_threads")
        yield [
            data,
            work,
            f"{ours:.1f}",
            f"{ours / speed['memcpy']:.2f}",
            f"{ours / speed[f'zipnn_{peer}']:.1f}x",
            f"{ours / speed[f'zipnn_{peer}_fresh_pages']:.1f}x",
            f"{ours / speed[f'zstd_{peer}']:.1f}x",
            f"{two / ours:.2f}x" if two else "",
        ]


def codec(rows: list[Row]) -> str:
    sizes = (
        [
            ", ".join(filter(None, (row.get("model"), row["dtype"]))),
            f"{row['bytes'] / 1e6:.1f}",
            *(f"{row['size_percent'][k]:.2f}%" for k in ("foothill", "floor", "zipnn", "zstd")),
        ]
        for row in rows
    )
    speeds = (line for row in rows for line in codec_speeds(row))
    return (
        table("Data | MB | Foothill | Floor | ZipNN | zstd -1", sizes)
        + "\n\n"
        + table(
            "Data | Work | GB/s | Of memcpy | Over ZipNN, warm | Over ZipNN, fresh | "
            "Over zstd -1 | Two threads",
            speeds,
        )
    )


def small_tensors(rows: list[Row]) -> str:
    lines: dict[str, list[str]] = {}
    for row in rows:
        excess = row["size_percent"]["foothill"] - row["size_percent"]["floor"]
        lines.setdefault(row["dtype"], [row["dtype"]]).append(f"{excess:.2f}")
    counts = dict.fromkeys(f"{row['elements']:,} elements" for row in rows)
    return table(" | ".join(["Points above the floor", *counts]), lines.values())


def activations(rows: list[Row]) -> str:
    by_case = {(row["operator"], row["dtype"], row["place"]): row for row in rows}
    lines = []
    for op, dtype in sorted({key[:2] for key in by_case}):
        memory, cache = (by_case[op, dtype, place]["gb_per_s"] for place in ("memory", "cache"))
        call = by_case[op, dtype, "call"]["microseconds"]
        ours = memory["foothill"]
        lines.append(
            [
                f"{op.removeprefix('aclnn')}, {dtype}",
                f"{ours:.1f}",
                f"{ours / memory['memcpy']:.2f}",
                f"{ours / memory['pytorch']:.1f}x",
                f"{memory['foothill_2_threads'] / ours:.2f}x",
                f"{cache['foothill']:.1f}",
                f"{cache['foothill'] / cache['pytorch']:.1f}x",
                f"{call['foothill']:.2f} / {call['pytorch']:.2f}",
            ]
        )
    return table(
        "Operator | 128 MiB: GB/s | Of memcpy | Over PyTorch | Two threads | "
        "512x512: GB/s | Over PyTorch | 16 elements: µs, ours / PyTorch",
        lines,
    )


def scaling(rows: list[Row]) -> str:
    counts = (f"10^{len(count) - 1}" for count in rows[0]["ns_per_element"])
    lines = ([row["work"], *(f"{t:.2f}" for t in row["ns_per_element"].values())] for row in rows)
    return table(" | ".join(["Nanoseconds per element", *counts]), lines)


def archives(rows: list[Row]) -> str:
    sizes = (
        [
            row["data"],
            f"{row['bytes'] / 1e6:.1f}",
            *(f"{percent:.2f}%" for percent in row["size_percent"].values()),
        ]
        for row in rows
    )
    speeds = []
    for row in rows:
        speed, line = row["gb_per_s"], [row["data"]]
        for way in ("compress", "decompress"):
            peers = (f"zipnn_{way}", f"zipnn_{way}_fresh_pages", f"zstd_{way}")
            line += [f"{speed[way]:.1f}", *(f"{speed[way] / speed[peer]:.1f}x" for peer in peers)]
        speeds.append(line)
    ratios = "Over ZipNN, warm | Fresh | Over zstd -1"
    return (
        table("Data | MB | Foothill | ZipNN | zstd -1", sizes)
        + "\n\n"
        + table(f"Data | Compress, GB/s | {ratios} | Decompress, GB/s | {ratios}", speeds)
    )


def family(rows: list[Row]) -> str:
    def summary(title: str, chosen: list[Row]) -> list[str]:
        line = [title]
        for place in ("cache", "memory"):
            here = [row for row in chosen if row["place"] == place]
            worst = min(here, key=lambda row: row["over_pytorch"])
            mean = geometric_mean(row["over_pytorch"] for row in here)
            line += [
                f"{mean:.2f}x",
                f"{worst['over_pytorch']:.2f}x, {worst['work']}, {worst['dtype']}",
            ]
        return line

    def cells(work: str) -> list[str]:
        own = [row for row in rows if row["work"] == work]
        return [
            work,
            *(
                " / ".join(f"{row[key]:.2f}" for row in own if row["place"] == place)
                for place, key in (
                    ("cache", "over_pytorch"),
                    ("memory", "over_pytorch"),
                    ("memory", "of_memcpy"),
                )
            ),
        ]

    groups = dict.fromkeys(row["group"] for row in rows)
    summaries = (summary(group, [row for row in rows if row["group"] == group]) for group in groups)
    return (
        table("Over PyTorch | 512x512: mean | Worst | 64 MiB: mean | Worst", summaries)
        + "\n\n"
        + table(
            "bf16 / fp16 / fp32 | Over PyTorch, 512x512 | Over PyTorch, 64 MiB | Of memcpy, 64 MiB",
            map(cells, dict.fromkeys(row["work"] for row in rows)),
        )
    )


def growth(rows: list[Row]) -> str:
    def line(row: Row) -> list[str]:
        few, many = (1000 * seconds for seconds in row["cpu_seconds"])
        return [row["work"], f"{row['count']:,}", f"{few:.1f}", f"{many:.0f}", f"{many / few:.1f}x"]

    return table("N times | N | ms for N | ms for 10 N | Growth", map(line, rows))


def containers(rows: list[Row]) -> str:
    return table(
        "Data | Stored | Compress, GB/s | Decompress, GB/s",
        (
            [
                row["data"],
                f"{row['share']:.1%}",
                f"{row['compress']:.1f}",
                f"{row['decompress']:.1f}",
            ]
            for row in rows
        ),
    )


def single_figures(rows: list[Row]) -> str:
    return table(
        "Work | Measured", ([row["work"], f"{row['value']} {row['unit']}".strip()] for row in rows)
    )


def gemm(rows: list[Row]) -> str:
    lines = []
    for row in rows:
        ours, *peers = row["gflops"].values()
        lines.append(
            [
                f"{row['size']} cubed",
                *(f"{each:.0f}" for each in (ours, *peers)),
                f"{ours / max(peers):.2f}x",
            ]
        )
    return table("fp32 | Foothill, GFLOPS | OpenBLAS | PyTorch | Beside the better", lines)


def layers(rows: list[Row]) -> str:
    lines = []
    for name in dict.fromkeys(row["family"] for row in rows):
        own = [row for row in rows if row["family"] == name]
        worst = min(own, key=lambda row: float(row["speedup"]))
        mean = geometric_mean(row["speedup"] for row in own)
        lines.append([name, len(own), f"{mean:.1f}x", f"{worst['speedup']:.2f}x: {worst['case']}"])
    return table("Family | Cases | Beside PyTorch, geometric mean | The worst case", lines)


def llama(rows: list[Row]) -> str:
    def beside(row: Row, key: str) -> str:
        ours, theirs = row["foothill"][key], row["cpu"][key]
        return f"{ours:.0f} and {theirs:.0f}: {ours / theirs:.2f}x"

    return table(
        "File | Threads | Generation, tokens/s | Prompt, tokens/s | Peak MiB | Without mmap",
        (
            [
                row["model"],
                row["threads"],
                *(beside(row, key) for key in ("generation", "prompt", "mib", "unmapped")),
            ]
            for row in rows
        ),
    )


def npu(rows: list[Row]) -> str:
    def speed(seconds: dict[str, float]) -> str:
        return (
            f"{seconds['npu']:.2f} and {seconds['cpu']:.2f}: {seconds['cpu'] / seconds['npu']:.2f}x"
        )

    def memory(mib: dict[str, float]) -> str:
        return f"{mib['npu']:.0f} and {mib['cpu']:.0f}: {mib['npu'] / mib['cpu']:.2f}x"

    return table(
        "Work | Seconds and speed, 1 thread | 2 threads | Peak MiB",
        ([row["work"], *map(speed, row["seconds"]), memory(row["mib"])] for row in rows),
    )


TABLES = {
    "codec": codec,
    "small_tensors": small_tensors,
    "models": codec,
    "activations": activations,
    "short_calls": single_figures,
    "scaling": scaling,
    "growth": growth,
    "containers": containers,
    "virtual_core": single_figures,
    "archives": archives,
    "commands": single_figures,
    "family": family,
    "gemm": gemm,
    "layers": layers,
    "llama": llama,
    "npu": npu,
    "from_python": single_figures,
}
