"""Keeps the generated tables inside the guide's pages up to date."""

import re
from collections.abc import Iterable, Mapping, Sequence

_SLOT = re.compile(r"(<!-- make board: ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [f"| {' | '.join(map(str, row))} |\n" for row in (header, *rows)]
    lines.insert(1, "|---" * len(header) + "|\n")
    return "".join(lines)


def filled(page: str, tables: Mapping[str, str]) -> str:
    """The page with each `<!-- make board: NAME -->` slot holding the table of that name."""
    return _SLOT.sub(lambda slot: f"{slot[1]}\n{tables[slot[2]]}\n{slot[3]}", page)
