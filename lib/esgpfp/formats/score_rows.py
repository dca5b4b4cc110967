"""Predictions from any program, as blocks of rows with `protein`, `term`, `score` and `confidence`."""

import zipfile
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from esgpfp.core.arrays import Array, positions, strings, to_numpy
from esgpfp.core.identifiers import accessions
from esgpfp.core.vocabulary import BASES, CONFIDENCES, LEFT_OUT
from esgpfp.formats.annotation_rows import evidence_codes, negated
from esgpfp.formats.cells import Cells
from esgpfp.formats.table import Table, table_kind
from esgpfp.formats.term_layout import Layout, find_layout
from esgpfp.formats.term_table import TermTable
from esgpfp.formats.text import TextFile
from esgpfp.runtime.errors import InputError, examples
from esgpfp.runtime.progress import log
from esgpfp.settings import FilePath

_WANTED = "predictions: a table of protein, GO term and score"


def members(path: FilePath) -> Iterator[tuple[str | None, TextFile]]:
    """The file itself, or each file of a zip archive with its name there."""
    if not (Path(path).is_file() and zipfile.is_zipfile(path)):
        yield None, TextFile(path)
        return
    try:
        with zipfile.ZipFile(path) as archive:
            for name in sorted(archive.namelist()):
                hidden = any(part.startswith((".", "__MACOSX")) for part in name.split("/"))
                if not (hidden or name.endswith("/")):
                    yield name, TextFile(f"{path} ({name})", archive.open(name))
    except (zipfile.BadZipFile, RuntimeError, NotImplementedError) as error:
        raise InputError(f"the zip archive cannot be read ({error}); make it again", path) from error


def read_models(path: FilePath, expected: pa.Array) -> dict[str, Iterator[pd.DataFrame]]:
    """The rows of each CAFA model in a zipped submission, or of a plain file under the key ""."""
    files = members(path)
    name, file = next(files, ("", None))
    if file is None:
        raise InputError("the zip archive is empty; make it again", path)
    if name is None:
        return {"": read_score_rows(file, expected)}
    models = sorted({_model(member) for _, member in chain([(name, file)], files)})
    return {model if len(models) > 1 else "": _rows_of_model(path, model, expected) for model in models}


def _model(file: TextFile) -> str:
    lines = (line.split() for line in file.head[:2])
    return " ".join(words[1] for words in lines if len(words) == 2 and words[0] in ("AUTHOR", "MODEL"))


def _rows_of_model(path: FilePath, model: str, expected: pa.Array) -> Iterator[pd.DataFrame]:
    for _, file in members(path):
        if _model(file) == model:
            yield from read_score_rows(file, expected)


def read_score_rows(file: TextFile, expected: pa.Array | None = None) -> Iterator[pd.DataFrame]:
    """`expected` are proteins that the file should name. With no scores, as in GAF, every term has the score 1."""
    if table_kind(file) not in (None, "benchmark"):
        yield from _our_rows(Table(file, "predictions", ("protein", "term", "score")))
        return
    layout = find_layout(file, _WANTED, expected)
    for pairs in TermTable(layout, scored=True):
        score = _in_range(pairs.score, pairs.cells, pairs.row, layout) if layout.has_scores else np.ones(len(pairs.row))
        columns = {"protein": pairs.protein, "term": pairs.term, "score": score}
        if layout.columns.keys() & {"evidence", "qualifier"}:
            columns |= {"evidence": evidence_codes(pairs, layout), "negated": negated(pairs, layout)}
        yield pa.table(columns).to_pandas().assign(confidence=np.int8(-1))
    if not layout.has_scores:
        log.info(f"{file.path} has no scores, so each of its terms counts as 1")


def _our_rows(table: Table) -> Iterator[pd.DataFrame]:
    for cells in table:
        protein, term, basis = (table.text(cells, name) for name in ("protein", "term", "basis"))
        cells.require(positions(basis, strings(["", *BASES])) >= 0, "the row is cut short at {}; make it again", basis)
        columns = {
            "protein": protein,
            "term": term,
            "score": _in_range(table.numbers(cells, "score"), cells, np.arange(len(cells))),
            "confidence": positions(table.text(cells, "confidence"), strings(CONFIDENCES)).astype(np.int8),
            "own": _from_own_entry(protein, table.text(cells, "support"), basis),
        }
        rows = pa.table(columns).to_pandas()
        yield rows.assign(implies=True) if LEFT_OUT in table.header else rows


def _from_own_entry(protein: pa.Array, support: pa.Array, basis: pa.Array) -> Array:
    """Whether an identical entry has the term by experiment, or the best hit with it is the protein itself."""
    best = pc.list_element(pc.split_pattern(support, ",", max_splits=1), 0)
    return to_numpy(pc.or_(pc.equal(basis, "known"), pc.equal(best, accessions(protein))))


def _in_range(scores: Array, cells: Cells, row: Array, layout: Layout | None = None) -> Array:
    if len(bad := np.flatnonzero((scores < 0) | (scores > 1))):
        problem = f"scores must lie between 0 and 1, but some are {examples(f'{own:g}' for own in scores[bad])}"
        other = f", or give {layout.sheet.option('score=N')}, where N is another column or none" if layout else ""
        raise cells.lines.error(row[bad[0]], f"{problem}; rescale them{other}")
    return scores
