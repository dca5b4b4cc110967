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
from esgpfp.core.vocabulary import BASES, CONFIDENCES
from esgpfp.formats.annotation_rows import read_annotation_rows
from esgpfp.formats.cells import Cells
from esgpfp.formats.gaf import consortium_columns
from esgpfp.formats.table import Table, table_kind
from esgpfp.formats.term_table import find_layout, read_pairs
from esgpfp.formats.text import TextFile
from esgpfp.runtime.errors import InputError, examples
from esgpfp.runtime.progress import log
from esgpfp.settings import FilePath

_CAFA_LINES = ("AUTHOR ", "AUTHOR\t", "MODEL ", "MODEL\t", "KEYWORDS ", "KEYWORDS\t", "ACCURACY ")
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


def read_models(path: FilePath) -> dict[str, Iterator[pd.DataFrame]]:
    """The rows of each CAFA model in a zipped submission, or of a plain file under the key ""."""
    files = members(path)
    name, file = next(files, ("", None))
    if file is None:
        raise InputError("the zip archive is empty; make it again", path)
    if name is None:
        return {"": read_score_rows(file)}
    models = sorted({_model(member) for _, member in chain([(name, file)], files)})
    return {model if len(models) > 1 else "": _rows_of_model(path, model) for model in models}


def _model(file: TextFile) -> str:
    lines = (line.split() for line in file.head[:2])
    return " ".join(words[1] for words in lines if len(words) == 2 and words[0] in ("AUTHOR", "MODEL"))


def _rows_of_model(path: FilePath, model: str) -> Iterator[pd.DataFrame]:
    for _, file in members(path):
        if _model(file) == model:
            yield from read_score_rows(file)


def read_score_rows(file: TextFile) -> Iterator[pd.DataFrame]:
    """A format with no scores, such as GAF or eggNOG-mapper's, gives every term the score 1."""
    if consortium_columns(file):
        for rows in read_annotation_rows(file):
            stated = rows[~rows["negated"] & (rows["evidence"] != "ND")]
            yield stated[["protein", "term"]].assign(score=1.0, confidence=np.int8(-1))
        return
    is_cafa = file.first_line.startswith("AUTHOR")
    if is_cafa and all(line.startswith((*_CAFA_LINES, "END")) or not line for line in file.head):
        return
    ours = None if table_kind(file) in (None, "benchmark") else Table(file, "predictions", ("protein", "term", "score"))
    layout = find_layout(file, _WANTED)
    score_column = layout.score_column
    if score_column is None:
        log.info(f"{file.path} has no scores, so each of its terms counts as 1")
    for pairs in read_pairs(file, layout, skip=r"^(END\s*$|(AUTHOR|MODEL|KEYWORDS|ACCURACY)\s)" if is_cafa else None):
        cells, confidence = pairs.cells, np.full(len(pairs.cells), -1, np.int8)
        own = {}
        if ours is not None:
            ours.require_whole(cells)
            basis = ours.text(cells, "basis")
            cells.require(
                positions(basis, strings(["", *BASES])) >= 0, "the row is cut short at {}; make it again", basis
            )
            confidence = positions(ours.text(cells, "confidence"), strings(CONFIDENCES)).astype(np.int8)
            own["own"] = _from_own_entry(ours.text(cells, "protein"), ours.text(cells, "support"), basis)[pairs.row]
        score = np.ones(len(cells)) if score_column is None else _scores(cells, score_column)
        columns = {"protein": pairs.protein, "term": pairs.term, "score": score[pairs.row]}
        yield pa.table({**columns, "confidence": confidence[pairs.row], **own}).to_pandas()


def _from_own_entry(protein: pa.Array, support: pa.Array, basis: pa.Array) -> Array:
    """Whether an identical entry has the term by experiment, or the best hit with it is the protein itself."""
    best = pc.list_element(pc.split_pattern(support, ",", max_splits=1), 0)
    return to_numpy(pc.or_(pc.equal(basis, "known"), pc.equal(best, accessions(protein))))


def _scores(cells: Cells, column: int) -> Array:
    scores = cells.numbers(column, "score")
    if len(bad := np.flatnonzero((scores < 0) | (scores > 1))):
        such_as = examples(f"{score:g}" for score in scores[bad])
        raise cells.lines.error(bad[0], f"scores must lie between 0 and 1, but some are {such_as}; rescale them")
    return scores
