"""`demo`: every step, on a slice of Swiss-Prot that ships with the package."""

import textwrap
from pathlib import Path

import pandas as pd

from esgpfp.ontology import ASPECT_NAMES
from esgpfp.progress import log
from esgpfp.settings import BuildSettings, ExportSettings, FilePath, Resources, ScoreSettings, SearchSettings
from esgpfp.steps.associating import fam
from esgpfp.steps.building import build
from esgpfp.steps.evaluating import evaluate
from esgpfp.steps.exporting import export
from esgpfp.steps.reporting import report
from esgpfp.steps.scoring import predict, score

DATA = Path(__file__).parent.parent / "demo_data"
# The cases of the ESG paper.
CASES = {"P76216": "AstB", "O15394": "NCAM2", "Q13976": "PRKG1", "P09619": "PDGFRB"}
# Smaller than the defaults, to keep the demo short.
TRAIN_SIZE = 200
HITS_PER_LEVEL = 20


def demo(*, output: FilePath = "esgpfp-demo", resources: Resources = Resources()) -> str:
    """Predict four proteins, each without its own entry, and give a short account."""
    folder = Path(output)
    reference, hits, predictions = folder / "reference", folder / "hits.tsv", folder / "predictions.tsv"
    if reference.exists():
        log.info(f"Using {reference}, which is already there")
    else:
        build(
            sequences=DATA / "sequences.fasta.gz",
            annotations=DATA / "annotations.tsv.gz",
            ontology=DATA / "go.obo.gz",
            output=reference,
            settings=BuildSettings(train_size=TRAIN_SIZE),
            resources=resources,
        )
    fam(reference=reference, output=folder / "fam.tsv")
    searching, scoring = SearchSettings(hits_per_level=HITS_PER_LEVEL, exclude_self=True), ScoreSettings(method="esg")
    predict(
        DATA / "queries.fasta",
        reference=reference,
        output=folder,
        searching=searching,
        scoring=scoring,
        resources=resources,
    )
    others = {method: folder / f"{method}.tsv" for method in ("pfp", "top", "blend")}
    for method, path in others.items():
        score(hits, reference=reference, output=path, settings=ScoreSettings(method=method), resources=resources)
    metrics = evaluate(
        [predictions, *others.values()],
        names=["esg", *others],
        truth=DATA / "truth.tsv",
        reference=reference,
        output=folder / "evaluation",
        resources=resources,
    )
    export(predictions, reference=reference, output=folder / "pairs.tsv", settings=ExportSettings(format="pairs"))
    report(predictions, hits=hits, reference=reference, output=folder / "report.pdf")
    return _account(folder, metrics)


def _account(folder: Path, metrics: pd.DataFrame) -> str:
    lines = ["", "ESG's most specific confident terms, with each protein's own entry left out:"]
    for row in pd.read_csv(folder / "summary.tsv", sep="\t", comment="#", keep_default_na=False).to_dict("records"):
        lines += ["", f"{row['protein']} ({CASES[row['protein']]})"]
        for label, aspect in zip(("function", "process", "location"), ASPECT_NAMES, strict=True):
            terms = "; ".join(row[aspect].split("; ")[:3]) or "-"
            lines += textwrap.wrap(terms, 100, initial_indent=f"  {label:10}", subsequent_indent=" " * 12)
    fmax = metrics[(metrics["metric"] == "fmax") & (metrics["aspect"] == "all")]
    scores = ", ".join(f"{method} {value:.2f}" for method, value in zip(fmax["method"], fmax["value"], strict=True))
    lines += [
        "",
        f"Fmax against their Swiss-Prot terms: {scores}",
        f"Open {folder / 'report.pdf'} to see the evidence.",
    ]
    return "\n".join(lines)
