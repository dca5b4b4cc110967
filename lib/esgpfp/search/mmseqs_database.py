"""MMseqs2's own databases, as its user guide lays them out. Its converters would cost a process each."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from esgpfp.core.arrays import Array, run_starts
from esgpfp.runtime.errors import EngineError

_AMINO_ACIDS, _PREFILTER_RESULT = 0, 7
_TABS = csv.WriteOptions(include_header=False, delimiter="\t")


def write_sequences(database: Path, keys: Array, sequences: Sequence[str]) -> None:
    _write(database, _AMINO_ACIDS, keys, [f"{sequence}\n".encode() for sequence in sequences])


def write_candidates(database: Path, rows: pd.DataFrame) -> None:
    """From rows of `query`, `target`, `score` and `diagonal`, in order of query."""
    text, query = pa.BufferOutputStream(), rows["query"].to_numpy()
    csv.write_csv(pa.table({name: rows[name] for name in ("target", "score", "diagonal")}), text, _TABS)
    lines, starts = text.getvalue().to_pybytes().splitlines(keepends=True), np.flatnonzero(run_starts(query))
    entries = [b"".join(lines[start:stop]) for start, stop in zip(starts, [*starts[1:], None], strict=True)]
    _write(database, _PREFILTER_RESULT, query[starts], entries)


def _write(database: Path, kind: int, keys: Array, entries: list[bytes]) -> None:
    sizes = np.array([len(entry) + 1 for entry in entries])
    database.write_bytes(b"\0".join(entries) + b"\0")
    database.with_suffix(".dbtype").write_bytes(kind.to_bytes(4, "little"))
    index = pa.table({"key": keys, "offset": sizes.cumsum() - sizes, "size": sizes})
    csv.write_csv(index, database.with_suffix(".index"), _TABS)


def read_results(database: Path, columns: dict[str, pa.DataType]) -> pd.DataFrame:
    """Each entry's lines as rows, with its key as `query`, in order of query."""
    # Each thread may leave a numbered file, and offsets run through them all.
    parts = sorted(database.parent.glob(f"{database.name}.[0-9]*"), key=lambda part: int(part.suffix[1:]))
    data = b"".join(part.read_bytes() for part in parts or [database])
    try:
        index = _table(
            database.with_suffix(".index").read_bytes(), dict.fromkeys(("key", "offset", "size"), pa.int64())
        )
        keys, offsets, _ = (column.to_numpy() for column in index.sort_by("offset").columns)
        query = keys[np.searchsorted(offsets, np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n")), "right") - 1]
        rows = _table(data.replace(b"\0", b""), columns).append_column("query", pa.array(query, pa.int32()))
    except pa.ArrowInvalid as error:
        raise EngineError("mmseqs wrote a broken table; check free disk space, and try again") from error
    return rows.take(np.argsort(query, kind="stable")).to_pandas(use_threads=False)


def _table(text: bytes, columns: dict[str, pa.DataType]) -> pa.Table:
    if not text:
        return pa.schema(columns).empty_table()
    return csv.read_csv(
        pa.BufferReader(text),
        csv.ReadOptions(column_names=list(columns), use_threads=False),
        csv.ParseOptions(delimiter="\t"),
        csv.ConvertOptions(column_types=columns),
    )
