"""Writes all the code that follows from the families' schemas into one folder of the build."""

import argparse
import sys
from pathlib import Path

from c_headers import c_headers
from library import family_sources, names_header, table_source
from python_api import python_module
from reference import reference_page
from schema import SchemaError, read_rows


def generated_files(families: list[Path]) -> dict[str, str]:
    rows = read_rows(families)
    files = {f"include/{path}": text for path, text in c_headers(rows).items()}
    for folder in families:
        files |= {f"src/{path}": text for path, text in family_sources(folder, rows).items()}
    return files | {
        "src/ops/operators.h": names_header(rows),
        "src/ops/table.cc": table_source(rows),
        "python/foothill/_operators.py": python_module(rows),
        "docs/operator-reference.md": reference_page(rows),
    }


def update(folder: Path, files: dict[str, str]) -> None:
    """Leaves alone each file that is right already, so that the build does not compile it again."""
    for name, text in files.items():
        path = folder / name
        if not path.exists() or path.read_text("utf-8") != text:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
    listing = folder / "files.txt"
    if listing.exists():
        for stale in set(listing.read_text("utf-8").splitlines()) - files.keys():
            (folder / stale).unlink(missing_ok=True)
    listing.write_text("".join(f"{name}\n" for name in sorted(files)), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("families", type=Path, nargs="+", help="folders that have a schema.ini")
    options = parser.parse_args()
    try:
        update(options.output, generated_files(options.families))
    except SchemaError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
