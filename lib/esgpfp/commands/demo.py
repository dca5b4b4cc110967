import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

from esgpfp.commands.build import build
from esgpfp.commands.evaluate import evaluate
from esgpfp.commands.export import export
from esgpfp.commands.fam import fam
from esgpfp.commands.options import command, output
from esgpfp.commands.predict import predict
from esgpfp.commands.report import report
from esgpfp.commands.score import score
from esgpfp.runtime.errors import UsageError
from esgpfp.runtime.outputs import output_folder
from esgpfp.runtime.progress import log
from esgpfp.settings import BuildSettings, ExportSettings, FilePath, Resources, ScoreSettings, SearchSettings

if TYPE_CHECKING:
    import pandas as pd

DATA = Path(__file__).parent.parent / "demo_data"
# The cases of the ESG paper.
CASES = {"P76216": "AstB", "O15394": "NCAM2", "Q13976": "PRKG1", "P09619": "PDGFRB"}
ASPECTS = {"function": "molecular_function", "process": "biological_process", "location": "cellular_component"}
# Smaller than the default, to keep the demo short.
TRAIN_SIZE = 200
OTHER_METHODS = ("blend", "esg", "pfp", "top")
NAMED_FILES = ("fam.tsv", "pairs.tsv", "report.pdf", *(f"{method}.tsv" for method in OTHER_METHODS))


def demo(*, output: FilePath = "esgpfp-demo", resources: Resources = Resources()) -> str:
    """Run every step on a small slice of Swiss-Prot.

    Args:
        output: Where to put the results.
        resources: Cores and memory.

    >>> print(api.demo())
    <BLANKLINE>
    The most specific confident terms, with each protein's own entry left out:
    <BLANKLINE>
    P76216 (AstB)
      function  N-succinylarginine dihydrolase activity [GO:0009015] ...
    """
    folder = output_folder(output)
    reference, hits, predictions = folder / "reference", folder / "hits.tsv", folder / "predictions.tsv"
    if reference.exists():
        log.info(f"Using {reference}, which is already there")
    else:
        if taken := [name for name in NAMED_FILES if (folder / name).exists()]:
            raise UsageError(f"{folder / taken[0]} is not from the demo, and is in the way; give -o another folder")
        build(
            sequences=DATA / "sequences.fasta.gz",
            annotations=DATA / "annotations.tsv.gz",
            ontology=DATA / "go.obo.gz",
            output=reference,
            settings=BuildSettings(train_size=TRAIN_SIZE),
            resources=resources,
        )
    fam(reference=reference, output=folder / "fam.tsv", resources=resources)
    searching = SearchSettings(exclude_self=True)
    results = predict(
        DATA / "queries.fasta", reference=reference, output=folder, searching=searching, resources=resources
    )
    others = {method: folder / f"{method}.tsv" for method in OTHER_METHODS}
    for method, path in others.items():
        score(hits, reference=reference, output=path, settings=ScoreSettings(method=method), resources=resources)
    metrics = evaluate(
        [predictions, *others.values()],
        names=["consensus", *others],
        truth=DATA / "truth.tsv",
        reference=reference,
        output=folder / "evaluation",
        resources=resources,
    )
    export(predictions, reference=reference, output=folder / "pairs.tsv", settings=ExportSettings(format="pairs"))
    report(predictions, hits=hits, reference=reference, output=folder / "report.pdf")
    return _account(folder, results.summary, metrics)


def _account(folder: Path, summary: "pd.DataFrame", metrics: "pd.DataFrame") -> str:
    lines = ["", "The most specific confident terms, with each protein's own entry left out:"]
    for row in summary.to_dict("records"):
        lines += ["", f"{row['protein']} ({CASES[row['protein']]})"]
        for label, aspect in ASPECTS.items():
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


COMMAND = command(demo, output("DIR", default="esgpfp-demo"), resources=Resources)
