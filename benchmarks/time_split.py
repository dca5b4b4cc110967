"""The blend on proteins of the reference that gained their first experimental terms later. Settings are chosen here."""

import argparse
from pathlib import Path

import pandas as pd

from esgpfp import api
from esgpfp.core.arrays import positions
from esgpfp.formats.annotation_rows import read_annotations
from new_genome import calibration


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reference", type=Path, required=True, help="trained for the blend")
    parser.add_argument("--truth", type=Path, required=True, help="a table of protein and term")
    given = parser.parse_args()
    reference, rows = api.Reference(given.reference), {}
    ids = read_annotations(given.truth, reference.ontology).proteins
    sequences = reference.sequences.take(reference.sequence_of[positions(ids, reference.proteins)])
    queries, blend = dict(zip(ids.to_pylist(), sequences.to_pylist(), strict=True)), api.ScoreSettings(method="blend")
    for name, exclude_self in (("as new proteins", True), ("with their own entries", False)):
        searching = api.SearchSettings(exclude_self=exclude_self)
        results = api.predict(queries, reference=reference, searching=searching, scoring=blend)
        fmax = api.evaluate(results, truth=given.truth, reference=reference).query("metric == 'fmax'")
        rows[name] = dict(fmax[["aspect", "value"]].to_numpy()) | calibration(
            results.predictions, given.truth, reference
        )
    print(pd.DataFrame(rows).round(4).to_string())


if __name__ == "__main__":
    main()
