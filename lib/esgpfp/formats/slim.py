"""GO slims: the few broad terms by which a proteome is summed up."""

from pathlib import Path

import numpy as np

from esgpfp.core.arrays import Array, to_numpy
from esgpfp.core.filler import filler_terms
from esgpfp.core.ontology import Ontology
from esgpfp.core.reference import Reference
from esgpfp.formats.go_ids import ids_in
from esgpfp.formats.obo import is_obo
from esgpfp.formats.text import TextFile
from esgpfp.runtime.errors import InputError
from esgpfp.runtime.progress import count, log
from esgpfp.settings import FilePath

DEFAULT_SLIM = "goslim_generic"


def slim_terms(slim: FilePath | None, reference: Reference) -> tuple[Array, str]:
    """From a file or a subset's name: the terms, and what to call them."""
    ontology = reference.ontology
    if slim is not None and Path(slim).is_file():
        terms, name = _read_slim(slim, ontology), "the given GO slim"
    else:
        name = str(slim or DEFAULT_SLIM)
        terms = ontology.in_subsets([name])
        if slim is not None and not len(terms):
            subsets = ", ".join(sorted(set(to_numpy(ontology.subsets.flatten())))) or "none"
            raise InputError(f"is neither a file nor a subset of the ontology (it has: {subsets})", slim)
        if not len(terms):
            widest = ontology.ancestors @ (~reference.once(filler_terms)).astype(int) == 1
            terms = np.flatnonzero(widest & ~reference.once(filler_terms))
            name = f"the widest informative terms (the ontology has no {DEFAULT_SLIM})"
    return terms[ontology.depth[terms] > 0], name


def _read_slim(path: FilePath, ontology: Ontology) -> Array:
    """The terms of a GO slim: an OBO file, or a list of ids."""
    file = TextFile(path)
    has_stanzas = is_obo(file)
    lines = (line for _, line in file.numbered() if not has_stanzas or line.startswith("id:"))
    ids = [term for line in lines for term in ids_in(line)]
    terms = ontology.find(ids)
    if not (terms >= 0).any():
        raise file.wrong_kind("a GO slim: an OBO file, or a list of this ontology's ids")
    if (terms < 0).any():
        log.info(f"{path}: left out {count((terms < 0).sum(), 'term')} that the reference's ontology lacks")
    return np.unique(terms[terms >= 0])
