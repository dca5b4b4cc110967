"""Joining the tables of a split job."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from esgpfp.core.arrays import to_numpy
from esgpfp.formats.parts import require_all_parts
from esgpfp.formats.table import (
    OF_EACH_PART,
    OF_EACH_TABLE,
    Table,
    columns_of,
    joined,
    new_table,
    summed_digest,
    table_kind,
)
from esgpfp.formats.text import TextFile, require_rereadable
from esgpfp.runtime.errors import InputError, examples
from esgpfp.settings import FilePath

_MERGEABLE = ("predictions", "summary", "hits")


def merge_tables(tables: Sequence[FilePath], output: Path) -> None:
    for path in tables:
        require_rereadable(path)
    first = TextFile(tables[0])
    kind = table_kind(first)
    if kind not in _MERGEABLE:
        raise first.wrong_kind("esgpfp predictions, a summary or hits")
    model = Table(first, kind, columns_of(first))
    if "run" in model.header and model.columns[-1] != "run":
        raise InputError("has columns that were added to it; merge the summaries as they were written", first.path)
    headers = [_like(model, path, kind).header for path in tables]
    # A summary's last column is written anew.
    columns = model.columns[:-1] if "run" in model.header else model.columns
    with new_table(output, kind, _joined_header(headers), columns) as merged:
        merged.states_rows = all("rows" in header for header in headers)  # else a part may be cut short
        for deeper in (False, True) if kind == "hits" else (False,):
            seen: set[str] = set()
            for path in tables:
                for rows in _rows(_like(model, path, kind), deeper, seen):
                    merged.write(rows)
        require_all_parts(header["part"] for header in headers if "part" in header)


def _joined_header(headers: list[dict[str, str]]) -> dict[str, str]:
    """What differs between the parts is left out. So `score` infers the organism anew if their hits disagree."""
    shared = {}
    for key in (key for key in headers[0] if key not in (*OF_EACH_TABLE, "part")):
        values = [header.get(key, "") for header in headers]
        if key == "queries" and all(re.fullmatch("[0-9a-f]+", value) for value in values):
            shared[key] = summed_digest(int(value, 16) for value in values)
        elif len(set(values)) == 1:
            shared[key] = values[0]
    return shared


def _like(model: Table, path: FilePath, kind: str) -> Table:
    table = Table(TextFile(path), kind, model.columns)
    keys = (key for key in model.header | table.header if key not in OF_EACH_PART)
    differing = [key for key in keys if model.header.get(key) != table.header.get(key)]
    if differing == ["organism"]:
        found = (
            f"its organism is {table.header.get('organism')}, and that of {model.path} {model.header.get('organism')}"
        )
        raise InputError(f"{found}; cut the proteins with `esgpfp split`, or give every part the same --taxon", path)
    if differing or table.columns != model.columns:
        what = ", ".join(differing).replace("run", "settings or organism") or "columns"
        raise InputError(
            f"differs from {model.path} in its {what}; make every part with one reference and settings", path
        )
    return table


def _rows(table: Table, deeper: bool, seen: set[str]) -> Iterator[bytes]:
    """A query may be in one part only. A reference protein's deeper rows may be in many, and are kept once."""
    own: set[str] = set()
    for cells in table:
        if "level" in table.columns:
            cells = cells.where(table.equals(cells, "level", "1") != deeper)
        names = table.text(cells, "query" if "level" in table.columns else "protein")
        distinct = set(pc.unique(names).to_pylist())
        if (repeated := sorted(distinct & seen)) and not deeper:
            raise InputError(
                f"repeats proteins of an earlier part, such as {examples(repeated)}; give each part once", table.path
            )
        own |= distinct
        lines = cells.lines.text.filter(~to_numpy(pc.is_in(names, pa.array(repeated, pa.string()))))
        yield joined([pc.replace_substring_regex(lines, r"\t[^\t]*$", "") if "run" in table.header else lines])
    seen |= own
