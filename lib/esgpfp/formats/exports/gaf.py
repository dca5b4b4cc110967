"""GAF 2.2, whose readers add the ancestors themselves."""

import re
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from esgpfp import __version__
from esgpfp.core.arrays import entry_rows, slices, strings, to_numpy
from esgpfp.core.ontology import CCO
from esgpfp.formats.exports.export import Export
from esgpfp.formats.table import joined, open_output
from esgpfp.organisms.taxonomy import Taxonomy, ncbi_id
from esgpfp.runtime.errors import UsageError

_ESG_PAPER = "DOI:10.1093/bioinformatics/btp309"
_PROTEIN_COMPLEX = "GO:0032991"
UNIDENTIFIED_TAXON = 32644


def write_gaf(path: Path, export: Export) -> None:
    (names, terms), ontology = export.confident_terms("specific"), export.reference.ontology
    # The ontology's date, so that the same input gives the same file.
    date = match[0] if (match := re.search(r"\d{4}-\d\d-\d\d", ontology.release)) else "2000-01-01"
    in_complex = ontology.ancestors @ to_numpy(pc.equal(ontology.ids, _PROTEIN_COMPLEX))
    relation = np.where(in_complex & (ontology.aspect == CCO), 3, ontology.aspect)
    relations = strings(["enables", "involved_in", "located_in", "part_of"]).take(relation)
    letters, taxon = strings(list("FPC")).take(ontology.aspect), _taxon(export)
    start = f"!gaf-version: 2.2\n!generated-by: esgpfp {__version__}\n!date-generated: {date}\n"
    with open_output(path, start.encode()) as file:
        for part in slices(len(names), 10_000):
            name, term = names[part].take(entry_rows(terms[part])), terms[part].indices
            row = [
                *("esgpfp", name, name, relations.take(term), ontology.ids.take(term), _ESG_PAPER, "IEA", ""),
                *(letters.take(term), "", "", "gene_product" if export.genes else "protein", f"taxon:{taxon}"),
                *(date.replace("-", ""), "esgpfp", "", ""),
            ]
            file.write(joined([pa.repeat(cell, len(term)) if isinstance(cell, str) else cell for cell in row]))


def _taxon(export: Export) -> int:
    """The one that the user gives now, or gave for the predictions."""
    given = export.settings.taxon
    taxon = export.header.get("taxon", "none") if given is None else given
    if given is None and taxon in ("auto", "none"):
        return UNIDENTIFIED_TAXON
    number = ncbi_id(taxon) or export.reference.once(Taxonomy.of).id_of(taxon, export.reference.annotations.taxon)
    if given is not None and not number:
        raise UsageError(f"the reference knows {given!r} by name alone; give its NCBI id")
    return number or UNIDENTIFIED_TAXON
