"""The files that enrichment tools read. Each writer takes names and a name x term matrix."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from esgpfp import __version__
from esgpfp.arrays import Matrix, entry_rows, slices, strings, to_lists, to_numpy
from esgpfp.formats.table import joined
from esgpfp.ontology import CCO, Ontology

_ESG_PAPER = "DOI:10.1093/bioinformatics/btp309"
_PROTEIN_COMPLEX = "GO:0032991"
UNIDENTIFIED_TAXON = 32644


def pairs_text(names: pa.Array, terms: Matrix, ontology: Ontology) -> Iterator[bytes]:
    """For goseq and GOEnrichment."""
    yield b"gene\tterm\n"
    for part in slices(len(names), 10_000):
        yield joined([names[part].take(entry_rows(terms[part])), ontology.ids.take(terms[part].indices)])


def topgo_text(names: pa.Array, terms: Matrix, ontology: Ontology) -> Iterator[bytes]:
    filled = np.diff(terms.indptr) > 0
    lists = pc.binary_join(to_lists(terms, ontology.ids.take(terms.indices)), ",")
    yield joined([names.filter(filled), lists.filter(filled)])


def gmt_text(names: pa.Array, terms: Matrix, ontology: Ontology) -> Iterator[bytes]:
    """For g:Profiler and GSEA."""
    members = Matrix(terms.T)
    used = np.flatnonzero(np.diff(members.indptr))
    members = members[used]
    lists = pc.binary_join(to_lists(members, names.take(members.indices)), "\t")
    yield joined([ontology.ids.take(used), ontology.names.take(used), lists])


def gaf_text(names: pa.Array, terms: Matrix, ontology: Ontology, taxon: int, genes: bool) -> Iterator[bytes]:
    """GAF 2.2. The date is the ontology's, so that the same input gives the same file."""
    match = re.search(r"\d{4}-\d\d-\d\d", ontology.release)
    date = match[0] if match else "2000-01-01"
    yield f"!gaf-version: 2.2\n!generated-by: esgpfp {__version__}\n!date-generated: {date}\n".encode()

    in_complex = ontology.ancestors @ to_numpy(pc.equal(ontology.ids, _PROTEIN_COMPLEX))
    relation = np.where(in_complex & (ontology.aspect == CCO), 3, ontology.aspect)
    relations = strings(["enables", "involved_in", "located_in", "part_of"]).take(relation)
    letters = strings(list("FPC")).take(ontology.aspect)
    for part in slices(len(names), 10_000):
        name, term = names[part].take(entry_rows(terms[part])), terms[part].indices
        row = [
            *("esgpfp", name, name, relations.take(term), ontology.ids.take(term), _ESG_PAPER, "IEA", ""),
            *(letters.take(term), "", "", "gene_product" if genes else "protein", f"taxon:{taxon}"),
            *(date.replace("-", ""), "esgpfp", "", ""),
        ]
        yield joined([pa.repeat(cell, len(term)) if isinstance(cell, str) else cell for cell in row])
