"""Small tables that pair a name with a value: information accretion, groups, genes, taxa and domains."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from esgpfp.core.arrays import Array, positions, to_numpy
from esgpfp.core.identifiers import accessions
from esgpfp.core.ontology import Ontology
from esgpfp.formats.cells import WHITESPACE, Cells, content
from esgpfp.formats.table import joined, open_output
from esgpfp.formats.text import TextFile
from esgpfp.runtime.errors import InputError, examples
from esgpfp.runtime.progress import count, log
from esgpfp.settings import FilePath


def _cells(path: FilePath, wanted: str, comments: tuple[str, ...] = ("#",)) -> Iterator[Cells]:
    file = TextFile(path)
    if file.first_line.startswith((">", "format-version", "<")):
        raise file.wrong_kind(wanted)
    rows = [line for line in file.head if line.strip() and not line.startswith(comments)]
    delimiter = next((mark for mark in "\t;," if 2 * sum(mark in row for row in rows) > len(rows)), WHITESPACE)
    for lines in file:
        yield Cells.split(content(lines, *comments), delimiter)


def read_values(path: FilePath, what: str) -> pd.DataFrame:
    """Rows of `protein` (by accession) and `value`. A header row, which matches no protein, does no harm."""
    blocks = [
        pd.DataFrame({"protein": to_numpy(accessions(cells.text(0))), "value": to_numpy(cells.text(1))})
        for cells in _cells(path, f"a table of protein and {what}")
    ]
    rows = pd.concat(blocks).drop_duplicates()
    return rows[rows["value"] != ""]


def values_for(proteins: Array, path: FilePath, what: str) -> pd.Series:
    """Each protein's one value, or NaN. Says how many have none."""
    rows = read_values(path, what)
    names = to_numpy(accessions(proteins))
    matching = rows[rows["protein"].isin(names)]
    if len(names) and matching.empty:
        message = f"names none of the proteins: it has {examples(rows['protein'])}, not {examples(names)}"
        raise InputError(f"{message}; put the protein first and its {what} second", path)
    if len(torn := matching["protein"][matching["protein"].duplicated()]):
        raise InputError(f"gives more than one {what} for {examples(torn.unique())}; keep one", path)
    values = matching.set_index("protein")["value"].reindex(names)
    if len(missing := values.index[values.isna()]):
        log.info(f"{path} gives no {what} for {count(len(missing), 'protein')}, such as {examples(missing)}")
    return values


def read_ia(path: FilePath, ontology: Ontology) -> Array:
    """Each term's information accretion. A term that the file lacks weighs 0."""
    weights, others = np.full(len(ontology), np.nan), 0
    for cells in _cells(path, "a table of GO term and information accretion"):
        terms = positions(pc.ascii_upper(cells.text(0)), ontology.ids)
        others += int((terms < 0).sum())
        cells = cells.where(terms >= 0)
        values = cells.numbers(1, "weight")
        cells.require((values > -1e-6) & (values < 1e6), "the weight is out of range; give information accretion")
        weights[terms[terms >= 0]] = np.maximum(values, 0)
    if others:
        log.info(f"{path}: left out {count(others, 'row')} that name no current term")
    missing = np.isnan(weights)
    if missing.all():
        raise InputError("has no term of this ontology; give a table of GO term and information accretion", path)
    if missing.any():
        log.info(f"{path} lacks {count(missing.sum(), 'term')} of the ontology, which get weight 0")
    return np.nan_to_num(weights)


def write_ia(path: Path, weights: Array, ontology: Ontology) -> None:
    """As CAFA publishes it, with no header."""
    with open_output(path) as file:
        file.write(joined([ontology.ids, weights.round(9)]))


def read_pfam2go(path: FilePath, ontology: Ontology) -> pd.DataFrame:
    """Rows of `family` and `term`, from InterPro's pfam2go."""
    file = TextFile(path)
    matches = (re.fullmatch(r"Pfam:(\w+) .*; (GO:\d+)\s*", line) for _, line in file.numbered())
    rows = pd.DataFrame([match.groups() for match in matches if match], columns=["family", "term"])
    if rows.empty:
        raise file.wrong_kind("InterPro's pfam2go")
    rows["term"] = ontology.find(rows["term"])
    if unknown := int((rows["term"] < 0).sum()):
        log.info(f"{path}: left out {count(unknown, 'row')} with an unknown or obsolete term")
    return rows[rows["term"] >= 0]
