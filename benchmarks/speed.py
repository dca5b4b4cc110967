"""esgpfp beside its peers: time on a proteome and on the CAFA2 targets, and mean Fmax on those targets.

Needs mmseqs2, diamond-aligner, ncbi-blast+ and metastudent. docs/benchmarks.md describes the data.
"""

import argparse
import os
import random
import shutil
from pathlib import Path

from esgpfp.arrays import positions
from esgpfp.formats.fasta import read_fasta, write_fasta
from esgpfp.formats.text import TextFile
from esgpfp.reference import Reference
from timing import ESGPFP, markdown, once, read_table, timed

PEER = "MMseqs2 `-s 7.5 --max-seqs 100`, search alone"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--swissprot", type=Path, required=True, help="folder with sequences.fasta and annotations.tsv")
    parser.add_argument("--cafa2", type=Path, required=True)
    parser.add_argument("--proteome", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True, help="references and indexes found here are used again")
    parser.add_argument("--sample", type=int, default=8, help="proteins for the two slow peers")
    args = parser.parse_args()
    work, cafa, sequences = args.work.absolute(), args.cafa2.absolute(), args.swissprot.absolute() / "sequences.fasta"
    work.mkdir(exist_ok=True)
    threads = len(os.sched_getaffinity(0))

    files = (
        "--sequences",
        sequences,
        "--annotations",
        args.swissprot / "annotations.tsv",
        "--ontology",
        cafa / "go.obo.gz",
    )
    plain = once(work / "plain", "build", *files, "--no-train")
    full = once(work / "full", "build", "--from", plain, "--neighbors")
    if not (work / "peer.idx").exists():
        timed("mmseqs", "createdb", sequences, "peer", folder=work)
        timed("mmseqs", "createindex", "peer", "tmp", folder=work)
    if not (work / "peer.dmnd").exists():
        timed("diamond", "makedb", "--in", sequences, "-d", "peer", folder=work)
    proteome = [record[:2] for record in read_fasta(TextFile(args.proteome))]
    write_fasta(work / "proteome.fasta", proteome)

    def fmax(predictions: Path) -> str:
        timed(
            ESGPFP,
            "evaluate",
            predictions,
            "--truth",
            cafa / "truth.tsv",
            "--ontology",
            cafa / "go.obo.gz",
            "-o",
            work / "scored",
        )
        summary = read_table(work / "scored/summary.tsv").set_index(["aspect", "metric"])
        return f"{summary.loc[('all', 'fmax'), 'value']:.3f}"

    def row(name: str, command: list[object], *, on_cafa: bool = True) -> dict[str, object]:
        """`None` in the command stands for the queries. A peer's hits get the better vote, untimed."""
        found: dict[str, object] = {"Program": name}
        for label, queries in {"Proteome": work / "proteome.fasta", "CAFA2": cafa / "targets.fasta"}.items():
            if on_cafa or label == "Proteome":
                shutil.rmtree(work / "tmp", ignore_errors=True)
                cost = timed(*(queries if word is None else word for word in command), folder=work)
                found[label] = f"{cost.seconds:.1f} s"
        if on_cafa and command[0] != ESGPFP:
            timed(
                ESGPFP,
                "score",
                "hits.m8",
                "-r",
                plain,
                "-o",
                "out/predictions.tsv",
                "--method",
                "vote",
                "--vote-weight",
                "identity",
                "--queries",
                cafa / "targets.fasta",
                folder=work,
            )
        print(found := found | ({"Mean Fmax": fmax(work / "out/predictions.tsv")} if on_cafa else {}), flush=True)
        return found

    ours = [ESGPFP, "predict", None, "-o", "out", "-r"]
    mmseqs = [
        "mmseqs",
        "easy-search",
        None,
        "peer",
        "hits.m8",
        "tmp",
        "-s",
        7.5,
        "--max-seqs",
        100,
        "--db-load-mode",
        2,
    ]
    diamond = ["diamond", "blastp", "-q", None, "-d", "peer", "-o", "hits.m8", "--very-sensitive", "-k", 100]
    for index in (work / "peer.idx", full / "index/targets.idx"):  # both sides start with their index in memory
        timed("cksum", index)
    rows = [
        row(PEER, [*mmseqs, "--threads", threads]),
        row("esgpfp, blend", [*ours, full, "--method", "blend"]),
        row("esgpfp, two-level ESG, stored neighbors", [*ours, full, "--method", "esg"]),
        row("the same, `--sensitivity fast`", [*ours, full, "--method", "esg", "--sensitivity", "fast"]),
        row("the same, `--sensitivity sensitive`", [*ours, full, "--method", "esg", "--sensitivity", "sensitive"]),
        row("esgpfp, two-level ESG, no stored neighbors", [*ours, plain, "--method", "esg"], on_cafa=False),
        row("DIAMOND `--very-sensitive`, search alone", [*diamond, "--threads", threads]),
    ]
    sample = random.Random(1).sample(proteome, args.sample)
    hours = {
        name: seconds * len(proteome) / threads / 3600
        for name, seconds in slow_peers(sample, plain, work, threads).items()
    }
    rows += [{"Program": f"{name}, from a sample", "Proteome": f"{value:.1f} h"} for name, value in hours.items()]
    print(markdown(rows))


def slow_peers(sample: list[tuple[str, str]], plain: Path, work: Path, threads: int) -> dict[str, float]:
    """Core-seconds for one protein."""
    write_fasta(work / "sample.fasta", ((f"q{number}", own) for number, (_, own) in enumerate(sample)))
    metastudent = timed("metastudent", "-i", "sample.fasta", "-o", "metastudent", "--silent", folder=work).seconds

    # The paper searches with the query and then with each of its 50 best hits; two of those stand for all 50.
    psiblast = once(work / "psiblast", "build", "--from", plain, "--engine", "psiblast", "--no-train")
    search = ESGPFP, "search", "sample.fasta", "-r", psiblast, "-o", "sample.tsv", "--levels", 1
    first = timed(*search, folder=work).seconds
    hits = read_table(work / "sample.tsv").dropna(subset="subject").groupby("query").head(50)
    subjects = list(hits["subject"].drop_duplicates().sample(2 * len(sample), random_state=1))
    reference = Reference(plain)
    own = reference.sequences.take(reference.sequence_of[positions(subjects, reference.proteins)]).to_pylist()
    write_fasta(work / "sample.fasta", zip(subjects, own, strict=True))
    second = timed(*search, folder=work).seconds / len(subjects)
    paper = threads * (first / len(sample) + 50 * second)
    return {"metastudent": metastudent / len(sample), "The paper's 51 PSI-BLAST searches a protein": paper}


if __name__ == "__main__":
    main()
