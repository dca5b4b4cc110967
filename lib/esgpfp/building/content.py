"""The first half of `build`: read the user's files, say what was kept, and store it."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from esgpfp.core.annotations import Annotations, Ledger, collect
from esgpfp.core.arrays import run_starts, to_numpy
from esgpfp.core.bundle import write_arrow
from esgpfp.core.fam import association_matrix
from esgpfp.core.identifiers import accessions
from esgpfp.core.ontology import Ontology
from esgpfp.core.reference import CONSTRAINTS, TAXONOMY, write_content, write_fam
from esgpfp.formats.annotation_rows import entry_rows, read_annotation_rows
from esgpfp.formats.constraints import read_constraints
from esgpfp.formats.fasta import Record, read_fasta
from esgpfp.formats.obo import read_ontology
from esgpfp.formats.taxdump import read_taxonomy
from esgpfp.formats.text import TextFile
from esgpfp.formats.uniprot import Entry, is_uniprot, read_uniprot
from esgpfp.organisms.constraints import constraint_columns
from esgpfp.organisms.taxonomy import Taxonomy
from esgpfp.runtime.errors import InputError, UsageError, examples
from esgpfp.runtime.progress import count, log
from esgpfp.settings import BuildSettings, FamSettings, FilePath


class Sources(NamedTuple):
    sequences: FilePath
    annotations: FilePath | None
    ontology: FilePath
    taxonomy: FilePath | None
    constraints: FilePath | None = None


class SequenceFile:
    """The proteins of a FASTA or UniProt flat file, by accession, and what else a flat file says of them."""

    def __init__(self, path: FilePath):
        self.path = path
        self.lineages: dict[int, list[str]] = {}
        self.rows: list[pd.DataFrame] | None = None
        file = TextFile(path)
        records: list[Record] = []
        if is_uniprot(file):
            self.rows = list(entry_rows(self._noting(read_uniprot(file), records)))
        else:
            records.extend(read_fasta(file))
        if empty := [record.id for record in records if not record.sequence]:
            log.info(f"{path}: left out {count(len(empty), 'record')} with no sequence, such as {examples(empty)}")
            records = [record for record in records if record.sequence]
        if not records:
            raise InputError("holds no sequence; check the file", path)

        ids = accessions([record.id for record in records])
        order = to_numpy(pc.sort_indices(ids))
        self.ids = ids.take(order)
        self.sequences = pa.array([records[index].sequence for index in order], pa.large_string())
        if len(repeated := np.flatnonzero(~run_starts(to_numpy(self.ids.dictionary_encode().indices)))):
            earlier, later = (records[order[repeated[0] + step]] for step in (-1, 0))
            message = f"{examples([later.id])} has the accession of line {earlier.line}; keep one of the two"
            raise InputError(message, path, later.line)

    def _noting(self, entries: Iterable[Entry], records: list[Record]) -> Iterator[Entry]:
        for entry in entries:
            records.append(entry.record)
            if entry.taxon:
                self.lineages[entry.taxon] = entry.lineage
            yield entry

    def annotation_rows(self, annotations: FilePath | None) -> Iterable[pd.DataFrame]:
        if self.rows is not None and (annotations is None or os.fspath(annotations) == os.fspath(self.path)):
            return self.rows
        if annotations is None:
            raise UsageError("give --annotations; only a UniProt flat file brings its own")
        return read_annotation_rows(TextFile(annotations))


def store_content(folder: Path, sources: Sources, settings: BuildSettings) -> dict[str, Any]:
    """Write all of a reference that needs no engine, and describe it for the manifest."""
    sequences, annotations, ontology_file, taxonomy_file, constraints = sources
    ontology = read_ontology(ontology_file)
    log.info(f"{ontology_file}: read {count(len(ontology), 'term')} of release {ontology.release}")
    if constraints:
        store_constraints(folder, constraints, ontology)
    proteins = SequenceFile(sequences)
    log.info(f"{sequences}: read {count(len(proteins.ids), 'sequence')}")
    ledger = Ledger(annotations or sequences)
    rows = proteins.annotation_rows(annotations)
    annotated = collect(rows, ontology, ledger, evidence=settings.evidence, proteins=proteins.ids)
    ledger.report()

    residues = proteins.sequences
    bare = np.diff(annotated.terms.indptr) == 0
    if bare.any() and settings.keep_unannotated:
        log.info(f"Kept {count(bare.sum(), 'sequence')} with no annotation")
    elif bare.any():
        log.info(f"Left out {count(bare.sum(), 'sequence')} with no annotation")
        annotated, residues = annotated.take(np.flatnonzero(~bare)), residues.filter(~bare)

    description = write_content(folder, ontology, annotated, residues)
    write_fam(folder, association_matrix(annotated.terms, FamSettings()))
    taxonomy = read_taxonomy(taxonomy_file) if taxonomy_file else Taxonomy.from_lineages(proteins.lineages)
    store_taxonomy(folder, taxonomy, annotated)
    return {**description, "evidence": settings.evidence}


def store_taxonomy(folder: Path, taxonomy: Taxonomy, annotations: Annotations) -> None:
    write_arrow(folder / TAXONOMY, taxonomy.columns())
    if len(taxonomy.taxon):
        taxa = np.unique(annotations.taxon[annotations.taxon > 0])
        if len(lost := taxa[taxonomy.nodes_of(taxa) < 0]):
            log.info(
                f"The taxonomy lacks {count(len(lost), 'taxon', 'taxa')}, such as {examples(lost)}; they count for no clade"
            )


def store_constraints(folder: Path, path: FilePath, ontology: Ontology) -> None:
    write_arrow(folder / CONSTRAINTS, constraint_columns(read_constraints(path, ontology)))
