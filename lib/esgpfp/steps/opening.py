"""Hits from any source, opened with the method that is to score them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from math import ceil

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from esgpfp.arrays import Array, Matrix, positions, slices, strings, to_numpy
from esgpfp.errors import InputError, examples
from esgpfp.formats.blast_table import read_blast_table
from esgpfp.formats.fam import read_fam
from esgpfp.formats.fasta import read_fasta
from esgpfp.formats.hits import HitsTable
from esgpfp.formats.model import read_model
from esgpfp.formats.table import columns_of, facts_of
from esgpfp.formats.text import TextFile, require_rereadable
from esgpfp.hits import Graph, Hits, Search, ranked
from esgpfp.identifiers import accessions
from esgpfp.methods import METHODS
from esgpfp.methods.method import Method, Setup
from esgpfp.methods.taxon_filter import choose_filter
from esgpfp.progress import count, log
from esgpfp.reference import Reference
from esgpfp.settings import FilePath, ScoreSettings, SearchSettings

QUERIES_SCORED_AT_ONCE = 300


@dataclass(frozen=True)
class HitSource:
    search: Search
    batches: Iterator[Hits]
    graph: Callable[[], Graph | None]


def open_hits(path: FilePath, reference: Reference, queries: FilePath | None = None) -> HitSource:
    """Our own hits file, or another program's table with, if given, the FASTA file that it searched."""
    file = TextFile(path)
    if not facts_of(file) and columns_of(file)[:1] != ["level"]:
        imported = Search(SearchSettings(levels=1), "imported")
        return HitSource(imported, _in_parts(iter([_imported(file, reference, queries)])), lambda: None)
    table = HitsTable(file, reference)

    def graph() -> Graph:
        if not table.search.stored_neighbors:
            require_rereadable(path)
            return HitsTable(TextFile(path), reference).graph()
        if reference.neighbors is None:
            raise InputError("needs a reference with stored neighbors; give the one that was searched", path)
        return reference.neighbors

    return HitSource(table.search, _in_parts(table.first_level()), graph)


def _in_parts(batches: Iterator[Hits]) -> Iterator[Hits]:
    for hits in batches:
        parts = ceil(len(hits) / QUERIES_SCORED_AT_ONCE)
        yield from map(hits.part, slices(len(hits), ceil(len(hits) / parts)))


def with_method(settings: ScoreSettings, reference: Reference, search: Search) -> ScoreSettings:
    """The settings with their method chosen: blend where it can be used, else ESG."""
    if settings.method:
        return settings
    if not reference.trained:
        log.info("Using the method esg, since the reference is not trained")
        return replace(settings, method="esg")
    if difference := read_model(reference).difference(search, settings):
        log.info(f"Using the method esg, since blend was not trained for {difference}")
        return replace(settings, method="esg")
    log.info("Using the method blend")
    return replace(settings, method="blend")


def open_method(
    reference: Reference,
    settings: ScoreSettings,
    search: Search,
    graph: Callable[[], Graph | None],
    fam: Matrix | None = None,
) -> Method:
    """`fam` stands in for a file that the settings do not name."""
    assert settings.method is not None
    walks = settings.method == "esg" and 1 < (settings.use_levels or search.settings.levels) <= search.levels_available
    fitted = reference.trained and settings.method in ("pfp", "blend")
    setup = Setup(
        reference,
        settings,
        search,
        graph=graph() if walks else None,
        fam=fam if settings.fam is None else read_fam(settings.fam, reference),
        model=read_model(reference) if fitted else None,
        taxon_filter=choose_filter(reference, settings),
    )
    return METHODS[settings.method](setup)


def _imported(file: TextFile, reference: Reference, fasta: FilePath | None) -> Hits:
    queries, rows = read_blast_table(file)
    sequences: list[str | None] = [None] * len(queries)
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

    subject = positions(accessions(rows["subject"]), reference.proteins)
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
    return Hits(queries, sequences, rows, nobody, nobody)


def _query_numbers(names: pd.Series, queries: list[str]) -> Array:
    """By id, or by accession where the search program shortened it."""
    exact, bare = positions(names, strings(queries)), accessions(queries)
    distinct = len(pc.unique(bare)) == len(bare)
    return np.where(exact < 0, positions(accessions(names), bare), exact) if distinct else exact
