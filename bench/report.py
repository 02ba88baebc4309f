"""Each suite's results as Markdown tables."""

from collections.abc import Callable, Iterable, Iterator
from statistics import geometric_mean, median
from typing import Any

import regions

Row = dict[str, Any]


def rounded(value: float) -> str:
    """Gives two significant digits, because a speed moves by more than that between runs."""
    near = float(f"{value:.2g}")
    return f"{near:,.0f}" if abs(near) >= 10 else f"{near:#.2g}"


def times(ratio: float) -> str:
    return f"{rounded(ratio)}x"


def figure(work: str, value: str) -> Row:
    return {"work": work, "value": value}


def table(header: str, lines: Iterable[Iterable[object]]) -> str:
    return regions.table(header.split(" | "), lines)


def single_figures(rows: list[Row]) -> str:
    return table("Work | Measured", ([row["work"], row["value"]] for row in rows))


def percents(row: Row, *keys: str) -> list[str]:
    return [f"{row['size_percent'][key]:.2f}%" for key in keys]


def hans_sizes(rows: list[Row]) -> str:
    return table(
        "Data | HANS | Floor | ZipNN | zstd -1",
        (
            [
                ", ".join(filter(None, (row.get("model"), row["dtype"]))),
                *percents(row, "foothill", "floor", "zipnn", "zstd"),
            ]
            for row in rows
        ),
    )


def hans_speeds(rows: list[Row]) -> str:
    def lines(row: Row) -> Iterator[list[str]]:
        speed = row["gb_per_s"]
        for work, key, way in (
            ("decode", "decode", "decode"),
            ("encode, given a `pdf`", "encode_given_pdf", "encode"),
            ("encode with `statistic`", "encode_statistic", "encode"),
        ):
            ours, two = speed[key], speed.get(f"{key}_2_threads")
            peers = (
                times(ours / speed[peer]) for peer in ("memcpy", f"zipnn_{way}", f"zstd_{way}")
            )
            yield [
                f"{row['dtype']}, {work}",
                rounded(ours),
                *peers,
                times(two / ours) if two else "",
            ]

    return table(
        "Work | GB/s | Beside memcpy | Beside ZipNN | Beside zstd -1 | Gain from a second thread",
        (line for row in rows for line in lines(row)),
    )


def small_tensors(rows: list[Row]) -> str:
    lines: dict[str, list[str]] = {}
    for row in rows:
        excess = row["size_percent"]["foothill"] - row["size_percent"]["floor"]
        lines.setdefault(row["dtype"], [row["dtype"]]).append(f"{excess:.2f}")
    counts = dict.fromkeys(f"{row['elements']:,} elements" for row in rows)
    return regions.table(["Data", *counts], lines.values())


def activations(rows: list[Row]) -> str:
    by_case = {(row["operator"], row["dtype"], row["place"]): row["gb_per_s"] for row in rows}
    lines = []
    for op, dtype in sorted({key[:2] for key in by_case}):
        memory, cache = (by_case[op, dtype, place] for place in ("memory", "cache"))
        ours = memory["foothill"]
        lines.append(
            [
                f"{op.removeprefix('aclnn')}, {dtype}",
                rounded(ours),
                times(ours / memory["memcpy"]),
                times(ours / memory["pytorch"]),
                times(memory["foothill_2_threads"] / ours),
                times(cache["foothill"] / cache["pytorch"]),
            ]
        )
    return table(
        "Operator | GB/s | Beside memcpy | Beside PyTorch | Gain from a second thread | "
        "At 512 x 512, beside PyTorch",
        lines,
    )


def scaling(rows: list[Row]) -> str:
    def line(row: Row) -> list[str]:
        first, *others = row["ns_per_element"].values()
        return [row["work"], *(times(each / first) for each in others)]

    counts = [f"10^{len(count) - 1} elements" for count in rows[0]["ns_per_element"]]
    return regions.table(["Operator", *counts[1:]], map(line, rows))


def file_sizes(rows: list[Row]) -> str:
    return table(
        "Data | MB | Foothill | ZipNN | zstd -1",
        (
            [row["data"], f"{row['bytes'] / 1e6:.0f}", *percents(row, "foothill", "zipnn", "zstd")]
            for row in rows
        ),
    )


def file_speeds(rows: list[Row]) -> str:
    def line(row: Row) -> Iterator[str]:
        yield row["data"]
        speed = row["gb_per_s"]
        for way in ("compress", "decompress"):
            yield rounded(speed[way])
            yield from (times(speed[way] / speed[f"{peer}_{way}"]) for peer in ("zipnn", "zstd"))

    ratios = "Beside ZipNN | Beside zstd -1"
    return table(f"Data | Compress, GB/s | {ratios} | Decompress, GB/s | {ratios}", map(line, rows))


