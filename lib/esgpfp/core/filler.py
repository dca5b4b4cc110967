"""Terms that are true of many proteins and tell a reader nothing, such as "binding" and "cell part"."""

import pyarrow.compute as pc

from esgpfp.core.arrays import Array, Matrix, column_counts, keep_entries, positions, to_numpy
from esgpfp.core.ontology import CCO
from esgpfp.core.reference import Reference

SUBSETS = ("gocheck_do_not_annotate", "gocheck_do_not_manually_annotate")
# GO's subsets differ by release and miss some, so these always count.
ALWAYS = {
    "GO:0005488": "binding",
    "GO:0005515": "protein binding",
    "GO:0003824": "catalytic activity",
    "GO:0043167": "ion binding",
    "GO:0036094": "small molecule binding",
    "GO:0008152": "metabolic process",
    "GO:0009058": "biosynthetic process",
    "GO:0009987": "cellular process",
    "GO:0044237": "cellular metabolic process",
    "GO:0044238": "primary metabolic process",
    "GO:0065007": "biological regulation",
    "GO:0050789": "regulation of biological process",
    "GO:0050794": "regulation of cellular process",
    "GO:0050896": "response to stimulus",
    "GO:0051179": "localization",
    "GO:0044699": "single-organism process",
    "GO:0044763": "single-organism cellular process",
    "GO:0005623": "cell",
    "GO:0005622": "intracellular",
    "GO:0043226": "organelle",
    "GO:0043227": "membrane-bounded organelle",
    "GO:0043228": "non-membrane-bounded organelle",
    "GO:0043229": "intracellular organelle",
    "GO:0043231": "intracellular membrane-bounded organelle",
    "GO:0043232": "intracellular non-membrane-bounded organelle",
    "GO:0032991": "macromolecular complex",
    "GO:0043234": "protein complex",
    "GO:0110165": "cellular anatomical structure",
}
# A term that only groups others: it covers many proteins, and curators hardly ever use it itself.
MIN_GROUPED, MIN_GROUPED_SHARE, MAX_USED_SHARE = 1000, 0.02, 0.01


def filler_terms(reference: Reference) -> Array:
    ontology, under = reference.ontology, reference.proteins_under()
    filler = (ontology.depth == 0) | ((ontology.aspect == CCO) & to_numpy(pc.ends_with(ontology.names, " part")))
    listed = positions(list(ALWAYS), ontology.ids)
    filler[listed[listed >= 0]] = True
    filler[ontology.in_subsets(SUBSETS)] = True
    wide = under >= max(MIN_GROUPED, MIN_GROUPED_SHARE * len(reference))
    return filler | (wide & (column_counts(reference.annotations.terms) <= MAX_USED_SHARE * under))


def informative(terms: Matrix, reference: Reference) -> Matrix:
    """Each row's most specific terms that are not filler."""
    return reference.ontology.most_specific(keep_entries(terms, ~reference.once(filler_terms)[terms.indices]))
