"""Time and memory from one query to 200,000, and for a GAF file of 50 million rows."""

import argparse
import random
import shutil
from pathlib import Path

from xopen import xopen

from esgpfp.formats.fasta import read_fasta, write_fasta
from esgpfp.formats.text import TextFile
from timing import ESGPFP, Cost, markdown, timed

GAF_ROWS = 50_000_000


def variants(originals: list[str], number: int) -> list[tuple[int, str]]:
    """Distinct queries: real proteins with a tenth of their residues replaced."""
    rng = random.Random(1)

    def changed(sequence: str) -> str:
        return "".join(rng.choice("ACDEFGHIKLMNPQRSTVWY") if rng.random() < 0.1 else letter for letter in sequence)

    return [(index, changed(originals[index % len(originals)])) for index in range(number)]


def queries(args: argparse.Namespace) -> dict[str, Cost]:
    proteome = [record.sequence for record in read_fasta(TextFile(args.proteome))]
    out, fasta = args.work / "out", args.work / "queries.fasta"
    predict = ESGPFP, "predict", fasta, "-r", args.reference, "-o", out
    write_fasta(fasta, [("one", sorted(proteome, key=len)[len(proteome) // 2])])
    timed(*predict)
    costs = {"`esgpfp --help`": timed(ESGPFP, "--help")}
    costs |= {f"1 protein, {method}": timed(*predict, "--method", method) for method in ("esg", "blend")}
    for number in args.sizes:
        write_fasta(fasta, variants([own for own in proteome if len(own) <= args.longest], number))
        costs[f"{number:,} proteins, blend"] = timed(*predict)
        if number == args.sizes[0]:
            report = "report", out / "predictions.tsv", "--hits", out / "hits.tsv", "-r", args.reference
            costs["their report"] = timed(ESGPFP, *report, "-o", args.work / "report.pdf")
    return costs


def large_gaf(args: argparse.Namespace) -> dict[str, Cost]:
    """The real rows once, and many times over for proteins that have no sequence."""
    with xopen(args.gaf, "rb") as file:
        rows = b"".join(line for line in file if not line.startswith(b"!"))
    with xopen(args.work / "large.gaf.gz", "wb", compresslevel=1) as file:
        file.write(rows)
        file.writelines(
            rows.replace(b"UniProtKB\t", b"UniProtKB\tX%d" % copy) for copy in range(GAF_ROWS // rows.count(b"\n"))
        )
    files = "--sequences", args.sequences, "--annotations", args.work / "large.gaf.gz", "--ontology", args.ontology
    shutil.rmtree(args.work / "reference", ignore_errors=True)
    return {
        "`build --no-train`, GAF of 50 million rows": timed(
            ESGPFP, "build", *files, "--no-train", "-o", args.work / "reference"
        )
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True)
    parts = parser.add_subparsers(required=True)
    part = parts.add_parser("queries")
    part.add_argument("--reference", type=Path, required=True, help="trained, with stored neighbors")
    part.add_argument("--proteome", type=Path, required=True)
    part.add_argument("--sizes", type=int, nargs="*", default=[20_000, 200_000])
    part.add_argument("--longest", type=int, default=150, help="use proteins up to this length, to save time")
    part.set_defaults(measure=queries)
    part = parts.add_parser("gaf")
    for name in ("--gaf", "--sequences", "--ontology"):
        part.add_argument(name, type=Path, required=True)
    part.set_defaults(measure=large_gaf)
    args = parser.parse_args()
    args.work.mkdir(exist_ok=True)
    costs = args.measure(args)
    print(
        markdown(
            [
                {"Job": job, "Time": f"{cost.seconds:.2f} s", "Memory": f"{cost.megabytes:,.0f} MB"}
                for job, cost in costs.items()
            ]
        )
    )


if __name__ == "__main__":
    main()
