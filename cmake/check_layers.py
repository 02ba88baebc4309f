"""Fails if a folder includes a header of a folder that docs/development.md lists below it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = [
    "include",
    *(
        f"src/{name}"
        for name in [
            "base",
            "simd",
            "codec",
            "archive",
            "runtime",
            "aicore",
            "plan",
            "engines",
            "ops",
            "torch_npu",
            "hccl",
        ]
    ),
    *(
        f"tools/{name}"
        for name in [
            "os",
            "accuracy",
            "cc",
            "opbuild",
            "toolkit",
            "profile",
            "check",
            "compress",
            "cli",
        ]
    ),
]
SOURCES = {".h", ".cc", ".cpp", ".cu", ".cuh"}


def layer_of(root: Path, path: Path) -> str:
    parts = path.relative_to(root).parts
    return "/".join(parts[: 1 if parts[0] == "include" else 2])


def layer_included(root: Path, source: Path, header: str) -> str | None:
    """A generated header is in no folder here, so the start of its path decides."""
    if (source.parent / header).exists():
        return layer_of(root, (source.parent / header).resolve())
    if (root / "include" / header).exists():
        return "include"
    first = header.partition("/")[0]
    return next((layer for layer in LAYERS if layer.endswith(f"/{first}")), None)


def complaints(root: Path) -> Iterator[str]:
    files = (path for top in ("include", "src", "tools") for path in (root / top).rglob("*"))
    for source in sorted(path for path in files if path.suffix in SOURCES):
        own, name = layer_of(root, source), source.relative_to(root)
        if own not in LAYERS:
            yield f"{name}: {own} has no place in the order of folders"
            continue
        for number, line in enumerate(source.read_text("utf-8").splitlines(), 1):
            found = re.match(r'\s*#\s*include\s*["<](.+?)[">]', line)
            used = layer_included(root, source, found[1]) if found else None
            if used is not None and used not in LAYERS[: LAYERS.index(own) + 1]:
                yield f"{name}:{number}: {own} must not include a header of {used}"


if __name__ == "__main__":
    sys.exit("\n".join(complaints(Path(sys.argv[1]).resolve())) or 0)
