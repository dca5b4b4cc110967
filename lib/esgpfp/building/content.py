"""The first half of `build`: read the user's files, say what was kept, and store it."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from esgpfp.core.annotations import Annotations, Ledger, collect
from esgpfp.core.arrays import run_starts, strings, to_numpy
from esgpfp.core.bundle import write_arrow
from esgpfp.core.fam import association_matrix
from esgpfp.core.identifiers import accessions
from esgpfp.core.names import Naming
from esgpfp.core.ontology import Ontology
from esgpfp.core.reference import CONSTRAINTS, NAMES, TAXONOMY, XREFS, write_content, write_fam
from esgpfp.formats.annotation_rows import entry_rows, read_annotation_rows
from esgpfp.formats.constraints import read_constraints
from esgpfp.formats.downloads import local
from esgpfp.formats.fasta import Record, header_naming, read_fasta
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
    constraints: Sequence[FilePath] = ()

    def fetched(self) -> "Sources":
        """With each URL's file in its place."""
        annotations, taxonomy = (source and local(source) for source in (self.annotations, self.taxonomy))
        return Sources(
            local(self.sequences), annotations, local(self.ontology), taxonomy, list(map(local, self.constraints))
        )


class SequenceFile:
    """The proteins of a FASTA or UniProt flat file, by accession, and what else a flat file says of them."""

    def __init__(self, path: FilePath):
        self.path = path
        self.lineages: dict[int, list[str]] = {}
        self.rows: list[pd.DataFrame] | None = None
        file = TextFile(path)
        records: list[Record] = []
        said: dict[int | None, tuple[Naming, int]] = {}  # each record's names and taxon, by its line
        if is_uniprot(file):
            self.rows = list(entry_rows(self._noting(read_uniprot(file), records, said)))
        else:
            records.extend(read_fasta(file))
            said = {record.line: header_naming(record) for record in records}
        if empty := [record.id for record in records if not record.sequence]:
            log.info(f"{path}: left out {count(len(empty), 'record')} with no sequence, such as {examples(empty)}")
            records = [record for record in records if record.sequence]
        if not records:
            raise InputError("holds no sequence; check the file", path)

        ids = accessions([record.id for record in records])
        order = to_numpy(pc.sort_indices(ids))
        self.ids = ids.take(order)
        self.sequences = pa.array([records[index].sequence for index in order], pa.large_string())
        self.names = pd.DataFrame([said[records[index].line][0] for index in order], columns=Naming._fields)
        self.names = self.names.astype(object)
        self.taxa = np.array([said[records[index].line][1] for index in order], np.int32)
        if len(repeated := np.flatnonzero(~run_starts(to_numpy(self.ids.dictionary_encode().indices)))):
            earlier, later = (records[order[repeated[0] + step]] for step in (-1, 0))
            message = f"{examples([later.id])} has the accession of line {earlier.line}; keep one of the two"
            raise InputError(message, path, later.line)

    def _noting(
        self, entries: Iterable[Entry], records: list[Record], said: dict[int | None, tuple[Naming, int]]
    ) -> Iterator[Entry]:
        for entry in entries:
            records.append(entry.record)
            said[entry.record.line] = entry.naming, entry.taxon
            if entry.taxon:
                self.lineages[entry.taxon] = entry.lineage
            yield entry

    def annotation_rows(self, annotations: FilePath | None) -> Iterable[pd.DataFrame]:
        if self.rows is not None and (annotations is None or os.fspath(annotations) == os.fspath(self.path)):
            return self.rows
        if annotations is None:
            raise UsageError("give --annotations; only a UniProt flat file brings its own")
        return self._completing(read_annotation_rows(TextFile(annotations), self.ids, named=True))

    def _completing(self, blocks: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        """The rows get the headers' taxa where they have none, and the proteins a GAF file's names likewise."""
        index = pd.Index(to_numpy(self.ids))
        for rows in blocks:
            if "name" in rows or (self.taxa.any() and not rows["taxon"].all()):
                codes, distinct = pd.factorize(rows["protein"])
                protein = index.get_indexer(to_numpy(accessions(distinct)))
                rows["taxon"] = rows["taxon"].where(rows["taxon"] > 0, np.append(self.taxa, 0)[protein][codes])
            for field in ("gene", "name") if "name" in rows else ():
                values = rows.pop(field).iloc[np.unique(codes, return_index=True)[1]].to_numpy()
                # GAF's symbol is required, so it is the id where there is none.
                empty = (protein >= 0) & (self.names[field].iloc[protein].to_numpy() == "") & (values != distinct)
                self.names.loc[protein[empty], field] = values[empty]
            yield rows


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

    residues, names = proteins.sequences, proteins.names
    bare = np.diff(annotated.terms.indptr) == 0
    if bare.any() and settings.keep_unannotated:
        log.info(f"Kept {count(bare.sum(), 'sequence')} with no annotation")
    elif bare.any():
        log.info(f"Left out {count(bare.sum(), 'sequence')} with no annotation")
        annotated, residues, names = annotated.take(np.flatnonzero(~bare)), residues.filter(~bare), names[~bare]

    description = write_content(folder, ontology, annotated, residues)
    if (names[["name", "gene"]] != "").any(axis=None):
        write_arrow(folder / NAMES, {field: strings(names[field].tolist()) for field in names})
    if ontology.xrefs:
        terms, databases, ids = zip(*((term, *xref.split(":", 1)) for term, xref in ontology.xrefs), strict=True)
        write_arrow(
            folder / XREFS, {"term": pa.array(terms, pa.int32()), "database": strings(databases), "id": strings(ids)}
        )
    write_fam(folder, association_matrix(annotated.terms, FamSettings()))
    taxonomy = read_taxonomy(taxonomy_file) if taxonomy_file else Taxonomy.from_lineages(proteins.lineages)
    store_taxonomy(folder, taxonomy, annotated)
    return {**description, "evidence": settings.evidence}


def store_taxonomy(folder: Path, taxonomy: Taxonomy, annotations: Annotations) -> None:
    write_arrow(folder / TAXONOMY, taxonomy.columns())
    if len(taxonomy.taxon):
        taxa = np.unique(annotations.taxon[annotations.taxon > 0])
        if len(lost := taxa[taxonomy.nodes_of(taxa) < 0]):
            taxa_lost = count(len(lost), "taxon", "taxa")
            log.info(f"The taxonomy lacks {taxa_lost}, such as {examples(lost)}; they count for no clade")


def store_constraints(folder: Path, paths: Sequence[FilePath], ontology: Ontology) -> None:
    write_arrow(folder / CONSTRAINTS, constraint_columns(read_constraints(paths, ontology)))
