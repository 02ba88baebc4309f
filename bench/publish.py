"""Writes one run's figures into the manual: docs/performance.md, and both READMEs."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import regions
from report import rounded, tables, times

HEADLINES = {
    "README.md": """\
| Work, on one thread | Result |
| --- | --- |
| llama.cpp generating text | {llama} the speed of llama.cpp's own CPU back end |
| PyTorch models on `npu` | {npu} the speed of the same script on `cpu`, in fp32 |
| Swish and Sigmoid on large tensors | {activations} the speed of PyTorch |
| an example kernel | builds in {build} s, and runs with every check in {run} ms |
| a bf16 model, SmolLM2-135M | stored in {size} of its size; compressed at {compress} GB/s, and \
restored at {decompress} GB/s |
| a bf16 fine-tune, against its base model | stored in {difference} of its size |""",
    "README.zh-CN.md": """\
| 任务（单线程） | 结果 |
| --- | --- |
| llama.cpp 文本生成 | 速度为 llama.cpp 自带 CPU 后端的 {llama} |
| 在 `npu` 上运行 PyTorch 模型（fp32） | 速度为同一脚本在 `cpu` 上的 {npu} |
| 大张量的 Swish 和 Sigmoid | 速度为 PyTorch 的 {activations} |
| 示例核函数 | 编译 {build} 秒，开启全部检查运行 {run} 毫秒 |
| bf16 模型 SmolLM2-135M | 压缩到原大小的 {size}；压缩 {compress} GB/s，解压 {decompress} GB/s |
| bf16 微调模型，相对基座模型存差值 | 压缩到原大小的 {difference} |""",
}


def span(ratios: Iterable[float]) -> str:
    ordered = sorted(ratios)
    return "–".join(dict.fromkeys((times(ordered[0]), times(ordered[-1]))))


def headline_figures(results: dict[str, Any]) -> dict[str, str]:
    model = next(row for row in results["archives"] if row["data"].startswith("SmolLM2"))
    seconds = {row["key"]: row["seconds"] for row in results["virtual_core"] if "key" in row}
    return {
        "llama": span(
            row["foothill"]["generation"] / row["cpu"]["generation"]
            for row in results["llama"]
            if row["threads"] == 1
        ),
        "npu": span(
            row["seconds"][0]["cpu"] / row["seconds"][0]["npu"]
            for row in results["npu"]
            if row["work"].endswith("float32")
        ),
        "activations": span(
            row["gb_per_s"]["foothill"] / row["gb_per_s"]["pytorch"]
            for row in results["activations"]
            if row["place"] == "memory" and row["operator"] != "aclnnHardShrink"
        ),
        "build": rounded(seconds["cc"]),
        "run": rounded(1000 * seconds["run"]),
        "size": f"{model['size_percent']['foothill']:.0f}%",
        "compress": rounded(model["gb_per_s"]["compress"]),
        "decompress": rounded(model["gb_per_s"]["decompress"]),
        "difference": f"{results['containers'][-1]['share']:.0%}",
    }


def publish(results: dict[str, Any], root: Path) -> None:
    figures = headline_figures(results)
    machine = regions.table(["Part", "Version"], results["machine"].items())
    pages = {name: {"headlines": text.format(**figures)} for name, text in HEADLINES.items()}
    pages["docs/performance.md"] = tables(results) | {"machine": machine}
    for name, contents in pages.items():
        page = root / name
        page.write_text(regions.filled(page.read_text("utf-8"), contents), "utf-8")
