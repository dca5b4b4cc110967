"""The first half of `build`: read the user's files, say what was kept, and store it."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from esgpfp.building.budget import Budget
from esgpfp.core.annotations import Annotations, Ledger, collect
from esgpfp.core.arrays import positions, run_starts, strings, to_numpy
from esgpfp.core.bundle import write_arrow
from esgpfp.core.fam import association_matrix
from esgpfp.core.identifiers import accessions
from esgpfp.core.names import Naming
from esgpfp.core.ontology import Ontology
from esgpfp.core.reference import CONSTRAINTS, NAMES, TAXONOMY, XREFS, write_content, write_fam
from esgpfp.formats.annotation_rows import read_annotation_rows
from esgpfp.formats.constraints import read_constraints
from esgpfp.formats.downloads import local
from esgpfp.formats.fasta import header_naming, read_fasta
from esgpfp.formats.obo import read_ontology
from esgpfp.formats.taxdump import read_taxonomy
from esgpfp.formats.text import TextFile
from esgpfp.formats.uniprot import PROTEIN_COLUMNS, Entries, is_uniprot, read_uniprot
from esgpfp.organisms.constraints import constraint_columns
from esgpfp.organisms.taxonomy import Taxonomy
from esgpfp.runtime.errors import InputError, UsageError, examples
from esgpfp.runtime.progress import count, log
from esgpfp.settings import BuildSettings, FamSettings, FilePath

_RECORDS_AT_ONCE = 10_000


class Sources(NamedTuple):
    sequences: FilePath
    annotations: FilePath | None
    ontology: FilePath
    taxonomy: FilePath | None
    constraints: Sequence[FilePath] = ()

    def fetched(self) -> Sources:
        """With each URL's file in its place."""
        annotations, taxonomy = (source and local(source) for source in (self.annotations, self.taxonomy))
        return Sources(
            local(self.sequences), annotations, local(self.ontology), taxonomy, list(map(local, self.constraints))
        )


class SequenceFile:
    """The proteins of a FASTA or UniProt flat file, by accession, and what else a flat file says of them."""

    def __init__(self, path: FilePath, budget: Budget):
        self.path, self.budget = path, budget
        self.lineages: dict[int, list[str]] = {}
        file = TextFile(path)
        self.rows: list[pd.DataFrame] | None = [] if is_uniprot(file) else None
        table = pa.concat_tables(self._blocks(file))
        is_empty = pc.equal(table["sequence"], "")
        if empty := table["id"].filter(is_empty).to_pylist():
            log.info(f"{path}: left out {count(len(empty), 'record')} with no sequence, such as {examples(empty)}")
        filled = np.flatnonzero(~is_empty.to_numpy())
        if not len(filled):
            raise InputError("holds no sequence; check the file", path)

        ids = accessions(table["id"])
        order = filled[to_numpy(pc.sort_indices(ids.take(filled)))]
        self.ids, self.taxa = ids.take(order), table["taxon"].to_numpy()[order]
        if len(repeated := np.flatnonzero(~run_starts(to_numpy(self.ids.dictionary_encode().indices)))):
            earlier, later = table.take(order[repeated[0] - 1 : repeated[0] + 1]).to_pylist()
            message = f"{examples([later['id']])} has the accession of line {earlier['line']}; keep one of the two"
            raise InputError(message, path, later["line"])
        self.names = table.select(Naming._fields).take(order).to_pandas().astype(object)
        sequences = table["sequence"].combine_chunks()
        del table
        self.sequences = sequences.take(order)

    def _blocks(self, file: TextFile) -> Iterator[pa.Table]:
        for proteins, annotations, lineages in _fasta_entries(file) if self.rows is None else read_uniprot(file):
            residues = pc.sum(pc.binary_length(proteins["sequence"])).as_py()
            self.budget.add(self.path, residues=residues, proteins=len(proteins), annotations=len(annotations))
            self.lineages |= lineages
            if self.rows is not None and len(annotations):
                self.rows.append(annotations)
            yield proteins

    def annotation_rows(self, annotations: FilePath | None) -> Iterable[pd.DataFrame]:
        if self.rows is not None and (annotations is None or os.fspath(annotations) == os.fspath(self.path)):
            return self.rows
        if annotations is None:
            raise UsageError("give --annotations; only a UniProt flat file brings its own")
        return self._completed_rows(annotations)

    def _completed_rows(self, path: FilePath) -> Iterator[pd.DataFrame]:
        """The rows get the headers' taxa where they have none, and the proteins a GAF file's names likewise."""
        index = pd.Index(to_numpy(self.ids))
        for rows in read_annotation_rows(TextFile(path), self.ids, named=True):
            if self.budget.megabytes:  # only the rows of these proteins are kept
                self.budget.add(path, annotations=int((positions(accessions(rows["protein"]), self.ids) >= 0).sum()))
            if "name" in rows or (self.taxa.any() and not rows["taxon"].all()):
                codes, distinct = pd.factorize(rows["protein"])
                protein = index.get_indexer(to_numpy(accessions(distinct)))
                rows["taxon"] = rows["taxon"].where(rows["taxon"] > 0, np.append(self.taxa, [0])[protein][codes])
            for field in ("gene", "name") if "name" in rows else ():
                values = rows.pop(field).iloc[np.unique(codes, return_index=True)[1]].to_numpy()
                # GAF's symbol is required, so it is the id where there is none.
                empty = (protein >= 0) & (self.names[field].iloc[protein].to_numpy() == "") & (values != distinct)
                self.names.loc[protein[empty], field] = values[empty]
            yield rows


def _fasta_entries(file: TextFile) -> Iterator[Entries]:
    """As Python's objects, all the records would take several times the memory."""
    for block in batched(read_fasta(file), _RECORDS_AT_ONCE, strict=False):
        rows = ((*record[:3], taxon, *naming) for record in block for naming, taxon in [header_naming(record)])
        yield Entries(pa.table(list(map(list, zip(*rows, strict=True))), schema=PROTEIN_COLUMNS), pd.DataFrame(), {})


def store_content(folder: Path, sources: Sources, settings: BuildSettings, budget: Budget) -> dict[str, Any]:
    """Write all of a reference that needs no engine, and describe it for the manifest."""
    sequences, annotations, ontology_file, taxonomy_file, constraints = sources
    ontology = read_ontology(ontology_file)
    log.info(f"{ontology_file}: read {count(len(ontology), 'term')} of release {ontology.release}")
    if constraints:
        store_constraints(folder, constraints, ontology)
    proteins = SequenceFile(sequences, budget)
    log.info(f"{sequences}: read {count(len(proteins.ids), 'sequence')}")
    ledger = Ledger(annotations or sequences)
    rows = proteins.annotation_rows(annotations)
    annotated = collect(rows, ontology, ledger, evidence=settings.evidence, proteins=proteins.ids)
    ledger.report()

    residues, names, lineages = proteins.sequences, proteins.names, proteins.lineages
    del proteins, rows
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
    taxonomy = read_taxonomy(taxonomy_file) if taxonomy_file else Taxonomy.from_lineages(lineages)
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
