"""The FAM file: `given term probability count`, for P(term | given)."""

from pathlib import Path

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Matrix, matrix
from esgpfp.core.reference import Reference
from esgpfp.formats.table import Table, guarded, joined, new_table, reference_header, settings_header
from esgpfp.formats.text import TextFile
from esgpfp.settings import FamSettings, FilePath

COLUMNS = ("given", "term", "probability", "count", "given_name", "term_name")


def write_associations(path: Path, associations: pd.DataFrame, reference: Reference, settings: FamSettings) -> None:
    """Each given term's associations, the strongest first."""
    rows = associations.sort_values(["given", "probability", "term"], ascending=[True, False, True])
    given, term = rows["given"].to_numpy(), rows["term"].to_numpy()
    ids, names = reference.ontology.ids, guarded(reference.ontology.names)
    columns = [ids.take(given), ids.take(term), rows["probability"], rows["count"]]
    with new_table(path, "fam", {**reference_header(reference), **settings_header(settings)}, COLUMNS) as table:
        table.write(joined([*columns, names.take(given), names.take(term)]))


def read_fam(path: FilePath, reference: Reference) -> Matrix:
    """Given x term. Rows for P(f | f) are ignored, since it is 1 by definition."""
    table = Table(TextFile(path), "fam", COLUMNS[:3])
    table.require_reference(reference)
    ontology = reference.ontology
    blocks = []
    for cells in table:
        block = {"probability": table.numbers(cells, "probability")}
        in_range = (block["probability"] >= 0) & (block["probability"] <= 1)
        cells.require(in_range, "the probability is outside 0 to 1; make the FAM again with `esgpfp fam`")
        for name in ("given", "term"):
            ids = table.text(cells, name)
            block[name] = ontology.find(ids)
            cells.require(block[name] >= 0, "the reference has no term {}; make the FAM from it again", ids)
        blocks.append(pd.DataFrame(block))
    rows = pd.concat(blocks).drop_duplicates(["given", "term"])
    rows = rows[(rows["given"] != rows["term"]) & (rows["probability"] > 0)]
    return matrix(rows["given"], rows["term"], np.asarray(rows["probability"]), (len(ontology), len(ontology)))
