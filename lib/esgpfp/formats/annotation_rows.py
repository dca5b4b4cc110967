"""Annotations in any format that we read, as blocks of uniform rows.

The columns are `protein`, `term`, `evidence` ("" if unknown), `taxon` (0), `date` (as 20140131, or 0) and
`negated`.
"""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from esgpfp.core.annotations import Annotations, Ledger, collect
from esgpfp.core.arrays import Array, strings, to_numpy
from esgpfp.core.ontology import Ontology
from esgpfp.formats.table import table_kind
from esgpfp.formats.term_layout import Layout, find_layout
from esgpfp.formats.term_table import Pairs, TermTable
from esgpfp.formats.text import TextFile
from esgpfp.formats.uniprot import is_uniprot, read_uniprot
from esgpfp.settings import FilePath

_WANTED = "annotations: a GAF file, or a table of proteins and GO terms"


def read_annotations(
    path: FilePath, ontology: Ontology, *, evidence: str = "all", expected: pa.Array | None = None
) -> Annotations:
    """All of a file's annotations, with a report of what was left out."""
    ledger = Ledger(path)
    annotations = collect(read_annotation_rows(TextFile(path), expected), ontology, ledger, evidence=evidence)
    ledger.report()
    return annotations


def read_annotation_rows(
    file: TextFile, expected: pa.Array | None = None, *, named: bool = False
) -> Iterator[pd.DataFrame]:
    """`expected` are proteins that the file should name. If `named`, a GAF file's rows also have `gene` and `name`."""
    if is_uniprot(file):
        yield from (entries.annotations for entries in read_uniprot(file))
        return
    if table_kind(file) not in (None, "benchmark"):
        raise file.wrong_kind(_WANTED)
    layout = find_layout(file, _WANTED, expected)
    for pairs in TermTable(layout, scored=False):
        _refuse_scores(pairs, layout)
        names = {role: _field(pairs, layout, role) for role in ("gene", "name") if named and role in layout.columns}
        columns = {"protein": pairs.protein, "term": pairs.term, "evidence": evidence_codes(pairs, layout)}
        dates = _whole_numbers(_field(pairs, layout, "date"), r"(\d{4})-?(\d\d)-?(\d\d)(?:[T ].*)?")
        columns |= {"taxon": _taxa(pairs, layout), "date": np.maximum(dates, 0), "negated": negated(pairs, layout)}
        yield pa.table(columns | names).to_pandas()


def evidence_codes(pairs: Pairs, layout: Layout) -> pa.Array:
    """In capitals, without a source after a colon, and with ECO classes as GO's codes."""
    evidence = _field(pairs, layout, "evidence")
    if "properties" in layout.columns:  # GPAD may state the code
        stated = pc.extract_regex(_field(pairs, layout, "properties"), r"go_evidence=(?P<code>\w+)")
        evidence = pc.coalesce(stated.flatten()[0], evidence)
    coded = evidence.dictionary_encode()
    return strings([_go_code(text.upper().rstrip(".")) for text in coded.dictionary.to_pylist()]).take(coded.indices)


def _go_code(evidence: str) -> str:
    if not evidence.startswith("ECO:"):
        return evidence.partition(":")[0]
    from goatools.anno.eco2group import ECO2GRP

    return ECO2GRP.get(evidence, evidence)


def negated(pairs: Pairs, layout: Layout) -> Array:
    return to_numpy(pc.match_substring_regex(_field(pairs, layout, "qualifier"), r"(?i)(^|[^a-z])not($|[^a-z])"))


def _field(pairs: Pairs, layout: Layout, role: str) -> pa.Array:
    if role not in layout.columns:
        return pa.repeat("", len(pairs.row))
    return pairs.cells.text(layout.columns[role]).take(pairs.row)


def _refuse_scores(pairs: Pairs, layout: Layout) -> None:
    """Taken as true, a method's weakest guesses would count as much as its best."""
    if len(unsure := np.flatnonzero(~np.isnan(pairs.score) & (pairs.score != 1))):
        problem = f"has the score '{pairs.score[unsure[0]]:g}', as predictions do; check the order of the arguments"
        remedy = f"or give {layout.sheet.option('score=none')} if every row is true"
        raise pairs.cells.lines.error(pairs.row[unsure[0]], f"{problem}, {remedy}")


def _taxa(pairs: Pairs, layout: Layout) -> Array:
    texts = _field(pairs, layout, "taxon")
    taxa = _whole_numbers(texts, r"(?:(?:NCBI)?taxon:)?(\d{0,9})(?:[.,]0+)?(?:\|.*)?")
    if (taxa < 0).any():
        bad = int(np.argmin(taxa))
        problem = f"the taxon {texts[bad].as_py()[:40]!r} is no NCBI id"
        raise pairs.cells.lines.error(
            pairs.row[bad], f"{problem}; give a number, or {layout.sheet.option('taxon=none')}"
        )
    return taxa


def _whole_numbers(texts: pa.Array, pattern: str) -> Array:
    """The digits that the pattern captures: 0 for none, and -1 where it does not match."""
    coded = texts.dictionary_encode()
    matches = (re.fullmatch(pattern, text, re.IGNORECASE | re.ASCII) for text in coded.dictionary.to_pylist())
    numbers = [int("".join(match.groups()) or 0) if match else -1 for match in matches]
    return np.array(numbers, np.int32)[to_numpy(coded.indices)]
