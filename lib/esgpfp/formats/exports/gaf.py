"""GAF 2.2, whose readers add the ancestors themselves."""

import re
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from esgpfp import __version__
from esgpfp.core.arrays import (
    Matrix,
    entry_rows,
    keep_entries,
    positions,
    slices,
    strings,
    to_numpy,
    values_at,
    with_values,
)
from esgpfp.core.identifiers import accessions
from esgpfp.core.ontology import CCO
from esgpfp.core.propagation import propagate_units
from esgpfp.formats.exports.export import Export
from esgpfp.formats.table import Table, for_programs, joined, open_output
from esgpfp.organisms.taxonomy import Taxonomy, ncbi_id
from esgpfp.runtime.errors import UsageError, examples
from esgpfp.runtime.progress import count, log

_ESG_PAPER = "DOI:10.1093/bioinformatics/btp309"
_PROTEIN_COMPLEX = "GO:0032991"
_UNIPROT = re.compile(r"(?:[OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2})(?:-\d+)?")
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
    ids = for_programs(_object_ids(names))
    about = export.summary(["gene", "product"])
    about = about.set_axis(export.gene_of(about.index)).groupby(level=0).first().reindex(to_numpy(names), fill_value="")
    symbols, products = (for_programs(strings(about[column].tolist())) for column in about)
    symbols, support = pc.if_else(pc.equal(symbols, ""), ids, symbols), _support(export, names, terms)
    genes = entry_rows(terms)
    with open_output(path, start.encode()) as file:
        for part in slices(terms.nnz, 100_000):
            gene, term = genes[part], terms.indices[part]
            row = [
                *("esgpfp", ids.take(gene), symbols.take(gene), relations.take(term), ontology.ids.take(term)),
                *(_ESG_PAPER, "IEA", support[part], letters.take(term), products.take(gene), "", "protein"),
                *(f"taxon:{taxon}", date.replace("-", ""), "esgpfp", "", ""),
            ]
            file.write(joined([pa.repeat(cell, len(term)) if isinstance(cell, str) else cell for cell in row]))


def _object_ids(names: pa.Array) -> pa.Array:
    """A bar separates values in GAF, so `sp|P12345|NAME` becomes its accession, and other bars become `_`."""
    barred = pc.match_substring(names, "|")
    ids = pc.if_else(barred, accessions(names), names)
    ids = pc.replace_substring_regex(ids if len(pc.unique(ids)) == len(ids) else names, r"[|\s]", "_")
    if changed := pc.sum(barred).as_py():
        log.info(f"GAF ids may not hold '|', so {count(changed, 'id')} changed, as to {examples(ids.filter(barred))}")
    return ids


def _support(export: Export, names: pa.Array, terms: Matrix) -> pa.Array:
    """With/From, which IEA requires: the hits behind each term, or else the tool that gave it."""
    ontology, found = export.reference.ontology, np.full(terms.nnz, "", object)
    places = with_values(terms, np.arange(1, terms.nnz + 1))
    if export.header:
        table = Table(export.results.open("predictions"), "predictions", ())
        for cells in table:
            proteins = table.text(cells, "protein").dictionary_encode()
            gene = positions(export.gene_of(proteins.dictionary.to_pylist()), names)[to_numpy(proteins.indices)]
            place = values_at(places, gene, np.maximum(ontology.find(table.text(cells, "term")), 0))
            cells = cells.where(place > 0)
            hits, source = (to_numpy(table.text(cells, name)) for name in ("support", "source"))
            found[place[place > 0] - 1] = np.where(hits != "", hits, source)
    # An ancestor with no row of its own has the support of a term below it.
    stated = propagate_units(keep_entries(places, found != ""), ontology, fill=True)
    found = np.append([""], found)[values_at(stated, entry_rows(terms), terms.indices)]
    return strings(["|".join(map(_with_database, (own or "prediction").split(","))) for own in found])


def _with_database(name: str) -> str:
    return f"UniProtKB:{name}" if _UNIPROT.fullmatch(name) else f"esgpfp:{name.replace('|', '_')}"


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
