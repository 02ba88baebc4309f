"""Writes the parts of the manual that follow from the code, or from other pages.

These are the list of operators, the table of products, the picture of a timeline, and the listings
of the Chinese pages. The benchmarks write the figures.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import regions
import timeline

ROOT = Path(__file__).resolve().parents[2]
LISTING = re.compile(r"^```.*?^```$", re.M | re.S)


def translations() -> dict[Path, Path]:
    """Maps each Chinese page to its English one."""
    pages = {page: ROOT / "docs" / page.name for page in (ROOT / "docs/zh-CN").glob("*.md")}
    return pages | {ROOT / "README.zh-CN.md": ROOT / "README.md"}


def with_english_listings(chinese: Path, english: Path) -> str:
    text, listings = chinese.read_text("utf-8"), LISTING.findall(english.read_text("utf-8"))
    if (count := len(LISTING.findall(text))) != len(listings):
        sys.exit(f"{chinese} has {count} listings, but {english} has {len(listings)}")
    return LISTING.sub(lambda _: listings.pop(0), text)


def operators() -> str:
    def line(schema: Path) -> list[str]:
        names = set(re.findall(r"^\[(\w+)\]", schema.read_text("utf-8"), re.M)) - {"DEFAULT"}
        return [f"[{schema.parent.name}](../{schema.relative_to(ROOT)})", ", ".join(sorted(names))]

    schemas = sorted(ROOT.glob("src/ops/*/schema.ini"))
    return regions.table(["Family", "Operators"], map(line, schemas))


def products(foothill: Path) -> str:
    said = subprocess.check_output([foothill, "info", "--products"], text=True)
    header, *lines = (re.split(r" {2,}", line) for line in said.splitlines())
    return regions.table(header, ([f"`{name}`", *rest] for name, *rest in lines))


def current_files(foothill: Path) -> Iterator[tuple[Path, str]]:
    for name, contents in (
        ("operators.md", {"operators": operators()}),
        ("runtime.md", {"products": products(foothill)}),
    ):
        page = ROOT / "docs" / name
        yield page, regions.filled(page.read_text("utf-8"), contents)
    yield ROOT / "docs/timeline.svg", timeline.draw(foothill)
    for chinese, english in translations().items():
        yield chinese, with_english_listings(chinese, english)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("foothill", type=Path, help="the foothill command")
    parser.add_argument("--check", action="store_true", help="fail instead of writing")
    options = parser.parse_args()
    for path, text in current_files(options.foothill.resolve()):
        if path.exists() and path.read_text("utf-8") == text:
            continue
        if options.check:
            sys.exit(f"{path.relative_to(ROOT)} is out of date; run ./dev docs")
        path.write_text(text, "utf-8")
        print(f"wrote {path.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
