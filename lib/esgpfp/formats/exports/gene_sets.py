"""The tables that enrichment tools read. goseq and gene-set tools add no ancestors, and topGO adds its own."""

from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from esgpfp.core.arrays import Matrix, entry_rows, slices, to_lists
from esgpfp.formats.exports.export import Export
from esgpfp.formats.table import for_programs, joined, open_output


def write_pairs(path: Path, export: Export) -> None:
    """For goseq and GOEnrichment."""
    _write_pairs(path, export, ("gene", "term"))


def write_term2gene(path: Path, export: Export) -> None:
    """For clusterProfiler's TERM2GENE."""
    _write_pairs(path, export, ("term", "gene"))


def _write_pairs(path: Path, export: Export, order: tuple[str, str]) -> None:
    (names, terms), ids = export.confident_terms("ancestors"), export.reference.ontology.ids
    names = for_programs(names)
    with open_output(path, "{}\t{}\n".format(*order).encode()) as file:
        for part in slices(len(names), 10_000):
            columns = {"gene": names[part].take(entry_rows(terms[part])), "term": ids.take(terms[part].indices)}
            file.write(joined([columns[name] for name in order]))


def write_topgo(path: Path, export: Export) -> None:
    names, terms = export.confident_terms("specific")
    filled = np.diff(terms.indptr) > 0
    lists = pc.binary_join(to_lists(terms, export.reference.ontology.ids.take(terms.indices)), ",")
    with open_output(path) as file:
        file.write(joined([for_programs(names.filter(filled)), lists.filter(filled)]))


def write_gmt(path: Path, export: Export) -> None:
    """For g:Profiler and GSEA."""
    (names, terms), ontology = export.confident_terms("ancestors"), export.reference.ontology
    used = np.unique(terms.indices)
    members = Matrix(terms.T)[used]
    lists = pc.binary_join(to_lists(members, for_programs(names).take(members.indices)), "\t")
    with open_output(path) as file:
        file.write(joined([ontology.ids.take(used), ontology.names.take(used), lists]))
