"""GO's cross-references from functions to EC, Rhea, MetaCyc and KEGG."""

from collections import defaultdict

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Matrix, entries
from esgpfp.core.reference import XREFS, Reference
from esgpfp.naming.votes import ec_classes


def cross_references(reference: Reference) -> pd.DataFrame:
    """Rows of `term`, `database` and `id`; none for a reference that was built without them.

    A function such as protein kinase activity lists the several enzymes that it covers. A protein with that function
    need be none of them, so of several EC numbers only the class that they share counts.
    """
    if XREFS not in reference.bundle:
        return pd.DataFrame({"term": np.zeros(0, int), "database": "", "id": ""})
    rows = reference.bundle.table(XREFS).to_pandas()
    numbers = defaultdict(list)
    for term, number in rows.loc[rows["database"] == "EC", ["term", "id"]].itertuples(index=False):
        numbers[term].append(ec_classes(number))
    shared = {
        term: next((number for number in own[0] if all(number in other for other in own)), None)
        for term, own in numbers.items()
    }
    enzymes = pd.DataFrame({"term": list(shared), "database": "EC", "id": list(shared.values())}).dropna()
    broad = [term for term, own in numbers.items() if len(own) > 1]
    return pd.concat([enzymes, rows[(rows["database"] != "EC") & ~rows["term"].isin(broad)]]).astype({"term": int})


def reactions_of(terms: Matrix, reference: Reference) -> pd.DataFrame:
    """From each row's most specific terms: rows of `query`, `term`, `database` and `id`."""
    return entries(terms)[["query", "term"]].astype(int).merge(reference.once(cross_references), on="term")
