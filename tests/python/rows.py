"""The rows of the library's schemas, by name."""

from pathlib import Path

from schema import read_rows

ROOT = Path(__file__).parents[2]
ROWS = {
    row.name: row
    for row in read_rows(sorted(path.parent for path in ROOT.glob("src/ops/*/schema.ini")))
}
