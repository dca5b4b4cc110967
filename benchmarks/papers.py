"""The experiments of the ESG (2009) and PFP (2006) papers, repeated with esgpfp's own commands.

Each target is predicted with its own entry and identical sequences left out. Results that are already in the
work folder are used again, so a stopped run goes on. docs/papers.md describes the data and the outcome.
"""

import argparse
import random
from pathlib import Path

import pandas as pd

import paper_figures
from esgpfp.formats.fasta import read_fasta, write_fasta
from esgpfp.formats.text import TextFile
from esgpfp.steps.demo import DATA as CASES
from timing import markdown, once, read_table

SPECIES = {
    3702: "A. thaliana", 6239: "C. elegans", 7227: "D. melanogaster", 7955: "D. rerio", 83333: "E. coli",
    9606: "H. sapiens", 10090: "M. musculus", 10116: "R. norvegicus", 559292: "S. cerevisiae",
}  # fmt: skip
E_COLI, B_SUBTILIS = 83333, 224308
SWEEP = (0, 0.01, 0.1, 1, 2, 3, 5, 10, 15, 20, 25, 50, 100)
PSIBLAST_PART = 20
CASE_TERMS = {
    "O15394": ["GO:0007155", "GO:0006468"],
    "Q13976": ["GO:0004692", "GO:0006468"],
    "P76216": ["GO:0019544", "GO:0006525", "GO:0006950", "GO:0009015", "GO:0016787", "GO:0005515"],
}


class Experiments:
    def __init__(self, args: argparse.Namespace):
        self.args, self.work = args, args.work
        swissprot = args.swissprot
        self.files = [
            "--sequences",
            swissprot / "sequences.fasta",
            "--annotations",
            swissprot / "annotations.tsv",
            "--ontology",
            args.ontology,
        ]
        plain = args.reference or self.make("plain", "build", *self.files, "--neighbors", "--no-train")
        # The papers count every annotation as true, so PFP's expected accuracy is fitted on all of them.
        self.reference = self.make("reference", "build", "--from", plain, "--labels", "all", "--train-size", 3000)
        self.fam = self.make("fam.tsv", "fam", "-r", self.reference)
        self.benchmark = self.draw("benchmark", "--require-hit")

    def make(self, name: str, *command: object) -> Path:
        return once(self.work / name, *command)

    def draw(self, name: str, *options: object) -> Path:
        return self.make(name, "benchmark", *self.files, *(f"--species={taxon}" for taxon in SPECIES), *options)

    def search(self, name: str, queries: Path, reference: Path, *options: object) -> Path:
        return self.make(f"{name}.hits", "search", queries, "-r", reference, "--exclude-self", *options)

    def score(self, hits: Path, methods: dict[str, list[object]], reference: Path | None = None) -> dict[str, Path]:
        return {
            name: self.make(
                f"{hits.stem}/{name}.tsv", "score", hits, "-r", reference or self.reference, "--method", *options
            )
            for name, options in methods.items()
        }

    def evaluate(self, name: str, predictions: dict[str, Path], truth: Path, *options: object) -> Path:
        names = (f"--name={method}" for method in predictions)
        given = "--truth", truth, "-r", self.reference, "--ia", self.ia, "--bootstrap", 1000
        return self.make(f"{name}.scored", "evaluate", *predictions.values(), *names, *given, *options)

    @property
    def ia(self) -> Path:
        """Computed once, since each evaluation would otherwise do it again."""
        truth, ia = self.benchmark / "truth.tsv", self.work / "ia.tsv"
        self.make("ia", "evaluate", truth, "--truth", truth, "-r", self.reference, "--write-ia", ia)
        return ia

    def subset(self, name: str, benchmark: Path, proteins: set[str]) -> tuple[Path, Path]:
        fasta, truth = self.work / f"{name}.fasta", self.work / f"{name}.truth"
        write_fasta(
            fasta, (record[:2] for record in read_fasta(TextFile(benchmark / "targets.fasta")) if record.id in proteins)
        )
        rows = read_table(benchmark / "truth.tsv")
        rows[rows["protein"].isin(proteins)].to_csv(truth, sep="\t", index=False)
        return fasta, truth

    def esg_paper(self) -> tuple[Path, Path]:
        """Figures 2 to 5 and 7, Table 1, and the number of levels."""
        hits = self.search("all", self.benchmark / "targets.fasta", self.reference)
        methods: dict[str, list[object]] = {
            "ESG": ["esg"],
            "ESG at 0.15": ["esg", "--min-score", 0.15],
            "ESG with FAM": ["esg", "--fam", self.fam],
            "PFP at 0.8": ["pfp", "--min-score", 0.8],
            "PFP top 10": ["pfp", "--fam", self.fam, "--top-k", 10],
            "Top hit": ["top"],
        }
        extras = "--cutoff", 0.35, "--cutoff", 0.01, "--groups", self.benchmark / "species.tsv"
        domains = "--domains", self.args.pfam, "--pfam2go", self.args.pfam2go
        with_iea = self.evaluate("all", self.score(hits, methods), self.benchmark / "truth.tsv", *extras, *domains)

        manual = self.draw("manual", "--evidence", "no-iea")
        reference = self.make(
            "manual_reference", "build", *self.files, "--evidence", "no-iea", "--no-train", "--neighbors"
        )
        hits = self.search("manual", manual / "targets.fasta", reference)
        levels = {f"{n} levels": ["esg", "--use-levels", n, "--use-hits", 10] for n in (1, 2, 3)}
        predictions = self.score(hits, {"ESG": ["esg"], **levels}, reference)
        return with_iea, self.evaluate("manual", predictions, manual / "truth.tsv", "--groups", manual / "species.tsv")

    def cases(self) -> pd.DataFrame:
        hits = self.search("cases", CASES / "queries.fasta", self.reference)
        rows = read_table(self.score(hits, {"ESG": ["esg"]})["ESG"]).set_index(["protein", "term"])
        return rows[["name", "score"]].reindex(
            [(protein, term) for protein, terms in CASE_TERMS.items() for term in terms]
        )

    def engines(self) -> Path:
        """Two-level ESG with each engine, at N = 10 and on a reference of two bacteria, for PSI-BLAST's sake."""
        rows = read_table(self.args.swissprot / "annotations.tsv")
        rows[rows["taxon"].isin([E_COLI, B_SUBTILIS])].to_csv(self.work / "bacteria.tsv", sep="\t", index=False)
        files = [*self.files[:3], self.work / "bacteria.tsv", *self.files[4:]]
        small = self.make("small", "benchmark", *files, "--species", E_COLI, "--per-species", 60, "--require-hit")
        files[1], files[3] = small / "reference_sequences.fasta", small / "reference_annotations.tsv"
        predictions = {}
        for engine in ("mmseqs", "hmmer", "psiblast"):
            reference = self.make(f"small_{engine}", "build", *files, "--engine", engine, "--no-train")
            hits = self.search(engine, small / "targets.fasta", reference, "--hits-per-level", 10)
            methods: dict[str, list[object]] = {f"{engine}, {n} levels": ["esg", "--use-levels", n] for n in (1, 2)}
            predictions |= self.score(hits, methods, reference)
        return self.evaluate("engines", predictions, small / "truth.tsv")

    def pfp_paper(self) -> Path:
        """Figures 1 and 2, with real PSI-BLAST."""
        reference = self.make(
            "psiblast_reference", "build", "--from", self.reference, "--engine", "psiblast", "--no-train"
        )
        targets = list(read_table(self.benchmark / "species.tsv")["protein"])
        random.Random(1).shuffle(targets)
        size, parts = self.args.psiblast_sample, []
        for start in range(0, size, PSIBLAST_PART):
            queries, _ = self.subset("part", self.benchmark, set(targets[start : min(size, start + PSIBLAST_PART)]))
            parts.append(self.search(f"psiblast_{start}", queries, reference, "--levels", 1, "--max-hits", 5000))
        hits = self.make(f"sweep_{size}.hits", "merge", *parts)
        variants = {
            "PFP with FAM": ["pfp", "--fam", self.fam],
            "PFP without FAM": ["pfp", "--no-fam"],
            "Top PSI-BLAST": ["top"],
        }
        methods: dict[str, list[object]] = {
            f"{name} @{evalue}": [
                *options,
                "--ignore-better-than",
                evalue,
                "--max-evalue",
                1000,
                "--min-score",
                0,
                *(["--top-k", 10] if options[0] == "pfp" else []),
            ]
            for name, options in variants.items()
            for evalue in SWEEP
        }
        _, truth = self.subset("sweep", self.benchmark, set(targets[:size]))
        return self.evaluate(f"sweep_{size}", self.score(hits, methods, reference), truth, "--by-depth")


