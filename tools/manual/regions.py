"""The parts of a Markdown page that a program writes.

Such a part lies between the lines `<!-- generated: NAME -->` and `<!-- end -->`.
"""

import re
from collections.abc import Iterable, Mapping

_REGION = re.compile(r"^(<!-- generated: (\S+) -->\n).*?^(<!-- end -->)$", re.M | re.S)


def filled(page: str, contents: Mapping[str, str]) -> str:
    """Replaces the regions that `contents` names, and leaves the others as they are."""

    def fill(region: re.Match[str]) -> str:
        opening, name, closing = region.groups()
        return f"{opening}\n{contents[name]}\n\n{closing}" if name in contents else region[0]

    return _REGION.sub(fill, page)


def table(header: Iterable[str], lines: Iterable[Iterable[object]]) -> str:
    names = list(header)
    rows = [names, ["---"] * len(names), *lines]
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in rows)
