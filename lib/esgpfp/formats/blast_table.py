"""The tables of BLAST and PSI-BLAST (formats 6 and 7), DIAMOND and MMseqs2."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from esgpfp.core.arrays import Array, run_starts, to_numpy
from esgpfp.formats.cells import Cells, content, split_line
from esgpfp.formats.sheet import HEADER_LINES, Sheet, commonest_delimiter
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
_STANDARD_WIDTH = 12
_NAMES = {
    "query": "query(id)? qseqid queryacc(ver)? qacc(ver)?",
    "subject": "subject(id)? sseqid target subjectacc(ver)? sacc(ver)?",
    "identity": "[pf]ident identity percentageofidenticalmatches",
    "alignment_length": "alignmentlength length alnlen",
    "query_start": "qstart querystart startofalignmentinquery",
    "query_end": "qend queryend endofalignmentinquery",
    "evalue": "evalue expect(ed)?value",
    "bitscore": "bitscore bits",
}
_NOT_ROWS = ("#", "Search has CONVERGED")
_WANTED = "hits: a file from `esgpfp search`, or a 12-column table from BLAST, DIAMOND or MMseqs2"
# No database is large enough for an alignment of this many bits to have an E-value this high.
_STRONG_BITS, _CHANCE_EVALUE = 60, 10


def read_blast_table(file: TextFile) -> tuple[list[str], pd.DataFrame]:
    """The queries in order, and their alignments. Of PSI-BLAST's rounds only the last is kept."""
    sheet, columns = _columns(file)
    blocks, named, markers = [], [], []
    missed: list[tuple[int, str]] = []
    for lines in file:
        comments = lines.where(lines.starting("# Query: ", "# Iteration: "))
        for number, line in zip(comments.numbers, comments.text.to_pylist(), strict=True):
            if line.startswith("# Iteration"):
                markers.append(number)
            else:
                named += [(number, name) for name in line.split()[2:3]]
        cells = Cells.split(content(lines.where(lines.numbers > sheet.header_line), *_NOT_ROWS), sheet.delimiter)
        cells.require(pc.not_equal(cells.ids(columns["query"]), ""), "the row names no query; search again")
        width = max(columns.values()) + 1
        cells.require(cells.widths >= width, f"the row has fewer than {width} columns; search again")
        # DIAMOND's `--unal 1` gives a query with no hit the subject `*`.
        no_hit = to_numpy(pc.equal(cells.ids(columns["subject"]), "*"))
        missed += zip(cells.lines.numbers[no_hit], cells.where(no_hit).ids(columns["query"]).to_pylist(), strict=True)
        blocks.append(_alignments(cells.where(~no_hit), sheet, columns))
    rows = pd.concat(blocks, ignore_index=True)
    if rows["identity"].max() > 1:  # MMseqs2 gives a fraction, and the others a percentage
        rows["identity"] = (rows["identity"] / 100).round(5)

    rounds = pd.Series(np.searchsorted(markers, rows["line"]) if markers else _unmarked_rounds(rows))
    last = rounds == rounds.groupby(rows["query"]).transform("max")
    return _queries(rows, named, missed), rows[last].drop(columns="line")


def _columns(file: TextFile) -> tuple[Sheet, dict[str, int]]:
    """Where each field is: by the user's word, by a header or `# Fields:` line, or as is standard."""
    file.require_table(_WANTED)
    rows = content(file.first_block, *_NOT_ROWS).text[:100].to_pylist()
    delimiter = commonest_delimiter(rows) if rows else "\t"
    if fields := next((line for line in file.head if line.startswith("# Fields: ")), None):
        sheet = Sheet(file, delimiter, titles=fields.removeprefix("# Fields: ").split(", "))
    else:
        top = enumerate(file.head[:HEADER_LINES], 1)
        sheet = Sheet.headed(file, _NAMES, top, [delimiter], least=3) or Sheet(file, delimiter)
    example = max((split_line(row, delimiter) for row in rows), key=len, default=[])
    given = {field: own[0] for field, own in sheet.given(_NAMES, len(example)).items() if own}
    if not sheet.titles:
        if rows and len(example) < (len(_STANDARD) if given else _STANDARD_WIDTH):
            raise file.wrong_kind(_WANTED)
        return sheet, _STANDARD | given
    columns = {field: places[0] for field, names in _NAMES.items() if (places := sheet.named(names))} | given
    if missing := [field for field in _STANDARD if field not in columns]:
        problem = f"the table lacks {', '.join(missing)}; search again with the program's standard columns"
        raise InputError(f"{problem}, or name them with {sheet.option(f'{missing[0]}=N')}", file.path)
    return sheet, columns


def _alignments(cells: Cells, sheet: Sheet, columns: dict[str, int]) -> pd.DataFrame:
    numbers = {name: cells.numbers(place, name) for name, place in columns.items() if name not in ("query", "subject")}
    has_other_columns = (cells.widths > _STANDARD_WIDTH) & (not sheet.titles)
    for name, wrong in _senseless(numbers, has_other_columns).items():
        if wrong.any():
            row = int(np.argmax(wrong))
            problem = f"{sheet.label(columns[name])} cannot be the {name}, since it holds {numbers[name][row]:g}"
            raise sheet.refusal(problem, f"{name}=N", cells.rows[row].as_py(), int(cells.lines.numbers[row]))
    ids = {name: cells.ids(columns[name]).to_pandas() for name in ("query", "subject")}
    return pd.DataFrame({**ids, **numbers, "line": cells.lines.numbers})


def _senseless(numbers: dict[str, Array], has_other_columns: Array) -> dict[str, Array]:
    """For each field, the rows in which its value cannot be what the field means."""
    evalue, bits = numbers["evalue"], numbers["bitscore"]
    is_length = has_other_columns & (evalue % 1 == 0) & (evalue >= numbers["query_end"])
    by_chance = (bits >= 1) & (bits < _STRONG_BITS) & ~np.all(is_length)
    counts = ("alignment_length", "query_start", "query_end")
    return {
        "evalue": (evalue < 0) | ((evalue >= _CHANCE_EVALUE) & ~by_chance),
        "bitscore": (bits > 0) & (bits < 1),
        "identity": (numbers["identity"] < 0) | (numbers["identity"] > 100),
        **{name: (numbers[name] < 0) | (numbers[name] % 1 != 0) for name in counts},
    }


def _queries(rows: pd.DataFrame, named: list[tuple[int, str]], missed: list[tuple[int, str]]) -> list[str]:
    """Format 7 also names the queries that found nothing: no row follows before the next name."""
    firsts = rows.drop_duplicates("query")
    before = np.searchsorted(rows["line"], [*(number for number, _ in named), np.inf])
    silent = [entry for entry, followers in zip(named, np.diff(before), strict=True) if not followers] + missed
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
