"""MMseqs2: a k-mer prefilter, then Smith-Waterman alignment of a shortlist."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from esgpfp.core.arrays import Array, rank_in_run
from esgpfp.core.hits import ALIGNMENT_COLUMNS, MAX_EVALUE, MEDIUM_HITS, SHORT_HITS, HitList
from esgpfp.core.reference import Reference
from esgpfp.formats.fasta import write_fasta
from esgpfp.runtime.process import find_program, run, scratch_folder
from esgpfp.search.engine import NEIGHBORS, SHORT_COPIES, SHORT_TESTED, SPARE_TARGETS, Engine, Request, each_sequence
from esgpfp.search.mmseqs_database import read_results, write_candidates, write_sequences

SENSITIVITY = {NEIGHBORS: 1, "fast": 3, "default": 5, "sensitive": 7.5}
# How far down the prefilter's list favored sequences are looked for.
CANDIDATES = 1000
_EMPTY_INDEX_BYTES = 900_000_000
_BYTES_A_RESIDUE = 8
# A stored index is large however small the reference, so below this size 5-mers are indexed at each search.
MIN_INDEXED_RESIDUES = 5_000_000
# The short and medium lists come from a cascade: only a query with few good candidates goes on to the next step.
CASCADES = {"fast": (2, 3), "default": (2, 5)}
CASCADE_CANDIDATES = 300
MIN_CASCADE_RESIDUES = MIN_INDEXED_RESIDUES  # with no stored index, a second pass costs more than it saves
# These rules go by the prefilter's ungapped scores. A candidate far below the best would get no weight in a vote.
GOOD_SCORE, ENOUGH_GOOD, LEAST_OF_BEST = 100, 3, 0.3
CHANCE_SCORE, DOUBTFUL_SCORE, MOST_DOUBTFUL = 45, 60, 5
_NO_SPINNING = {"OMP_WAIT_POLICY": "passive"}  # an idle thread leaves its core to the scoring
_PREFILTER_COLUMNS = dict.fromkeys(("target", "score", "diagonal"), pa.int32())
_ALIGNED_COLUMNS = {
    "target": pa.int32(),
    "bitscore": pa.int32(),
    "identity": pa.float64(),
    "evalue": pa.float64(),
    **dict.fromkeys(("query_start", "query_end", "query_length"), pa.int32()),
    **dict.fromkeys(("target_start", "target_end", "target_length"), pa.int32()),
}


class Mmseqs(Engine):
    batch_size = 1000
    train_size = 9000

    def version(self) -> str:
        program = Path(find_program("mmseqs", "mmseqs2"))
        return _version(program, program.stat().st_mtime_ns)

    def build_index(self, sequences: pa.Array, folder: Path) -> None:
        fasta = folder / "targets.fasta"
        write_fasta(fasta, enumerate(each_sequence(sequences)))
        # Unshuffled, so that each sequence's key is its position.
        _run("createdb", fasta.name, "targets", "--dbtype", 1, "--shuffle", 0, folder=folder)
        fasta.unlink()
        if pc.sum(pc.binary_length(sequences)).as_py() >= MIN_INDEXED_RESIDUES:
            # An index in several parts would find other hits, so it is always one.
            options = "--k-score", 0, "--split", 1, "--threads", self.resources.cores
            _run("indexdb", "targets", "targets", *options, folder=folder)

    @classmethod
    def keeps_lists(cls, reference: Reference, sensitivity: str) -> bool:
        return sensitivity in CASCADES and reference.manifest["counts"]["residues"] >= MIN_CASCADE_RESIDUES

    def index_bytes(self, residues: int) -> int:
        return _EMPTY_INDEX_BYTES + _BYTES_A_RESIDUE * residues if residues >= MIN_INDEXED_RESIDUES else 0

    def search(self, queries: Sequence[str], reference: Reference, request: Request) -> pd.DataFrame:
        with scratch_folder() as folder:
            job = _Job(queries, reference.bundle.index(), folder, self.resources.cores)
            shortlist = _shortlist(job, request)
            if shortlist.empty:
                return shortlist.reindex(columns=[*shortlist, *ALIGNMENT_COLUMNS])
            # Mode 1 takes a third of the time. It finds the score and the end, and estimates the identity.
            return shortlist.merge(job.align(shortlist, mode=1 if request.sensitivity == NEIGHBORS else 3))


class _Job:
    """Some queries and the index, for the steps of one search."""

    def __init__(self, queries: Sequence[str], index: Path, folder: Path, threads: int):
        self.queries, self.folder, self.everyone = queries, folder, np.arange(len(queries))
        self.stored = (index / "targets.idx").exists()
        self.targets = index / ("targets.idx" if self.stored else "targets")
        self.options, self.steps = ("--db-load-mode", 2, "--threads", threads), 0

    def prefilter(self, numbers: Array, sensitivity: float, most: int) -> pd.DataFrame:
        """The candidates of these queries, best first."""
        small = () if self.stored else ("-k", 5, "--split", 1)
        found = self._step("prefilter", numbers, (), ("-s", sensitivity, "--max-seqs", most, *small))
        return read_results(found, _PREFILTER_COLUMNS)

    def align(self, candidates: pd.DataFrame, mode: int) -> pd.DataFrame:
        write_candidates(self.folder / "shortlist", candidates)
        found = self._step("align", self.everyone, ["shortlist"], ("--alignment-mode", mode, "-e", MAX_EVALUE))
        rows = {name: values.to_numpy() for name, values in read_results(found, _ALIGNED_COLUMNS).items()}
        start = np.where(rows["query_start"] >= 0, rows["query_start"], np.nan)
        # As in MMseqs2's own tables, an alignment's length is that of its longer side.
        length = np.maximum(rows["query_end"] - start, rows["target_end"] - rows["target_start"]) + 1
        rows |= {"alignment_length": length, "query_start": start + 1, "query_end": rows["query_end"] + 1}
        return pd.DataFrame({name: rows[name] for name in ("query", "target", *ALIGNMENT_COLUMNS)})

    def _step(self, module: str, numbers: Array, inputs: Sequence[str], options: Sequence[object]) -> Path:
        self.steps += 1
        queries, result = (self.folder / f"{name}{self.steps}" for name in ("queries", "result"))
        write_sequences(queries, numbers, [self.queries[number] for number in numbers.tolist()])
        _run(module, queries.name, self.targets, *inputs, result.name, *options, *self.options, folder=self.folder)
        return result


def _shortlist(job: _Job, request: Request) -> pd.DataFrame:
    """The candidates to align, in order of query."""
    parts = []
    if request.lists is not None:
        parts.append(_short_and_medium(_cascade(job, request), request))
    if request.lists is None or HitList.LONG in request.lists:
        most = request.targets if request.sensitivity == NEIGHBORS else max(request.targets + 2, CANDIDATES)
        parts.append(request.shortlist(job.prefilter(job.everyone, SENSITIVITY[request.sensitivity], most)))
    if len(parts) == 1:
        return parts[0]
    rows = pd.concat([parts[0], parts[1].assign(lists=int(HitList.LONG))])
    merged = {"score": "max", "diagonal": "first", "extra": "any", "lists": "sum"}
    return rows.groupby(["query", "target"], as_index=False).agg(merged)


def _cascade(job: _Job, request: Request) -> pd.DataFrame:
    settled, remaining = [], job.everyone
    for step, sensitivity in enumerate(steps := CASCADES[request.sensitivity], 1):
        if not len(remaining):
            break
        rows = job.prefilter(remaining, sensitivity, CASCADE_CANDIDATES)
        if request.hides:
            rows = rows[~request.hides(job.queries, rows["query"].to_numpy(), rows["target"].to_numpy())]
        query = rows["query"].to_numpy()
        good = np.bincount(query[rows["score"].to_numpy() >= GOOD_SCORE])
        served = np.flatnonzero(good >= ENOUGH_GOOD) if step < len(steps) else remaining
        settled.append(rows[np.isin(query, served)])
        remaining = np.setdiff1d(remaining, served)
    return pd.concat(settled).sort_values("query", kind="stable")


def _short_and_medium(candidates: pd.DataFrame, request: Request) -> pd.DataFrame:
    score, rank = candidates["score"].to_numpy(), rank_in_run(candidates["query"].to_numpy())
    best = score[np.arange(len(score)) - rank]
    usual = request.within(candidates, SHORT_HITS - SHORT_TESTED, copies=SHORT_COPIES)
    least = np.maximum(np.where(rank < MOST_DOUBTFUL, CHANCE_SCORE, DOUBTFUL_SCORE), LEAST_OF_BEST * best)
    promising = (rank == 0) | (score >= least)
    lists = (promising & (usual | request.first_favored(candidates, SHORT_TESTED))) * int(HitList.SHORT)
    if request.lists and HitList.MEDIUM in request.lists:
        lists += request.within(candidates, MEDIUM_HITS + SPARE_TARGETS) * int(HitList.MEDIUM)
    return candidates.assign(extra=False, lists=lists)[lists > 0]


def _run(*words: object, folder: Path) -> None:
    run([find_program("mmseqs", "mmseqs2"), *words, "-v", 1], folder=folder, variables=_NO_SPINNING)


@cache
def _version(program: Path, _changed: int) -> str:
    return run([program, "version"]).strip()
