"""Hits from another program, matched to the reference's proteins."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from esgpfp.core.arrays import Array, Matrix, positions, strings, to_numpy
from esgpfp.core.hits import Hits, Search, ranked
from esgpfp.core.identifiers import accessions
from esgpfp.core.reference import Reference
from esgpfp.formats.blast_table import read_blast_table
from esgpfp.formats.fasta import read_fasta
from esgpfp.formats.table import summed_digest
from esgpfp.formats.text import TextFile
from esgpfp.runtime.errors import InputError, examples
from esgpfp.runtime.progress import count, log
from esgpfp.settings import FilePath, SearchSettings

# Taken off one after another: a database's tag, UniRef's cluster prefix, and a version.
_WRAPPINGS = {r"^(?:gi\|\d+\|)?[a-z]{2,3}\|([^|]+)(?:\|.*)?$": r"\1", r"^UniRef\d+_": "", r"\.\d+$": ""}


def imported_hits(file: TextFile, reference: Reference, fasta: FilePath | None) -> tuple[Search, Hits]:
    """Another program's table with, if it is given, the FASTA file that was searched."""
    queries, rows = read_blast_table(file)
    digest = summed_digest(pd.util.hash_pandas_object(rows[["query", "subject", "evalue"]], index=False).tolist())
    sequences: list[str | None] = [None] * len(queries)
    records = []
    if fasta is not None:
        records = list(read_fasta(TextFile(fasta)))
        queries, sequences = [record.id for record in records], [record.sequence for record in records]
    if not queries:
        raise InputError("has no hit and names no query; give the FASTA file as --queries", file.path)
    query = _query_numbers(rows["query"], queries)
    if (query < 0).any():
        raise InputError(
            f"lacks queries that the hits name, such as {examples(rows['query'][query < 0].unique())}", fasta
        )

    subject = _subject_numbers(rows["subject"], reference)
    if (subject < 0).any():
        strangers = examples(rows["subject"][subject < 0].unique())
        if (subject < 0).all():
            ours = examples(to_numpy(reference.proteins[:3]))
            message = f"no subject is in the reference: hits are named like {strangers}, the reference like {ours}"
            raise InputError(f"{message}; search against the reference's sequences", file.path)
        log.info(
            f"{file.path}: left out {count((subject < 0).sum(), 'hit')} "
            f"on proteins not in the reference, such as {strangers}"
        )
    rows = rows.assign(query=query, subject=subject, extra=False)[subject >= 0]
    rows = ranked(rows).drop_duplicates(["query", "subject"])

    # With no sequence at hand, the furthest aligned residue stands in for the query's length.
    lengths = np.array([len(sequence or "") for sequence in sequences])[rows["query"]]
    rows = rows.assign(
        query_length=np.maximum(lengths, rows.groupby("query")["query_end"].transform("max")),
        subject_length=reference.lengths[rows["subject"]],
    )
    nobody = Matrix((len(queries), len(reference)), dtype=bool)
    search = Search(SearchSettings(levels=1), "imported", queries=digest, has_sequences=fasta is not None)
    descriptions = {record.id: " ".join(record.description.split()) for record in records}
    return search, Hits(queries, sequences, rows, nobody, nobody, descriptions)


def _subject_numbers(names: pd.Series, reference: Reference) -> Array:
    """By accession as it stands, or else without what NCBI's databases and UniRef put around it."""
    ids = accessions(names)
    found = positions(ids, reference.proteins)
    for wrapping, kept in _WRAPPINGS.items():
        if (found < 0).any():
            ids = pc.replace_substring_regex(ids, wrapping, kept)
            found = np.where(found < 0, positions(ids, reference.proteins), found)
    return found


def _query_numbers(names: pd.Series, queries: list[str]) -> Array:
    """By id, or by accession where the search program shortened it."""
    exact, bare = positions(names, strings(queries)), accessions(queries)
    distinct = len(pc.unique(bare)) == len(bare)
    return np.where(exact < 0, positions(accessions(names), bare), exact) if distinct else exact
