"""esgpfp beside its peers: time on proteomes and on the CAFA2 targets, and the size of its results.

Needs mmseqs2 and diamond-aligner, and for --slow, ncbi-blast+ and metastudent. docs/benchmarks.md describes the data.
"""

import argparse
import os
import random
import shutil
from pathlib import Path

import slow_peers
from esgpfp.formats.fasta import read_fasta, write_fasta
from esgpfp.formats.text import TextFile
from timing import ESGPFP, markdown, once, timed

THREADS = len(os.sched_getaffinity(0))
QUERIES = object()  # stands for the FASTA file in a command
SLOW_SAMPLE = 8
PEER = "MMseqs2 `-s 7.5 --max-seqs 100`, search alone"


def programs(reference: Path) -> dict[str, tuple[object, ...]]:
    ours = ESGPFP, "predict", QUERIES, "-o", "out", "-r", reference
    mmseqs = "mmseqs", "easy-search", QUERIES, "peer", "hits.m8", "tmp", "--db-load-mode", 2, "--threads", THREADS
    diamond = "diamond", "blastp", "-q", QUERIES, "-d", "peer", "-o", "hits.m8", "--threads", THREADS
    return {
        PEER: (*mmseqs, "-s", 7.5, "--max-seqs", 100),
        "esgpfp": ours,
        "esgpfp, two-level ESG with stored neighbors": (*ours, "--method", "esg"),
        "esgpfp, blend": (*ours, "--method", "blend"),
        "DIAMOND as eggNOG-mapper runs it, search alone": (
            *diamond,
            "--sensitive",
            "--iterate",
            "-e",
            0.001,
            "--top",
            3,
        ),
    }


def race(commands: dict[str, tuple[object, ...]], fasta: Path, reference: Path, work: Path) -> dict[str, str]:
    """Each program's time, and how many times as fast as the first it is."""
    seconds, found, proteins = {}, {}, sum(1 for _ in read_fasta(TextFile(fasta)))
    for name, command in commands.items():
        for leftover in ("tmp", "out"):
            shutil.rmtree(work / leftover, ignore_errors=True)
        timed("cksum", reference / "index/targets.idx" if command[0] == ESGPFP else work / "peer.idx")  # into memory
        seconds[name] = timed(*(fasta if word is QUERIES else word for word in command), folder=work).seconds
        found[name] = f"{seconds[name]:.1f} s" + f" ({seconds[PEER] / seconds[name]:.1f}x)" * (name != PEER)
        if name == "esgpfp":
            written = sum(path.stat().st_size for path in (work / "out").iterdir())
            found["esgpfp's results, for each protein"] = f"{written / proteins / 1000:.1f} KB"
        print(fasta.name, found, flush=True)
    return found


def slow_race(fasta: Path, reference: Path, work: Path) -> dict[str, str]:
    """Scaled up from a sample."""
    psiblast = "--engine", "psiblast", "--no-train", "--no-neighbors"
    psiblast = once(work / "psiblast", "build", "--from", reference, *psiblast)
    records = [record[:2] for record in read_fasta(TextFile(fasta))]
    sample = random.Random(1).sample(records, SLOW_SAMPLE)
    core_seconds = {
        "metastudent": slow_peers.metastudent(sample, work, THREADS),
        "The ESG paper's 51 PSI-BLAST searches a protein": slow_peers.paper(sample, work, psiblast),
    }
    return {name: f"{each * len(records) / THREADS / 3600:.1f} h" for name, each in core_seconds.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("queries", type=Path, nargs="+", help="FASTA files")
    parser.add_argument(
        "--reference", type=Path, required=True, help="with stored neighbors, and trained for the blend"
    )
    parser.add_argument("--sequences", type=Path, required=True, help="the reference's, for the peers")
    parser.add_argument("--work", type=Path, required=True, help="the peers' indexes found here are used again")
    parser.add_argument("--skip", nargs="*", default=[], help="leave out the programs with these words in their names")
    parser.add_argument("--slow", action="store_true", help="also the peers that take hours")
    given = parser.parse_args()
    work, reference = given.work.absolute(), given.reference.absolute()
    commands = {name: own for name, own in programs(reference).items() if not any(word in name for word in given.skip)}
    work.mkdir(exist_ok=True)
    if not (work / "peer.idx").exists():
        timed("mmseqs", "createdb", given.sequences.absolute(), "peer", folder=work)
        timed("mmseqs", "createindex", "peer", "tmp", folder=work)
    if not (work / "peer.dmnd").exists():
        timed("diamond", "makedb", "--in", given.sequences.absolute(), "-d", "peer", folder=work)

    columns, fasta = {}, work / "queries.fasta"
    for path in given.queries:
        write_fasta(fasta, (record[:2] for record in read_fasta(TextFile(path))))
        columns[path.name] = race(commands, fasta, reference, work)
        columns[path.name] |= slow_race(fasta, reference, work) if given.slow else {}
    rows = next(iter(columns.values()))
    print(markdown([{"Program": row} | {name: own[row] for name, own in columns.items()} for row in rows]))


if __name__ == "__main__":
    main()
