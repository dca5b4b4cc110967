"""Hawkins et al. 2006: Figures 1 and 2, with real PSI-BLAST, and what chance gives on the same measures."""

import random
from pathlib import Path

from experiments import figures
from experiments.bench import Bench, Methods, show, show_differences
from timing import read_table

SWEEP = (0, 0.01, 0.1, 1, 2, 3, 5, 10, 15, 20, 25, 50, 100)
TESTED = (0, 0.01, 10, 100)


def run(bench: Bench) -> None:
    hits, truth = bench.psiblast_sample
    variants: Methods = {
        "PFP with FAM": ["pfp", "--fam", bench.fam, "--top-k", 10],
        "PFP without FAM": ["pfp", "--no-fam", "--top-k", 10],
        "Top PSI-BLAST": ["top"],
    }
    methods: Methods = {
        f"{name} @{evalue}": [*options, "--ignore-better-than", evalue, "--max-evalue", 1000, "--min-score", 0]
        for name, options in variants.items()
        for evalue in SWEEP
    }
    predictions = bench.score(hits, methods)
    scored = bench.evaluate(hits.stem, predictions, truth, "--by-depth")
    with_fam = {name: path for name, path in predictions.items() if name.startswith("PFP with FAM")}
    chance = bench.evaluate(f"{hits.stem}_chance", with_fam, _swapped(truth), "--by-depth")

    for title, folder in (("Ignoring better hits", scored), ("By chance", chance)):
        show(title, read_table(folder / "summary.tsv").query("aspect == 'BPO'"), ["sequence_coverage", "proteins"])
    for evalue in TESTED:
        pair = f"method == 'PFP with FAM @{evalue}' and against.str.endswith('@{evalue}')"
        show_differences(scored, f"{pair} and metric == 'sequence_coverage'")
    figures.pfp(bench.args.figures / "pfp_paper.png", scored, chance)


def _swapped(truth: Path) -> Path:
    """The truth with each protein's terms given to another, so that a prediction can be right only by chance."""
    rows = read_table(truth)
    proteins = list(rows["protein"].unique())
    random.Random(1).shuffle(proteins)
    following = dict(zip(proteins, [*proteins[1:], proteins[0]], strict=True))
    swapped = truth.with_suffix(".swapped")
    rows.assign(protein=rows["protein"].map(following)).to_csv(swapped, sep="\t", index=False)
    return swapped
