"""Annotations in any format that we read, as blocks of uniform rows.

The columns are `protein`, `term`, `evidence` ("" if unknown), `taxon` (0), `date` (as 20140131, or 0) and
`negated`.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from esgpfp.core.annotations import Annotations, Ledger, collect
from esgpfp.core.arrays import Array, strings, to_numpy
from esgpfp.core.ontology import Ontology
from esgpfp.formats.cells import Cells
from esgpfp.formats.gaf import consortium_columns, go_codes, read_consortium
from esgpfp.formats.table import table_kind
from esgpfp.formats.term_table import NO_VALUE, Layout, find_layout, read_pairs
from esgpfp.formats.text import TextFile
from esgpfp.formats.uniprot import Entry, is_uniprot, read_uniprot
from esgpfp.settings import FilePath

_WANTED = "annotations: a GAF file, or a table of proteins and GO terms"
_ROLES = ("evidence", "taxon", "qualifier", "date")
_EVIDENCE_CODE = re.compile(r"EXP|[IH][A-Z]{1,2}|[TN]AS|RCA|ND|ECO:\d+", re.IGNORECASE)


def read_annotations(path: FilePath, ontology: Ontology, *, evidence: str = "all") -> Annotations:
    """All of a file's annotations, with a report of what was left out."""
    ledger = Ledger(path)
    annotations = collect(read_annotation_rows(TextFile(path)), ontology, ledger, evidence=evidence)
    ledger.report()
    return annotations


def read_annotation_rows(file: TextFile, *, named: bool = False) -> Iterator[pd.DataFrame]:
    """If `named`, the rows of a GAF file also have `gene` and `name`."""
    if is_uniprot(file):
        yield from entry_rows(read_uniprot(file))
    elif columns := consortium_columns(file):
        for cells, fields in read_consortium(file, columns, named):
            yield _uniform(cells, np.arange(len(cells)), fields)
    else:
        if table_kind(file) not in (None, "benchmark"):
            raise file.wrong_kind(_WANTED)
        layout = find_layout(file, _WANTED)
        places = {role: place for role, place in _columns(layout).items() if role in _ROLES}
        for pairs in read_pairs(file, layout):
            if layout.score_column is not None:
                _refuse_scores(pairs.cells, layout.score_column)
            fields = {role: pairs.cells.text(place).take(pairs.row) for role, place in places.items()}
            yield _uniform(pairs.cells, pairs.row, {**fields, "protein": pairs.protein, "term": pairs.term})


def entry_rows(entries: Iterable[Entry]) -> Iterator[pd.DataFrame]:
    rows = ((entry.record.id, term, code, entry.taxon) for entry in entries for term, code in entry.terms)
    while block := list(islice(rows, 100_000)):
        yield pd.DataFrame(block, columns=["protein", "term", "evidence", "taxon"]).assign(date=0, negated=False)


def _refuse_scores(cells: Cells, column: int) -> None:
    """Taken as true, a method's weakest guesses would count as much as its best."""
    scores = cells.text(column)
    problem = "has the score {}, as predictions do; check the order of the arguments"
    certain = pc.invert(pc.match_substring_regex(scores, r"^0?[.,]0*[1-9]\d*$"))
    cells.require(certain, f"{problem}, or remove the scores if every row is true", scores)


def _columns(layout: Layout) -> dict[str, int]:
    """With no header, an evidence code may follow the term, and a taxon may follow that."""
    after = layout.terms[0] + 1
    if not (len(layout.sample) > after and _EVIDENCE_CODE.fullmatch(layout.sample[after])):
        return layout.columns
    has_taxon = re.fullmatch(r"(taxon:)?\d*", "".join(layout.sample[after + 1 : after + 2]))
    return {"evidence": after, "taxon": after + 1} if has_taxon else {"evidence": after}


def _uniform(cells: Cells, row: Array, fields: dict[str, pa.Array]) -> pd.DataFrame:
    blank = pa.repeat("", len(row))
    evidence, taxon, qualifier, date = (fields.get(role, blank) for role in _ROLES)
    taxa = _whole_numbers(taxon, r"(?:(?:NCBI)?taxon:)?(\d{1,9})(?:[.,]0+)?(?:\|.*)?")
    if (taxa < 0).any():
        bad = int(np.argmin(taxa))
        raise cells.lines.error(row[bad], f"the taxon {taxon[bad].as_py()[:40]!r} is no NCBI id; give a number")
    table = {
        "protein": fields["protein"],
        "term": fields["term"],
        "evidence": go_codes(evidence),
        "taxon": taxa,
        "date": np.maximum(_whole_numbers(date, r"(\d{4})-?(\d\d)-?(\d\d)(?:[T ].*)?"), 0),
        "negated": pc.match_substring_regex(qualifier, r"(?i)(^|[^a-z])not($|[^a-z])"),
    }
    return pa.table(table | {role: fields[role] for role in ("gene", "name") if role in fields}).to_pandas()


def _whole_numbers(texts: pa.Array, pattern: str) -> Array:
    """The digits that the pattern captures: 0 for an empty cell, and -1 where it does not match."""
    coded = strings(texts).dictionary_encode()
    numbers = [
        int("".join(match.groups()))
        if (match := re.fullmatch(pattern, text, re.IGNORECASE | re.ASCII))
        else -(text.upper() not in NO_VALUE)
        for text in coded.dictionary.to_pylist()
    ]
    return np.array(numbers, np.int32)[to_numpy(coded.indices)]