def show(title: str, rows: pd.DataFrame, metrics: list[str]) -> None:
    table: dict[str, dict[str, object]] = {}
    for row in rows[rows["metric"].isin(metrics)].itertuples():
        interval = "" if pd.isna(row.low) else f" ({row.low:.3f}-{row.high:.3f})"
        table.setdefault(row.method, {title: row.method})[row.metric] = f"{row.value:.3f}{interval}"
    print(markdown(list(table.values())), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--swissprot", type=Path, required=True, help="folder with sequences.fasta and annotations.tsv")
    for name in ("--ontology", "--pfam", "--pfam2go", "--work", "--figures"):
        parser.add_argument(name, type=Path, required=True)
    parser.add_argument("--reference", type=Path, help="of the same data, with stored neighbors, to save building one")
    parser.add_argument("--psiblast-sample", type=int, default=400, help="about 9 s each on two cores")
    args = parser.parse_args()
    experiments = Experiments(args)

    with_iea, without_iea = experiments.esg_paper()
    summary, groups = (paper_figures.as_reported(read_table(with_iea / name)) for name in ("summary.tsv", "groups.tsv"))
    manual, manual_groups = (read_table(without_iea / name) for name in ("summary.tsv", "groups.tsv"))
    exact = ["funsim", "precision", "recall", "terms_predicted"]
    show("All species", summary.query("aspect == 'all'"), [*exact, "funsim_mf_bp", "domain_recall"])
    show("MF alone", summary.query("aspect == 'MFO'"), ["funsim"])
    show("E. coli", groups.query(f"aspect == 'all' and group == {E_COLI}"), exact)
    show("Without IEA", manual.query("aspect == 'all'"), exact)
    show("E. coli without IEA", manual_groups.query(f"aspect == 'all' and group == {E_COLI}"), ["funsim"])
    print(experiments.cases().to_string(), "\n")
    paper_figures.esg(
        args.figures / "esg_paper.png", read_table(with_iea / "curves.tsv"), groups, manual_groups, SPECIES
    )
    show("Engines", read_table(experiments.engines() / "summary.tsv").query("aspect == 'all'"), ["fmax", *exact])

    sweep = experiments.pfp_paper()
    coverage, depth = read_table(sweep / "summary.tsv"), read_table(sweep / "depth.tsv")
    show("Ignoring better hits", coverage.query("aspect == 'BPO'"), ["sequence_coverage", "proteins"])
    paper_figures.pfp(args.figures / "pfp_paper.png", coverage.query("metric == 'sequence_coverage'"), depth)


if __name__ == "__main__":
    main()
