"""The experiments of the ESG (2009) and PFP (2006) papers, repeated with esgpfp's own commands.

Each target is predicted with its own entry and identical sequences left out. Results that are already in the
work folder are used again, so a stopped run goes on. docs/papers.md describes the data and the outcome.
"""

import argparse
from pathlib import Path

from experiments import engines, esg_paper, pfp_paper
from experiments.bench import Bench


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--swissprot", type=Path, required=True, help="folder with sequences.fasta and annotations.tsv")
    for name in ("--ontology", "--pfam", "--pfam2go", "--work", "--figures"):
        parser.add_argument(name, type=Path, required=True)
    parser.add_argument("--reference", type=Path, help="of the same data, with stored neighbors, to save building one")
    parser.add_argument("--psiblast-sample", type=int, default=400, help="about 9 s each on two cores")
    bench = Bench(parser.parse_args())
    for experiment in (esg_paper, pfp_paper, engines):
        experiment.run(bench)


if __name__ == "__main__":
    main()
