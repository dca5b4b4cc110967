"""Time and memory from one query to 200,000, for a GAF file of 50 million rows, and for a GFF3 of 50,000 genes."""

import argparse
import math
import os
import random
import shutil
from pathlib import Path

from xopen import xopen

from esgpfp.formats.fasta import read_fasta, write_fasta
from esgpfp.formats.text import TextFile
from timing import ESGPFP, markdown, read_table, timed
from turns import Job, run_in_turns

GAF_ROWS = 50_000_000
GENES = 50_000
Row = dict[str, object]


def variants(originals: list[str], number: int) -> list[tuple[int, str]]:
    """Distinct queries: real proteins with a tenth of their residues replaced."""
    rng = random.Random(1)

    def changed(sequence: str) -> str:
        return "".join(rng.choice("ACDEFGHIKLMNPQRSTVWY") if rng.random() < 0.1 else letter for letter in sequence)

    return [(index, changed(originals[index % len(originals)])) for index in range(number)]


def predict(fasta: Path, reference: Path, method: str) -> tuple[object, ...]:
    """The command, with no earlier output left for it to remove."""
    out = fasta.with_suffix("")
    shutil.rmtree(out, ignore_errors=True)
    return ESGPFP, "predict", fasta, "-r", reference, "-o", out, "--method", method


def one_query(args: argparse.Namespace) -> list[Row]:
    proteome = [record.sequence for record in read_fasta(TextFile(args.proteome))]
    fasta = args.work / "one.fasta"
    write_fasta(fasta, [("one", sorted(proteome, key=len)[len(proteome) // 2])])
    timed(*predict(fasta, args.reference, "blend"))  # brings the reference into memory
    rows: list[Row] = [{"Job": "`esgpfp --help`", **timed(ESGPFP, "--help").columns()}]
    for method in ("consensus", "esg", "blend"):
        rows.append({"Job": f"1 protein, {method}", **timed(*predict(fasta, args.reference, method)).columns()})
    return rows


def many_queries(args: argparse.Namespace) -> list[Row]:
    """The same queries in one run, and in ten."""
    proteome = [record.sequence for record in read_fasta(TextFile(args.proteome))]
    records = variants([own for own in proteome if len(own) <= args.longest], 10 * args.size)
    whole, parts = args.work / "whole.fasta", [args.work / f"part{number}.fasta" for number in range(10)]
    write_fasta(whole, records)
    for number, part in enumerate(parts):
        write_fasta(part, records[number * args.size : (number + 1) * args.size])
    small, large = (Job([predict(fasta, args.reference, args.method) for fasta in files]) for files in (parts, [whole]))
    os.sync()
    timed("cksum", args.reference / "index/targets.idx")  # brings it into memory
    run_in_turns(small, large)

    out = parts[0].with_suffix("")
    report = "report", out / "predictions.tsv", "--hits", out / "hits.tsv", "-r", args.reference
    rows: list[Row] = [
        {
            "Job": f"{len(records) // runs:,} proteins, {args.method}",
            "Time": f"{job.seconds / runs:,.1f} s",
            "Ratio": f"{10 * job.seconds / runs / small.seconds:.2f}",
            "Core time": f"{job.core_seconds / runs:,.1f} s",
            "Memory": f"{job.megabytes:,.0f} MB",
            "esgpfp's own": f"{job.own_megabytes:,.0f} MB",
        }
        for job, runs in ((small, 10), (large, 1))
    ]
    return [*rows, {"Job": f"report of {args.size:,}", **timed(ESGPFP, *report, "-o", args.work / "r.pdf").columns()}]


def large_gaf(args: argparse.Namespace) -> list[Row]:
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
    return [{"Job": "`build --no-train`, GAF of 50 million rows", **cost.columns()}]


def large_gff3(args: argparse.Namespace) -> list[Row]:
    """A real run's rows many times over, under new ids, and a gene of five exons for each protein."""
    proteins, results = read_table(args.results / "summary.tsv")["protein"], args.work / "results"
    copies = range(math.ceil(GENES / len(proteins)))
    results.mkdir(exist_ok=True)
    for name in ("predictions.tsv", "summary.tsv"):
        lines = (args.results / name).read_text().splitlines(keepends=True)
        body = 1 + sum(line.startswith("#") for line in lines)
        with (results / name).open("w") as file:
            file.writelines(lines[:body])
            file.writelines(f"c{copy}{line}" for copy in copies for line in lines[body:])
    with (args.work / "genes.gff3").open("w") as file:
        for name in (f"c{copy}{protein}" for copy in copies for protein in proteins):
            features = [("gene", f"ID=gene-{name}"), ("mRNA", f"ID={name};Parent=gene-{name}")]
            features += [("exon", f"Parent={name}"), ("CDS", f"ID=cds-{name};Parent={name}")] * 5
            file.writelines(f"chr\tcaller\t{kind}\t1\t300\t.\t+\t0\t{text}\n" for kind, text in features)
    export = "export", results, "-r", args.reference, "--format", "gff3", "--gff", args.work / "genes.gff3"
    cost = timed(ESGPFP, *export, "-o", args.work / "annotated.gff3")
    return [{"Job": f"GFF3 of {len(copies) * len(proteins):,} genes", **cost.columns()}]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True)
    parts = parser.add_subparsers(required=True)
    searching = argparse.ArgumentParser(add_help=False)
    searching.add_argument("--reference", type=Path, required=True, help="trained, with stored neighbors")
    searching.add_argument("--proteome", type=Path, required=True)
    parts.add_parser("one", parents=[searching]).set_defaults(measure=one_query)
    part = parts.add_parser("many", parents=[searching])
    part.add_argument("--size", type=int, default=20_000, help="queries of the small job; the large has ten times more")
    part.add_argument("--method", default="esg")
    part.add_argument("--longest", type=float, default=math.inf, help="use proteins up to this length, to save time")
    part.set_defaults(measure=many_queries)
    part = parts.add_parser("gaf")
    for name in ("--gaf", "--sequences", "--ontology"):
        part.add_argument(name, type=Path, required=True)
    part.set_defaults(measure=large_gaf)
    part = parts.add_parser("gff3")
    for name in ("--results", "--reference"):
        part.add_argument(name, type=Path, required=True)
    part.set_defaults(measure=large_gff3)
    args = parser.parse_args()
    args.work.mkdir(exist_ok=True)
    print(markdown(args.measure(args)))


if __name__ == "__main__":
    main()
