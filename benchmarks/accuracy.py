"""Every method on CAFA2's no-knowledge targets, with bootstrap intervals. For reporting, never for tuning."""

import argparse
from pathlib import Path

from esgpfp import api
from new_genome import calibration
from timing import ESGPFP, markdown, once, read_table, timed, with_interval

METHODS = {
    "blend": ["blend"],
    "vote, experimental": ["vote", "--experimental-only"],
    "vote, identity": ["vote", "--vote-weight", "identity"],
    "vote, bits": ["vote"],
    "ESG": ["esg"],
    "top hit": ["top"],
    "PFP": ["pfp"],
    "naive": ["naive", "--experimental-only"],
}
REMOTE_IDENTITY = 0.35


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reference", type=Path, required=True, help="trained for the blend, with stored neighbors")
    parser.add_argument("--cafa2", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    args = parser.parse_args()
    cafa, work = args.cafa2, args.work

    hits = once(work / "hits.tsv", "search", cafa / "targets.fasta", "-r", args.reference)
    files = [
        once(work / f"{number}.tsv", "score", hits, "-r", args.reference, "--method", *options)
        for number, options in enumerate(METHODS.values())
    ]
    rows = read_table(hits)
    closest = rows["identity"].where(rows["evalue"] <= 1e-3).groupby(rows["query"]).max()
    (closest > REMOTE_IDENTITY).map({True: "close", False: "remote"}).to_csv(work / "groups.tsv", sep="\t")
    truth = "--truth", cafa / "truth.tsv", "--ontology", cafa / "go.obo.gz", "--ia", cafa / "ia.tsv"
    extras = "--bootstrap", 2000, "--groups", work / "groups.tsv", "--plot", work / "cafa2.png"
    timed(ESGPFP, "evaluate", *files, *(f"--name={name}" for name in METHODS), *truth, *extras, "-o", work / "scored")

    everyone = read_table(work / "scored/summary.tsv")
    remote = read_table(work / "scored/groups.tsv").query("group == 'remote'")
    for title, summary, metric, places in (
        ("Fmax", everyone, "fmax", 3),
        ("Smin", everyone, "smin", 2),
        ("Fmax, remote", remote, "fmax", 3),
    ):
        table = [
            {title: method} | {row.aspect: with_interval(row, places) for row in own.itertuples()}
            for method, own in summary[summary["metric"] == metric].groupby("method", sort=False)
        ]
        print(markdown(table))
    print("Blend:", calibration(read_table(files[0]), cafa / "truth.tsv", api.Reference(args.reference)))
    print("Remote targets:", remote.query("metric == 'proteins' and method == 'blend'")["value"].tolist())
    tests = read_table(work / "scored/comparisons.tsv").query("method == 'blend' and metric in ('fmax', 'smin')")
    print(tests[tests["against"].str.startswith("vote")].to_string(index=False))


if __name__ == "__main__":
    main()
