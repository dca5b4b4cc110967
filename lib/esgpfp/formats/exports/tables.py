"""Tables for people and spreadsheets: GO slim categories, and reactions."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from esgpfp.core.arrays import Array, column_counts, entries, keep_entries, to_numpy
from esgpfp.core.ontology import ASPECTS, Ontology
from esgpfp.core.reference import XREFS
from esgpfp.formats.exports.export import Export
from esgpfp.formats.slim import slim_terms
from esgpfp.formats.table import write_plain
from esgpfp.naming.reactions import reactions_of
from esgpfp.runtime.errors import InputError
from esgpfp.runtime.progress import log


def write_slim(path: Path, export: Export) -> None:
    """A row for each gene and slim term above one of its terms, with that slim term's count of genes."""
    ontology = export.reference.ontology
    slim, name = slim_terms(export.slim, export.reference)
    log.info(f"Mapping to {name}")
    genes, terms = export.confident_terms("ancestors")
    terms = ontology.propagate(terms)
    terms = keep_entries(terms, np.isin(terms.indices, slim))
    rows = entries(terms).assign(count=column_counts(terms)[terms.indices], aspect=ontology.aspect[terms.indices])
    rows = rows.sort_values(["aspect", "count", "term", "query"], ascending=[True, False, True, True])
    table = _named(rows, genes, ontology).assign(
        aspect=np.array(ASPECTS)[rows["aspect"]], count=rows["count"].to_numpy()
    )
    write_plain(path, table)


def write_reactions(path: Path, export: Export) -> None:
    """A row for each gene and EC number or reaction, with the function that gave it, if one did."""
    reference = export.reference
    if XREFS not in reference.bundle:
        raise InputError("has no cross-references; build it again, with GO's go-basic.obo", reference.folder)
    genes, terms = export.confident_terms("specific")
    rows = reactions_of(terms, reference)
    table = _named(rows, genes, reference.ontology).assign(
        database=rows["database"].to_numpy(), id=rows["id"].to_numpy()
    )
    voted = export.summary(["ec"])["ec"].str.split(",").explode().loc[lambda numbers: numbers != ""]
    from_hits = pd.DataFrame({"gene": export.gene_of(voted.index), "database": "EC", "id": voted.to_numpy()})
    table = pd.concat([table, from_hits]).drop_duplicates(["gene", "database", "id"])
    write_plain(path, table.sort_values(["gene", "database", "id"])[["gene", "database", "id", "term", "name"]])


def _named(rows: pd.DataFrame, genes: pa.Array, ontology: Ontology) -> pd.DataFrame:
    term: Array = rows["term"].to_numpy()
    columns = {
        "gene": genes.take(rows["query"].to_numpy()),
        "term": ontology.ids.take(term),
        "name": ontology.names.take(term),
    }
    return pd.DataFrame({name: to_numpy(own) for name, own in columns.items()})
