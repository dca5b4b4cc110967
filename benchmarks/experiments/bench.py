"""The reference, targets and searches that the experiments share, and the commands that make them."""

import argparse
import random
from collections.abc import Collection
from functools import cached_property
from pathlib import Path

import pandas as pd

from timing import markdown, once, read_table, with_interval, write_subset

SPECIES = {
    3702: "A. thaliana", 6239: "C. elegans", 7227: "D. melanogaster", 7955: "D. rerio", 83333: "E. coli",
    9606: "H. sapiens", 10090: "M. musculus", 10116: "R. norvegicus", 559292: "S. cerevisiae",
}  # fmt: skip
E_COLI, HUMAN = 83333, 9606
EXACT = ["funsim", "precision", "recall", "terms_predicted"]
PSIBLAST_PART = 20  # targets in one search, so that a stopped run loses little

Methods = dict[str, list[object]]  # by name, the words after `score --method`


class Bench:
    def __init__(self, args: argparse.Namespace):
        self.args, self.work = args, args.work
        self.files = self.source(args.swissprot / "sequences.fasta", args.swissprot / "annotations.tsv")
        plain = args.reference or self.make("plain", "build", *self.files, "--neighbors", "--no-train")
        # The papers count every annotation as true, so PFP's expected accuracy is fitted on all of them.
        self.reference = self.make("reference", "build", "--from", plain, "--labels", "all", "--train-size", 3000)
        self.fam = self.make("fam.tsv", "fam", "-r", self.reference)
        self.benchmark = self.draw("benchmark")
        self.hits = self.search("all", self.benchmark / "targets.fasta", self.reference)
        # Information accretion is computed once, since each evaluation would otherwise do it again.
        truth, self.ia = self.benchmark / "truth.tsv", self.work / "ia.tsv"
        self.make("ia", "evaluate", truth, "--truth", truth, "-r", self.reference, "--write-ia", self.ia)

    def source(self, sequences: Path, annotations: Path) -> tuple[object, ...]:
        return "--sequences", sequences, "--annotations", annotations, "--ontology", self.args.ontology

    def make(self, name: str, *command: object) -> Path:
        return once(self.work / name, *command)

    def draw(self, name: str, *options: object) -> Path:
        """The ESG paper's rule: 200 proteins of each species, each with an annotated hit."""
        species = (f"--species={taxon}" for taxon in SPECIES)
        return self.make(name, "benchmark", *self.files, *species, "--require-hit", *options)

    def search(self, name: str, queries: Path, reference: Path, *options: object) -> Path:
        return self.make(f"{name}.hits", "search", queries, "-r", reference, "--exclude-self", *options)

    def score(self, hits: Path, methods: Methods, reference: Path | None = None) -> dict[str, Path]:
        command = "score", hits, "-r", reference or self.reference, "--method"
        return {name: self.make(f"{hits.stem}/{name}.tsv", *command, *options) for name, options in methods.items()}

    def evaluate(self, name: str, predictions: dict[str, Path], truth: Path, *options: object) -> Path:
        names = (f"--name={method}" for method in predictions)
        given = "--truth", truth, "-r", self.reference, "--ia", self.ia, "--bootstrap", 1000
        return self.make(f"{name}.scored", "evaluate", *predictions.values(), *names, *given, *options)

    def subset(self, name: str, proteins: Collection[str]) -> tuple[Path, Path]:
        return write_subset(self.benchmark / "targets.fasta", self.benchmark / "truth.tsv", proteins, self.work / name)

    @cached_property
    def psiblast_sample(self) -> tuple[Path, Path]:
        """Real PSI-BLAST's hits, up to E = 1000, for a sample of the targets; and the sample's truth."""
        reference = self.make(
            "psiblast_reference", "build", "--from", self.reference, "--engine", "psiblast", "--no-train"
        )
        targets = list(read_table(self.benchmark / "species.tsv")["protein"])
        random.Random(1).shuffle(targets)
        targets, parts = targets[: self.args.psiblast_sample], []
        for start in range(0, len(targets), PSIBLAST_PART):
            queries, _ = self.subset("part", targets[start : start + PSIBLAST_PART])
            parts.append(self.search(f"psiblast_{start}", queries, reference, "--levels", 1, "--max-hits", 5000))
        return self.make(f"sweep_{len(targets)}.hits", "merge", *parts), self.subset("sweep", targets)[1]


def show(title: str, rows: pd.DataFrame, metrics: list[str]) -> None:
    """Rows of an evaluation's summary, as a table of method and metric."""
    table: dict[str, dict[str, object]] = {}
    for row in rows[rows["metric"].isin(metrics)].itertuples():
        table.setdefault(row.method, {title: row.method})[row.metric] = with_interval(row)
    print(markdown(list(table.values())), flush=True)


def show_differences(scored: Path, query: str) -> None:
    """Some of an evaluation's paired tests."""
    print(read_table(scored / "comparisons.tsv").query(query).round(4).to_string(index=False), "\n", flush=True)