def family(rows: list[Row]) -> str:
    def line(group: str) -> Iterator[str]:
        yield group
        for place in ("cache", "memory"):
            here = [r["over_pytorch"] for r in rows if (r["group"], r["place"]) == (group, place)]
            yield from (times(geometric_mean(here)), times(min(here)))

    return table(
        "Group | 512 x 512: mean | Worst case | 64 MiB: mean | Worst case",
        map(line, dict.fromkeys(row["group"] for row in rows)),
    )


def family_members(rows: list[Row]) -> str:
    def line(work: str) -> Iterator[str]:
        yield work
        for place, key in (
            ("cache", "over_pytorch"),
            ("memory", "over_pytorch"),
            ("memory", "of_memcpy"),
        ):
            yield " / ".join(
                times(r[key]) for r in rows if (r["work"], r["place"]) == (work, place)
            )

    return table(
        "bf16 / fp16 / fp32 | Beside PyTorch, 512 x 512 | At 64 MiB | Beside memcpy, 64 MiB",
        map(line, dict.fromkeys(row["work"] for row in rows)),
    )


def growth_of(row: Row) -> float:
    few, many = row["cpu_seconds"]
    return float(many / few)


def growth(rows: list[Row]) -> str:
    return table(
        "Done N times | N | Growth",
        ([row["work"], f"{row['count']:,}", times(growth_of(row))] for row in rows),
    )


def growth_summary(rows: list[Row]) -> str:
    middle = times(median(map(growth_of, rows)))
    steepest = sorted(rows, key=growth_of, reverse=True)[:3]
    return f"{growth(steepest)}\n| the median of all {len(rows)} workloads |  | {middle} |"


def containers(rows: list[Row]) -> str:
    ways = ("compress", "decompress")
    return table(
        "Data | Stored size | Speed of compress | Speed of decompress",
        (
            [row["data"], f"{row['share']:.1%}", *(times(row[way] / rows[0][way]) for way in ways)]
            for row in rows
        ),
    )


def gemm(rows: list[Row]) -> str:
    def line(row: Row) -> list[str]:
        ours, *peers = row["gflops"].values()
        return [f"{row['size']:,}", rounded(ours), *(times(ours / peer) for peer in peers)]

    return table("M = N = K | GFLOP/s | Beside OpenBLAS | Beside PyTorch", map(line, rows))


def layers(rows: list[Row]) -> str:
    lines = []
    for name in dict.fromkeys(row["family"] for row in rows):
        own = [row for row in rows if row["family"] == name]
        worst = min(own, key=lambda row: float(row["speedup"]))
        mean = geometric_mean(row["speedup"] for row in own)
        lines.append([name, len(own), times(mean), f"{times(worst['speedup'])}: {worst['case']}"])
    return table("Family | Cases | Mean | Worst case", lines)


def llama(rows: list[Row]) -> str:
    def line(row: Row) -> Iterator[str]:
        yield from (row["model"], row["threads"])
        for key in ("generation", "prompt", "mib", "unmapped"):
            ours = row["foothill"][key]
            yield f"{rounded(ours)} ({times(ours / row['cpu'][key])})"

    return table(
        "Weights | Threads | Generation, tokens/s | Prompt, tokens/s | Peak MiB | Without mmap",
        map(line, rows),
    )


def npu(rows: list[Row]) -> str:
    def line(row: Row) -> list[str]:
        speeds = (f"{rounded(s['npu'])} s ({times(s['cpu'] / s['npu'])})" for s in row["seconds"])
        mib = row["mib"]
        memory = f"{rounded(mib['npu'] / 1024)} GiB ({times(mib['npu'] / mib['cpu'])})"
        return [row["work"], *speeds, memory]

    return table("Work | One thread | Two threads | Peak memory", map(line, rows))


# Each table has a name, the suites whose rows it takes, and the function that writes it.
TABLES: dict[str, tuple[list[str], Callable[[list[Row]], str]]] = {
    "hans-sizes": (["codec", "models"], hans_sizes),
    "hans-speeds": (["codec"], hans_speeds),
    "small-tensors": (["small_tensors"], small_tensors),
    "file-sizes": (["archives"], file_sizes),
    "file-speeds": (["archives"], file_speeds),
    "commands": (["commands"], single_figures),
    "containers": (["containers"], containers),
    "training": (["training"], single_figures),
    "activations": (["activations"], activations),
    "family": (["family"], family),
    "family-members": (["family"], family_members),
    "gemm": (["gemm"], gemm),
    "layers": (["layers"], layers),
    "short-calls": (["short_calls"], single_figures),
    "python": (["from_python"], single_figures),
    "llama": (["llama"], llama),
    "npu": (["npu"], npu),
    "virtual-core": (["virtual_core"], single_figures),
    "scaling": (["scaling"], scaling),
    "growth": (["growth"], growth_summary),
    "growth-workloads": (["growth"], growth),
}


def tables(results: dict[str, Any]) -> dict[str, str]:
    """Gives every table that these results have rows for."""
    return {
        name: write(rows)
        for name, (suites, write) in TABLES.items()
        if (rows := [row for suite in suites for row in results.get(suite, [])])
    }
