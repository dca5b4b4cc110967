"""Cut the demo's and the Galaxy tests' data from Debian's copies of Swiss-Prot and GO.

    apt-get install metastudent-data emboss-data ncbi-blast+ mmseqs2
    python scripts/cut_sample_data.py

It takes about two minutes. test-data/reference and test-data/stored are left alone: they are the files of
format version 1 that later releases must open.
"""

import argparse
import gzip
import random
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from esgpfp import api
from esgpfp.commands.demo import CASES, DATA
from esgpfp.core.ontology import ASPECT_NAMES
from esgpfp.formats.obo import read_ontology

TEST_DATA = Path(__file__).parent.parent / "test-data"
GO = Path("/usr/share/EMBOSS/data/OBO/go.obo")
BLAST_DATABASES = Path("/usr/share/metastudent-data")


class SwissProt:
    """metastudent-data holds one BLAST database an aspect, with titles like P12345|GO:0000001,GO:0000002."""

    def __init__(self) -> None:
        self.sequence: dict[str, str] = {}
        self.terms: dict[str, set[str]] = defaultdict(set)
        self.ontology = read_ontology(GO)
        current = set(self.ontology.ids.to_pylist())
        for index in BLAST_DATABASES.rglob("*.pin"):
            command = ["blastdbcmd", "-entry", "all", "-outfmt", "%s,%t", "-db", str(index.with_suffix(""))]
            for row in subprocess.run(command, check=True, capture_output=True, text=True).stdout.split():
                residues, accession, *terms = row.replace("|", ",").split(",")
                if known := current.intersection(terms):
                    self.sequence[accession] = residues
                    self.terms[accession] |= known

    def fasta(self, proteins: Iterable[str]) -> str:
        return "".join(f">{protein}\n{self.sequence[protein]}\n" for protein in proteins)

    def table(self, proteins: Iterable[str]) -> str:
        rows = (f"{protein}\t{term}\n" for protein in proteins for term in sorted(self.terms[protein]))
        return "protein\tterm\n" + "".join(rows)

    def obo(self, proteins: Iterable[str]) -> str:
        """These proteins' terms and their ancestors, with part_of written as is_a."""
        go = self.ontology
        used = go.find(sorted(set().union(*(self.terms[protein] for protein in proteins))))
        lines = ["format-version: 1.2", f"data-version: {go.release}", "remark: cut from the Gene Ontology (CC BY 4.0)"]
        for term in np.unique(go.ancestors[used].indices):
            lines += ["", "[Term]", f"id: {go.ids[term]}", f"name: {go.names[term]}"]
            lines += [f"namespace: {ASPECT_NAMES[go.aspect[term]]}"]
            lines += ["subset: goslim_generic"] * ("goslim_generic" in go.subsets[term].as_py())
            lines += [f"is_a: {go.ids[parent]}" for parent in go.parents[[term]].indices]
        return "\n".join(lines) + "\n"


def write(path: Path, text: str) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(gzip.compress(text.encode(), mtime=0) if path.suffix == ".gz" else text.encode())


def families(data: SwissProt, seeds: list[str], size: int, longest: int, reference: Path, scratch: Path) -> set[str]:
    """Each seed with an even spread of its significant hits, from near to far."""
    write(scratch / "seeds.fasta", data.fasta(seeds))
    api.search(
        scratch / "seeds.fasta",
        reference=reference,
        output=scratch / "hits.tsv",
        settings=api.SearchSettings(levels=1, max_hits=250),
    )
    hits = pd.read_csv(scratch / "hits.tsv", sep="\t", comment="#", usecols=range(11))
    hits = hits[
        (hits["evalue"] < 1e-3) & (hits["subject_length"] <= longest) & hits["subject"].isin(list(data.sequence))
    ]
    chosen = set(seeds)
    for _, own in hits.groupby("query")["subject"]:
        chosen.update(own.iloc[(np.linspace(0, 1, size) ** 2 * (len(own) - 1)).astype(int)])
    return chosen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--reference", type=Path, help="an MMseqs2 reference of the same data, to save building one")
    reference, data = parser.parse_args().reference, SwissProt()
    everyone = sorted(data.sequence)

    def seeds(number: int, longest: int) -> list[str]:
        fitting = [p for p in everyone if 60 <= len(data.sequence[p]) <= longest and 4 <= len(data.terms[p]) <= 12]
        return random.Random(1).sample(fitting, number)

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if reference is None:
            reference = scratch / "reference"
            write(scratch / "all.fasta", data.fasta(everyone))
            write(scratch / "all.tsv", data.table(everyone))
            files = {"sequences": scratch / "all.fasta", "annotations": scratch / "all.tsv", "ontology": GO}
            api.build(**files, output=reference, settings=api.BuildSettings(engine="mmseqs", train=False))
        cases = list(CASES)
        demo = sorted(
            families(data, cases, 36, 1400, reference, scratch)
            | families(data, seeds(330, 350), 6, 450, reference, scratch)
        )
        small_seeds = seeds(330, 150)
        small = sorted(families(data, small_seeds, 6, 200, reference, scratch))

    for folder, proteins, queries in ((DATA, demo, cases), (TEST_DATA, small, small_seeds[:6])):
        write(folder / "sequences.fasta.gz", data.fasta(proteins))
        write(folder / "annotations.tsv.gz", data.table(proteins))
        write(folder / "go.obo.gz", data.obo(proteins))
        write(folder / "queries.fasta", data.fasta(queries))
        write(folder / "truth.tsv", data.table(queries))


if __name__ == "__main__":
    main()
