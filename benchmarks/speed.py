"""esgpfp beside its peers: time on a proteome and on the CAFA2 targets, and mean Fmax on those targets.

Needs mmseqs2, diamond-aligner, ncbi-blast+ and metastudent. docs/benchmarks.md describes the data.
"""

import argparse
import os
import random
import shutil
from pathlib import Path

import slow_peers
from esgpfp.formats.fasta import read_fasta, write_fasta
from esgpfp.formats.text import TextFile
from timing import ESGPFP, markdown, once, read_table, timed, with_interval, write_subset

THREADS = len(os.sched_getaffinity(0))
QUERIES = object()  # stands for the FASTA file in a command
PROTEOME_SAMPLE = 8


class Race:
    """Commands run in the work folder. Ours write `out/predictions.tsv`, and the search programs `hits.m8`."""

    def __init__(self, args: argparse.Namespace):
        self.work, self.cafa = args.work.absolute(), args.cafa2.absolute()
        self.work.mkdir(exist_ok=True)
        sequences = args.swissprot.absolute() / "sequences.fasta"
        files = "--sequences", sequences, "--annotations", args.swissprot / "annotations.tsv"
        self.plain = once(self.work / "plain", "build", *files, "--ontology", self.cafa / "go.obo.gz", "--no-train")
        self.full = once(self.work / "full", "build", "--from", self.plain, "--neighbors")
        if not (self.work / "peer.idx").exists():
            timed("mmseqs", "createdb", sequences, "peer", folder=self.work)
            timed("mmseqs", "createindex", "peer", "tmp", folder=self.work)
        if not (self.work / "peer.dmnd").exists():
            timed("diamond", "makedb", "--in", sequences, "-d", "peer", folder=self.work)

        self.queries = {"Proteome": self.work / "proteome.fasta", "CAFA2": self.cafa / "targets.fasta"}
        write_fasta(self.queries["Proteome"], (record[:2] for record in read_fasta(TextFile(args.proteome))))
        self.records = {name: [own[:2] for own in read_fasta(TextFile(path))] for name, path in self.queries.items()}
        self.samples = {
            name: random.Random(1).sample(self.records[name], size)
            for name, size in (("Proteome", PROTEOME_SAMPLE), ("CAFA2", args.sample))
        }
        chosen = dict(self.samples["CAFA2"])
        _, self.sample_truth = write_subset(self.queries["CAFA2"], self.cafa / "truth.tsv", chosen, self.work / "some")

    def fmax(self, predictions: Path, truth: Path) -> str:
        given = "--truth", truth, "--ontology", self.cafa / "go.obo.gz", "--bootstrap", 1000
        timed(ESGPFP, "evaluate", predictions, *given, "-o", self.work / "scored")
        summary = read_table(self.work / "scored/summary.tsv")
        return with_interval(summary.query("aspect == 'all' and metric == 'fmax'").iloc[0])

    def row(self, name: str, *command: object, on_cafa: bool = True) -> dict[str, object]:
        """A peer's hits get the better vote, untimed."""
        found: dict[str, object] = {"Program": name}
        for label in self.queries if on_cafa else ["Proteome"]:
            shutil.rmtree(self.work / "tmp", ignore_errors=True)
            cost = timed(*(self.queries[label] if word is QUERIES else word for word in command), folder=self.work)
            found[label] = f"{cost.seconds:.1f} s"
        if on_cafa:
            predictions = self.work / "out/predictions.tsv"
            if command[0] != ESGPFP:
                vote = "--method", "vote", "--vote-weight", "identity", "--queries", self.queries["CAFA2"]
                timed(ESGPFP, "score", self.work / "hits.m8", "-r", self.plain, "-o", predictions, *vote)
            found["Mean Fmax"] = self.fmax(predictions, self.cafa / "truth.tsv")
            found["On the sample"] = self.fmax(predictions, self.sample_truth)
        print(found, flush=True)
        return found

    def fast_rows(self) -> list[dict[str, object]]:
        ours = ESGPFP, "predict", QUERIES, "-o", "out", "-r"
        esg = *ours, self.full, "--method", "esg"
        mmseqs = "mmseqs", "easy-search", QUERIES, "peer", "hits.m8", "tmp", "--db-load-mode", 2, "--threads", THREADS
        diamond = "diamond", "blastp", "-q", QUERIES, "-d", "peer", "-o", "hits.m8", "--threads", THREADS
        timed("cksum", self.work / "peer.idx", self.full / "index/targets.idx")  # both start with the index in memory
        return [
            self.row("MMseqs2 `-s 7.5 --max-seqs 100`, search alone", *mmseqs, "-s", 7.5, "--max-seqs", 100),
            self.row("esgpfp, consensus", *ours, self.full),
            self.row("esgpfp, blend", *ours, self.full, "--method", "blend"),
            self.row("esgpfp, two-level ESG, stored neighbors", *esg),
            self.row("the same, `--sensitivity fast`", *esg, "--sensitivity", "fast"),
            self.row("the same, `--sensitivity sensitive`", *esg, "--sensitivity", "sensitive"),
            self.row("esgpfp, two-level ESG, no stored neighbors", *ours, self.plain, "--method", "esg", on_cafa=False),
            self.row("DIAMOND `--very-sensitive`, search alone", *diamond, "--very-sensitive", "-k", 100),
        ]

    def slow_rows(self) -> list[dict[str, object]]:
        """Their times are scaled up from the samples."""
        psiblast = once(self.work / "psiblast", "build", "--from", self.plain, "--engine", "psiblast", "--no-train")
        peers = {
            "metastudent": lambda sample: slow_peers.metastudent(sample, self.work, THREADS),
            "The paper's 51 PSI-BLAST searches a protein": lambda sample: slow_peers.paper(sample, self.work, psiblast),
        }
        rows = []
        for name, peer in peers.items():
            found: dict[str, object] = {"Program": name}
            for label, sample in self.samples.items():
                core_seconds, predictions = peer(sample)
                found[label] = f"{core_seconds * len(self.records[label]) / THREADS / 3600:.1f} h"
            rows.append(found | {"On the sample": self.fmax(predictions, self.sample_truth)})
            print(rows[-1], flush=True)
        return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--swissprot", type=Path, required=True, help="folder with sequences.fasta and annotations.tsv")
    parser.add_argument("--cafa2", type=Path, required=True)
    parser.add_argument("--proteome", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True, help="references and indexes found here are used again")
    parser.add_argument("--sample", type=int, default=80, help="CAFA2 targets for the two slow peers")
    race = Race(parser.parse_args())
    print(markdown(race.fast_rows() + race.slow_rows()))


if __name__ == "__main__":
    main()
