"""Chitale et al. 2009: Figures 2 to 5 and 7, Table 1, the number of levels, and the cases."""

import numpy as np
import pandas as pd

from esgpfp.commands.demo import DATA as CASES
from experiments import figures
from experiments.bench import E_COLI, EXACT, Bench, Methods, show, show_differences
from timing import read_table

CUTOFF = 0.35
CASE_TERMS = {
    "O15394": ["GO:0007155", "GO:0006468"],
    "Q13976": ["GO:0004692", "GO:0006468"],
    "P76216": ["GO:0019544", "GO:0006525", "GO:0006950", "GO:0009015", "GO:0016787", "GO:0005515"],
}


def run(bench: Bench) -> None:
    curves, groups = _methods(bench)
    figures.esg(bench.args.figures / "esg_paper.png", curves, groups, _without_iea(bench))
    _cases(bench)


def _methods(bench: Bench) -> tuple[pd.DataFrame, pd.DataFrame]:
    methods: Methods = {
        "ESG": ["esg"],
        "ESG at 0.15": ["esg", "--min-score", 0.15],
        "ESG with FAM": ["esg", "--fam", bench.fam],
        "PFP at 0.8": ["pfp", "--min-score", 0.8],
        "PFP top 10": ["pfp", "--fam", bench.fam, "--top-k", 10],
        "Top hit": ["top"],
    }
    extras = "--cutoff", CUTOFF, "--cutoff", 0.01, "--groups", bench.benchmark / "species.tsv"
    domains = "--domains", bench.args.pfam, "--pfam2go", bench.args.pfam2go
    scored = bench.evaluate("all", bench.score(bench.hits, methods), bench.benchmark / "truth.tsv", *extras, *domains)

    summary, groups = (_as_reported(read_table(scored / name)) for name in ("summary.tsv", "groups.tsv"))
    show("All species", summary.query("aspect == 'all'"), [*EXACT, "funsim_mf_bp", "domain_recall"])
    show("MF alone", summary.query("aspect == 'MFO'"), ["funsim"])
    show("E. coli", groups.query(f"aspect == 'all' and group == {E_COLI}"), EXACT)
    rivals = "method == 'ESG' and against in ('ESG with FAM', 'Top hit')"
    show_differences(scored, f"{rivals} and aspect == 'all' and cutoff == {CUTOFF}")
    return read_table(scored / "curves.tsv"), groups


def _as_reported(rows: pd.DataFrame) -> pd.DataFrame:
    """ESG is judged at its cut-off. The other files were cut when they were scored, so all of their rows count."""
    return rows[rows["threshold"] == np.where(rows["method"].isin(["ESG", "ESG with FAM"]), CUTOFF, 0.01)]


def _without_iea(bench: Bench) -> pd.DataFrame:
    """The paper leaves IEA out of the test set. Leaving it out of the reference too is the stricter reading."""
    benchmark = bench.draw("no_iea", "--evidence", "no-iea")
    targets = benchmark / "targets.fasta"
    strict = bench.make("no_iea_reference", "build", *bench.files, "--evidence", "no-iea", "--no-train", "--neighbors")
    levels: Methods = {f"Levels: {n}": ["esg", "--use-levels", n, "--use-hits", 10] for n in (1, 2, 3)}
    predictions = {
        **bench.score(bench.search("no_iea", targets, bench.reference), {"No IEA in the truth": ["esg"], **levels}),
        **bench.score(bench.search("strict", targets, strict), {"Nor in the reference": ["esg"]}, strict),
    }
    scored = bench.evaluate("no_iea", predictions, benchmark / "truth.tsv", "--groups", benchmark / "species.tsv")
    summary, groups = read_table(scored / "summary.tsv"), read_table(scored / "groups.tsv")
    show("Without IEA", summary.query("aspect == 'all'"), EXACT)
    for aspect in ("MFO", "BPO", "CCO"):
        show(f"Without IEA, {aspect}", summary[summary["aspect"] == aspect], ["funsim", "proteins"])
    show("E. coli without IEA", groups.query(f"aspect == 'all' and group == {E_COLI}"), ["funsim"])
    return groups[~groups["method"].isin(list(levels))]


def _cases(bench: Bench) -> None:
    hits = bench.search("cases", CASES / "queries.fasta", bench.reference)
    rows = read_table(bench.score(hits, {"ESG": ["esg"]})["ESG"]).set_index(["protein", "term"])
    wanted = [(protein, term) for protein, terms in CASE_TERMS.items() for term in terms]
    print(rows[["name", "score"]].reindex(wanted).to_string(), "\n")
