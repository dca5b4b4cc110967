"""`esgpfp evaluate` beside cafaeval-protea, the fastest peer, on random predictions over a whole GO.

Install the peer in an environment of its own: pip install cafaeval-protea==0.1.0 pyarrow
"""

import argparse
from pathlib import Path

import numpy as np
from xopen import xopen

from esgpfp.formats.annotation_rows import read_annotations
from esgpfp.formats.obo import read_ontology
from esgpfp.formats.table import decimals, joined
from timing import ESGPFP, markdown, read_table, timed

ROWS_A_PROTEIN = 340


def write_case(folder: Path, proteins: int, ontology_file: Path, annotations_file: Path) -> None:
    """Real proteins' terms as the truth. Predictions are most of those, among terms drawn by their frequency."""
    ontology, random = read_ontology(ontology_file), np.random.default_rng(1)
    real = read_annotations(annotations_file, ontology).terms
    pool = ontology.propagate(real).indices
    (folder / "predictions").mkdir(parents=True)
    with (folder / "truth.tsv").open("wb") as truth, (folder / "predictions/p.tsv").open("wb") as predictions:
        for protein in range(proteins):
            own = real[[random.integers(real.shape[0])]].indices
            likely = np.concatenate(
                [own[random.random(len(own)) < 0.7], random.choice(real.indices, 200), random.choice(pool, 500)]
            )
            terms = likely[np.sort(np.unique(likely, return_index=True)[1])][:ROWS_A_PROTEIN]
            scores = np.maximum(random.random(len(terms)) ** np.where(np.isin(terms, own), 0.5, 4), 0.001)
            truth.write(joined([[f"P{protein}"] * len(own), ontology.ids.take(own)]))
            predictions.write(joined([[f"P{protein}"] * len(terms), ontology.ids.take(terms), decimals(scores, 3)]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ontology", type=Path, required=True)
    parser.add_argument("--annotations", type=Path, required=True, help="a GAF file to draw real terms from")
    parser.add_argument("--peer", type=Path, required=True, help="the cafaeval command of cafaeval-protea")
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--copies", type=int, default=30, help="the large case is the small one this many times")
    args = parser.parse_args()
    work, obo = args.work, args.work / "go.obo"
    truth, predictions, ia = work / "truth.tsv", work / "predictions/p.tsv", work / "ia.tsv"
    if not ia.exists():
        write_case(work, 5000, args.ontology, args.annotations)
        with xopen(args.ontology) as file:
            obo.write_text(file.read())
        timed(ESGPFP, "evaluate", truth, "--truth", truth, "--ontology", obo, "--write-ia", ia, "-o", work / "ours")

    rows = predictions.read_bytes().count(b"\n")
    ours = ESGPFP, "evaluate", "--ontology", obo, "--ia", ia, "-o", work / "ours", "--threads", 2
    peer = args.peer, obo, work / "predictions", truth, "-ia", ia, "-no_orphans", "-threads", 2
    peer += "-out_dir", work / "peer"
    costs = {("cafaeval-protea", rows): timed(*peer), ("esgpfp", rows): timed(*ours, predictions, "--truth", truth)}
    print("Fmax, ours:", read_table(work / "ours/summary.tsv").query("metric == 'fmax'")["value"].round(3).tolist())
    print("Fmax, peer:", read_table(work / "peer/evaluation_best_f.tsv")["f"].tolist())
    if args.copies > 1:
        for path in (truth, predictions):
            with (work / f"large_{path.name}").open("wb") as file:
                file.writelines(path.read_bytes().replace(b"P", b"P%d_" % copy) for copy in range(args.copies))
        costs["esgpfp", rows * args.copies] = timed(*ours, work / "large_p.tsv", "--truth", work / "large_truth.tsv")
    print(markdown([{"Program": name, "Rows": f"{size:,}", **cost.columns()} for (name, size), cost in costs.items()]))


if __name__ == "__main__":
    main()
