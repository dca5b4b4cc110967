"""`split`, `neighbors` and `merge`: spreading a job over machines, and joining the results."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from esgpfp.arrays import to_numpy
from esgpfp.errors import InputError, UsageError, examples
from esgpfp.formats.fasta import read_fasta, write_fasta
from esgpfp.formats.table import Table, columns_of, joined, open_output, table_kind
from esgpfp.formats.text import TextFile, require_rereadable
from esgpfp.limits import MAX_PARTS
from esgpfp.outputs import new_file, new_folder
from esgpfp.progress import count, log
from esgpfp.reference import Reference
from esgpfp.search.engine import each_sequence
from esgpfp.search.levels import Searcher
from esgpfp.search.neighbors import checkpoints_for, compute_shard
from esgpfp.settings import DEFAULT_PARTS, FilePath, Resources, listed, require_range

_MERGEABLE = ("predictions", "summary", "hits")


def split(
    queries: FilePath | None = None, *, output: FilePath, reference: FilePath | None = None, parts: int = DEFAULT_PARTS
) -> None:
    """Cut a FASTA file, or a reference's distinct sequences, into files of about equal size, in order."""
    require_range("parts", parts, 1, MAX_PARTS)
    records: Iterator[tuple[object, str]]
    if queries is not None and reference is None:
        require_rereadable(queries)
        total = sum(1 for _ in read_fasta(TextFile(queries)))
        records = ((record.id, record.sequence) for record in read_fasta(TextFile(queries)))
    elif reference is not None and queries is None:
        sequences = Reference(reference).sequences
        total, records = len(sequences), enumerate(each_sequence(sequences))
    else:
        raise UsageError("give either a FASTA file or -r")
    sizes = np.diff(np.linspace(0, total, min(parts, total) + 1).round().astype(int))
    with new_folder(output, [queries, reference]) as folder:
        for number, size in enumerate(sizes, 1):
            write_fasta(folder / f"part_{number:04}.fasta", islice(records, size))
    log.info(f"Wrote {count(total, 'sequence')} in {count(len(sizes), 'part')} to {output}")


def neighbors(part: FilePath, *, reference: FilePath, output: FilePath, resources: Resources = Resources()) -> None:
    """Find the neighbors of one part of a reference's sequences, as `split` makes them, for `rebuild`."""
    opened = Reference(reference)
    with checkpoints_for(output) as checkpoints, new_file(output, [part, reference]) as staged:
        records = list(read_fasta(TextFile(part)))
        sequences = opened.find_sequences([record.sequence for record in records])
        if (sequences < 0).any():
            stranger = records[int(np.argmin(sequences))]
            message = f"{examples([stranger.id])} is not in the reference; use the parts from `esgpfp split -r`"
            raise InputError(message, part, stranger.line)
        compute_shard(Searcher(opened, resources), np.unique(sequences), checkpoints).write(staged, opened)
    log.info(f"Wrote {output}")


def merge(tables: Sequence[FilePath], *, output: FilePath) -> None:
    """Join the predictions, summaries or hits of a split job, in the order given."""
    tables = listed(tables)
    if not tables:
        raise UsageError("give at least one table")
    for path in tables:
        require_rereadable(path)
    first = TextFile(tables[0])
    kind = table_kind(first)
    if kind not in _MERGEABLE:
        raise first.wrong_kind("esgpfp predictions, a summary or hits")
    model = Table(first, kind, columns_of(first))
    start = "".join(f"{line}\n" for line in first.head[: model.header_line]).encode()
    with new_file(output, tables) as staged, open_output(staged, start) as file:
        for deeper in (False, True) if kind == "hits" else (False,):
            seen: set[str] = set()
            for path in tables:
                file.writelines(_rows(_like(model, path, kind), deeper, seen))
    log.info(f"Wrote {output} from {count(len(tables), 'table')}")


def _like(model: Table, path: FilePath, kind: str) -> Table:
    table = Table(TextFile(path), kind, model.columns)
    differing = [key for key in {**model.facts, **table.facts} if model.facts.get(key) != table.facts.get(key)]
    if differing or table.columns != model.columns:
        what = ", ".join(differing) or "columns"
        raise InputError(f"differs from {model.path} in its {what}; make every part with the same settings", path)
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
        yield joined([cells.lines.text.filter(~to_numpy(pc.is_in(names, pa.array(repeated, pa.string()))))])
    seen |= own
