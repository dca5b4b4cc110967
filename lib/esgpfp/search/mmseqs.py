"""MMseqs2: a k-mer prefilter, then Smith-Waterman alignment of a shortlist."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from esgpfp.core.hits import ALIGNMENT_COLUMNS, MAX_EVALUE
from esgpfp.core.reference import Reference
from esgpfp.formats.fasta import write_fasta
from esgpfp.runtime.errors import EngineError
from esgpfp.runtime.process import find_program, run, scratch_folder
from esgpfp.search.engine import NEIGHBORS, Engine, Request, each_sequence

SENSITIVITY = {NEIGHBORS: 1, "fast": 3, "default": 5, "sensitive": 7.5}
# How far down the prefilter's list favored sequences are looked for.
CANDIDATES = 1000
_EMPTY_INDEX_BYTES = 900_000_000
_BYTES_A_RESIDUE = 8
# A stored index is large however small the reference, so below this size 5-mers are indexed at each search.
MIN_INDEXED_RESIDUES = 5_000_000
_PREFILTER_DATABASE = 7
_PREFILTER_COLUMNS = ("query", "target", "score", "diagonal")
_ALIGNED_COLUMNS = (
    *("query", "target", "bitscore", "identity", "evalue"),
    *("query_start", "query_end", "query_length", "target_start", "target_end", "target_length"),
)


class Mmseqs(Engine):
    batch_size = 1000
    train_size = 20_000

    def version(self) -> str:
        return run([find_program("mmseqs", "mmseqs2"), "version"]).strip()

    def build_index(self, sequences: pa.Array, folder: Path) -> None:
        self._create_database(each_sequence(sequences), folder / "targets")
        if pc.sum(pc.binary_length(sequences)).as_py() >= MIN_INDEXED_RESIDUES:
            # An index in several parts would find other hits, so it is always one.
            self._run("indexdb", "targets", "targets", "--k-score", 0, "--split", 1, *self._threads, folder=folder)

    def index_bytes(self, residues: int) -> int:
        return _EMPTY_INDEX_BYTES + _BYTES_A_RESIDUE * residues if residues >= MIN_INDEXED_RESIDUES else 0

    def search(self, queries: Sequence[str], reference: Reference, request: Request) -> pd.DataFrame:
        index = reference.bundle.index()
        stored = (index / "targets.idx").exists()
        targets = index / ("targets.idx" if stored else "targets")
        shared = ["--db-load-mode", 2, *self._threads]
        with scratch_folder() as folder:
            self._create_database(queries, folder / "queries")
            most = request.targets if request.sensitivity == NEIGHBORS else max(request.targets + 2, CANDIDATES)
            options = ["-s", SENSITIVITY[request.sensitivity], "--max-seqs", most, *shared]
            options += [] if stored else ["-k", 5, "--split", 1]
            self._run("prefilter", "queries", targets, "candidates", *options, folder=folder)

            shortlist = request.shortlist(self._read(folder, "candidates", _PREFILTER_COLUMNS))
            if shortlist.empty:
                return shortlist.reindex(columns=["query", "target", "extra", *ALIGNMENT_COLUMNS])
            self._write_shortlist(folder, shortlist)
            # Mode 1 takes a third of the time. It finds the score and the end, and estimates the identity.
            options = ["--alignment-mode", 1 if request.sensitivity == NEIGHBORS else 3, "-e", MAX_EVALUE, *shared]
            self._run("align", "queries", targets, "shortlist", "aligned", *options, folder=folder)
            rows = self._read(folder, "aligned", _ALIGNED_COLUMNS)

        # As in MMseqs2's own tables, an alignment's length is that of its longer side.
        rows["query_start"] = rows["query_start"].where(rows["query_start"] >= 0)
        spans = rows["query_end"] - rows["query_start"], rows["target_end"] - rows["target_start"]
        rows = rows.assign(
            alignment_length=np.maximum(*spans) + 1,
            query_start=rows["query_start"] + 1,
            query_end=rows["query_end"] + 1,
        )
        return shortlist[["query", "target", "extra"]].merge(rows[["query", "target", *ALIGNMENT_COLUMNS]])

    @property
    def _threads(self) -> list[object]:
        return ["--threads", self.resources.cores]

    def _run(self, *words: object, folder: Path) -> None:
        run([find_program("mmseqs", "mmseqs2"), *words, "-v", 1], folder=folder)

    def _create_database(self, sequences: Iterable[str], database: Path) -> None:
        """Unshuffled, so that each sequence's key is its position."""
        fasta = database.with_suffix(".fasta")
        write_fasta(fasta, enumerate(sequences))
        self._run("createdb", fasta.name, database.name, "--dbtype", 1, "--shuffle", 0, folder=database.parent)
        fasta.unlink()

    def _read(self, folder: Path, database: str, columns: Sequence[str]) -> pd.DataFrame:
        table = folder / f"{database}.tsv"
        self._run("prefixid", database, table.name, "--tsv", "--threads", 1, folder=folder)
        schema = pa.schema({name: pa.float64() if name in ("identity", "evalue") else pa.int32() for name in columns})
        if not table.stat().st_size:
            return schema.empty_table().to_pandas()
        try:
            return csv.read_csv(
                table,
                csv.ReadOptions(column_names=columns, use_threads=False),
                csv.ParseOptions(delimiter="\t"),
                csv.ConvertOptions(column_types=schema),
            ).to_pandas()
        except pa.ArrowInvalid as error:
            raise EngineError("mmseqs wrote a broken table; check free disk space, and try again") from error

    def _write_shortlist(self, folder: Path, shortlist: pd.DataFrame) -> None:
        table = pa.table({name: shortlist[name] for name in _PREFILTER_COLUMNS})
        csv.write_csv(table, folder / "shortlist.tsv", csv.WriteOptions(include_header=False, delimiter="\t"))
        self._run("tsv2db", "shortlist.tsv", "shortlist", "--output-dbtype", _PREFILTER_DATABASE, folder=folder)
