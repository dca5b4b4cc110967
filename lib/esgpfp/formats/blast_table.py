"""The tables of BLAST and PSI-BLAST (formats 6 and 7), DIAMOND and MMseqs2."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array, run_starts
from esgpfp.formats.cells import Cells, content
from esgpfp.formats.text import TextFile
from esgpfp.runtime.errors import InputError

_STANDARD = {
    "query": 0,
    "subject": 1,
    "identity": 2,
    "alignment_length": 3,
    "query_start": 6,
    "query_end": 7,
    "evalue": 10,
    "bitscore": 11,
}
_FIELD_NAMES = {
    "query": r"query( id| acc\.(ver)?)?|qseqid|qacc(ver)?",
    "subject": r"subject( id| acc\.(ver)?)?|sseqid|sacc(ver)?|target",
    "identity": r"% identity|percentage of identical matches|[pf]ident",
    "alignment_length": r"alignment length|length|alnlen",
    "query_start": r"q\. start|qstart|start of alignment in query",
    "query_end": r"q\. end|qend|end of alignment in query",
    "evalue": r"evalue|expect(ed)? value",
    "bitscore": r"bit ?score|bits",
}
_WANTED = "hits: a file from `esgpfp search`, or a 12-column table from BLAST, DIAMOND or MMseqs2"


def read_blast_table(file: TextFile) -> tuple[list[str], pd.DataFrame]:
    """The queries in order, and their alignments. Of PSI-BLAST's rounds only the last is kept."""
    columns, header = _columns(file)
    blocks, named, markers = [], [], []
    for lines in file:
        comments = lines.where(lines.starting("# Query: ", "# Iteration: "))
        for number, line in zip(comments.numbers, comments.text.to_pylist(), strict=True):
            if line.startswith("# Iteration"):
                markers.append(number)
            else:
                named += [(number, name) for name in line.split()[2:3]]
        cells = Cells.split(content(lines.where(lines.numbers > header), "#", "Search has CONVERGED"))
        width = max(columns.values()) + 1
        cells.require(cells.widths >= width, f"the row has fewer than {width} columns; search again")
        block = {
            name: cells.text(place).to_pandas() if name in ("query", "subject") else cells.numbers(place, name)
            for name, place in columns.items()
        }
        cells.require(block["evalue"] >= 0, "the E-value is negative; check the order of the columns")
        blocks.append(pd.DataFrame({**block, "line": cells.lines.numbers}))
    rows = pd.concat(blocks, ignore_index=True)
    if rows["identity"].max() > 1:  # MMseqs2 gives a fraction, and the others a percentage
        rows["identity"] = (rows["identity"] / 100).round(5)

    rounds = pd.Series(np.searchsorted(markers, rows["line"]) if markers else _unmarked_rounds(rows))
    last = rounds == rounds.groupby(rows["query"]).transform("max")
    return _queries(rows, named), rows[last].drop(columns="line")


def _columns(file: TextFile) -> tuple[dict[str, int], int]:
    """Where each field is, and the line number of a header row if there is one."""
    for number, line in enumerate(file.head, 1):
        described = line.startswith("# Fields: ")
        if described or (line.strip() and not line.startswith("#")):
            names = line.removeprefix("# Fields: ").lower().split(", " if described else "\t")
            found = {
                field: place
                for field, pattern in _FIELD_NAMES.items()
                for place, name in reversed(list(enumerate(names)))
                if re.fullmatch(pattern, name.strip())
            }
            if len(found) == len(_STANDARD):
                return found, 0 if described else number
            if described or len(found) > 2:
                missing = ", ".join(field for field in _STANDARD if field not in found)
                message = f"the table lacks {missing}; search again with the program's standard columns"
                raise InputError(message, file.path, number)
            if len(names) < 12:
                raise file.wrong_kind(_WANTED)
            break
    return _STANDARD, 0


def _queries(rows: pd.DataFrame, named: list[tuple[int, str]]) -> list[str]:
    """Format 7 also names the queries that found nothing: no row follows before the next name."""
    firsts = rows.drop_duplicates("query")
    before = np.searchsorted(rows["line"], [*(number for number, _ in named), np.inf])
    silent = [entry for entry, followers in zip(named, np.diff(before), strict=True) if not followers]
    return list(
        dict.fromkeys(name for _, name in sorted([*zip(firsts["line"], firsts["query"], strict=True), *silent]))
    )


def _unmarked_rounds(rows: pd.DataFrame) -> Array:
    """Format 6 joins PSI-BLAST's rounds with no marker. Only there can a subject come back for a query."""
    rounds = np.zeros(len(rows), int)
    returning = rows["query"][rows.duplicated(["query", "subject"])].unique()
    for _, own in rows[rows["query"].isin(returning)].groupby("query"):
        rounds[own.index] = _rounds_of_query(own)
    return rounds


def _rounds_of_query(rows: pd.DataFrame) -> Array:
    """A round starts where the ranking starts again, with subjects of the round before."""
    subject, evalue, bits = (rows[name].to_numpy() for name in ("subject", "evalue", "bitscore"))
    new_subject = run_starts(subject)
    starts = np.zeros(len(rows), bool)
    leader = 0  # the best alignment of the current subject
    for row in range(1, len(rows)):
        starts[row] = evalue[row] < evalue[leader] or (evalue[row] == 0 and bits[row] > bits[leader])
        if starts[row] or new_subject[row]:
            leader = row
    parts = [set(part) for part in np.split(subject, np.flatnonzero(starts))]
    overlapping = all(earlier & later for earlier, later in pairwise(parts))
    return np.cumsum(starts & overlapping)
