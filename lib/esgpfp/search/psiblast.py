"""PSI-BLAST with the papers' settings. The last round's hits count."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from esgpfp.core.hits import MAX_EVALUE
from esgpfp.core.reference import Reference
from esgpfp.formats.blast_table import read_blast_table
from esgpfp.formats.fasta import write_fasta
from esgpfp.formats.text import TextFile
from esgpfp.runtime.process import find_program, run, scratch_folder
from esgpfp.search.engine import Engine, Request, best_alignments, each_sequence

ROUNDS = 3
INCLUSION_EVALUE = 0.005
# PSI-BLAST's default. The limit also shapes the profile, so it is never lowered.
MIN_TARGETS = 500
PARTS_A_PROCESS = 16
# Some builds report each run to NCBI, and stall where there is no network.
_OFFLINE = {"BLAST_USAGE_REPORT": "false"}


class PsiBlast(Engine):
    batch_size = 64
    train_size = 500

    def version(self) -> str:
        printed = run([find_program("psiblast", "ncbi-blast+"), "-version"], variables=_OFFLINE)
        return printed.partition("\n")[0].split(": ")[-1]

    def build_index(self, sequences: pa.Array, folder: Path) -> None:
        # BLAST splits a database's path at spaces, so every command runs in the index's folder.
        fasta = folder / "targets.fasta"
        write_fasta(fasta, ((f"s{number}", sequence) for number, sequence in enumerate(each_sequence(sequences))))
        options = ["-in", fasta.name, "-dbtype", "prot", "-out", "targets", "-blastdb_version", 4]
        run([find_program("makeblastdb", "ncbi-blast+"), *options], folder=folder, variables=_OFFLINE)
        fasta.unlink()

    def search(self, queries: Sequence[str], reference: Reference, request: Request) -> pd.DataFrame:
        # One process a core is quicker than PSI-BLAST's own threads. A query's time is hard to foresee, so
        # there are more parts than processes, and the longest queries go first.
        processes = min(self.resources.workers, len(queries))
        by_length = np.argsort([-len(query) for query in queries], kind="stable")
        parts = np.array_split(by_length, min(len(queries), PARTS_A_PROCESS * processes))
        command = [
            *(find_program("psiblast", "ncbi-blast+"), "-db", "targets", "-outfmt", 7, "-evalue", MAX_EVALUE),
            *("-num_iterations", ROUNDS, "-inclusion_ethresh", INCLUSION_EVALUE),
            *("-max_target_seqs", max(request.targets + 2, MIN_TARGETS)),
            *("-num_threads", self.resources.cores // processes),
        ]
        with scratch_folder() as folder:
            files = [(folder / f"{part[0]}.fasta", folder / f"{part[0]}.tsv") for part in parts]
            for part, (fasta, _) in zip(parts, files, strict=True):
                write_fasta(fasta, ((f"q{number}", queries[number]) for number in part.tolist()))
            commands = ([*command, "-query", fasta, "-out", table] for fasta, table in files)
            run(*commands, folder=reference.bundle.index(), at_once=processes, variables=_OFFLINE)
            rows = pd.concat(read_blast_table(TextFile(table))[1] for _, table in files)
        query, target = (rows.pop(name).str[1:].astype(int) for name in ("query", "subject"))
        return request.shortlist(best_alignments(rows.assign(query=query, target=target)))
