"""The default against simple transfers, on species whose whole genus is out of the reference.

Make the test set and its reference first, as docs/benchmarks.md shows.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from esgpfp import api
from esgpfp.core.arrays import entries, matrix, positions
from esgpfp.formats.annotation_rows import read_annotations
from esgpfp.formats.fasta import read_fasta
from esgpfp.formats.text import TextFile
from esgpfp.learning.calibration import calibration_error, reliability
from esgpfp.learning.card import HeldOut

METHODS = {
    "consensus": api.ScoreSettings(ancestors=True),
    "top hit": api.ScoreSettings(method="top"),
    "ESG, one level": api.ScoreSettings(method="esg"),
    "vote, bits": api.ScoreSettings(method="vote"),
    "vote, identity": api.ScoreSettings(method="vote", vote_weight="identity"),
}


def calibration(predictions: pd.DataFrame, truth: Path, reference: api.Reference) -> dict[str, float]:
    """Over the aspects in which a protein has a true term."""
    ontology, true = reference.ontology, read_annotations(truth, reference.ontology)
    cells = positions(predictions["protein"], true.proteins), ontology.find(predictions["term"])
    scores, high = (
        entries(matrix(*cells, values.to_numpy(float), true.terms.shape))
        for values in (predictions["score"], 1 + (predictions["confidence"] == "high"))
    )
    held_out = HeldOut(true.terms, ontology)
    errors = [calibration_error(reliability(*own)) for own in held_out.outcomes(scores)]
    right = np.concatenate([right[marks == 2] for marks, right in held_out.outcomes(high)])
    return {**dict(zip(("error MFO", "error BPO", "error CCO"), errors, strict=True)), "high right": right.mean()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--test", "--reference", "--ia", "--work"):
        parser.add_argument(name, type=Path, required=True)
    given = parser.parse_args()
    reference, work = api.Reference(given.reference), given.work
    sequences = {record.id: record.sequence for record in read_fasta(TextFile(given.test / "targets.fasta"))}
    species, truth = (pd.read_csv(given.test / name, sep="\t", comment="#") for name in ("species.tsv", "truth.tsv"))
    work.mkdir(exist_ok=True)
    rows, checks = [], {}
    for taxon, own in species.groupby("taxon")["protein"]:
        hits, answers = work / f"{taxon}.hits.tsv", work / f"{taxon}.truth.tsv"
        truth[truth["protein"].isin(own)].to_csv(answers, sep="\t", index=False)
        if not hits.exists():
            api.search(
                {name: sequences[name] for name in own},
                reference=reference,
                output=hits,
                settings=api.SearchSettings(levels=1),
            )
        runs = {name: api.score(hits, reference=reference, settings=settings) for name, settings in METHODS.items()}
        summary = api.evaluate(runs.values(), names=runs, truth=answers, reference=reference, ia=given.ia)
        rows.append(summary.query("aspect == 'all' and metric.str.startswith('confident')").assign(taxon=taxon))
        default = runs["consensus"]
        checks[f"{taxon} as {default.provenance.get('organism')}"] = calibration(
            default.predictions, answers, reference
        )
    measures = pd.concat(rows)
    table = measures.query("metric == 'confident_f'").pivot_table("value", "method", "taxon", sort=False)
    print(table.join(measures.pivot_table("value", "method", "metric")).round(3).to_string())
    print(pd.DataFrame(checks).T.round(3).to_string())


if __name__ == "__main__":
    main()
