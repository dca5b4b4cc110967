"""Time and memory from one query to 200,000, and for a GAF file of 50 million rows."""

import argparse
import os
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

    def predict(method: str) -> Cost:
        """Each run starts alike: with no earlier output to remove or flush, and the index in memory."""
        shutil.rmtree(out, ignore_errors=True)
        os.sync()
        timed("cksum", args.reference / "index/targets.idx")
        return timed(ESGPFP, "predict", fasta, "-r", args.reference, "-o", out, "--method", method)

    write_fasta(fasta, [("one", sorted(proteome, key=len)[len(proteome) // 2])])
    predict("blend")
    costs = {"`esgpfp --help`": timed(ESGPFP, "--help")}
    costs |= {f"1 protein, {method}": predict(method) for method in args.methods}
    short = [own for own in proteome if len(own) <= args.longest]
    for method in args.methods:
        # The small job runs before and after the large one, which shows how much the machine drifts.
        for number, when in ((args.size, ", before"), (10 * args.size, ""), (args.size, ", after")):
            write_fasta(fasta, variants(short, number))
            costs[f"{number:,} proteins, {method}{when}"] = predict(method)
    report = "report", out / "predictions.tsv", "--hits", out / "hits.tsv", "-r", args.reference
    return costs | {"the report of the last": timed(ESGPFP, *report, "-o", args.work / "report.pdf")}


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
    cost = timed(ESGPFP, "build", *files, "--no-train", "-o", args.work / "reference")
    return {"`build --no-train`, GAF of 50 million rows": cost}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True)
    parts = parser.add_subparsers(required=True)
    part = parts.add_parser("queries")
    part.add_argument("--reference", type=Path, required=True, help="trained, with stored neighbors")
    part.add_argument("--proteome", type=Path, required=True)
    part.add_argument("--size", type=int, default=20_000, help="queries of the small job; the large has ten times more")
    part.add_argument("--methods", nargs="+", default=["esg", "blend"])
    part.add_argument("--longest", type=int, default=150, help="use proteins up to this length, to save time")
    part.set_defaults(measure=queries)
    part = parts.add_parser("gaf")
    for name in ("--gaf", "--sequences", "--ontology"):
        part.add_argument(name, type=Path, required=True)
    part.set_defaults(measure=large_gaf)
    args = parser.parse_args()
    args.work.mkdir(exist_ok=True)
    print(markdown([{"Job": job, **cost.columns()} for job, cost in args.measure(args).items()]))


if __name__ == "__main__":
    main()
