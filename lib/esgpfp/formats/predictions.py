"""The predictions file. `protein term score` come first, so that CAFA tools read it as it is."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from esgpfp.core.arrays import strings
from esgpfp.core.ontology import ASPECTS
from esgpfp.core.reference import Reference
from esgpfp.core.vocabulary import SCORE_DECIMALS, SUPPORT_COLUMNS
from esgpfp.formats.table import decimals, guarded, joined

COLUMNS = ("protein", "term", "score", "aspect", "name", "support", "evalue", "confidence", "basis")


def predictions_text(queries: Sequence[str], rows: pd.DataFrame, reference: Reference, own: Sequence[str]) -> bytes:
    """`own` names the method's own columns."""
    ontology = reference.ontology
    terms, term = np.unique(rows["term"].to_numpy(), return_inverse=True)
    first, *others = (
        reference.proteins.take(pa.array(rows[name].to_numpy(), mask=rows[name].to_numpy() < 0))
        for name in SUPPORT_COLUMNS
    )
    support = pc.binary_join_element_wise(guarded(first).fill_null(""), *others, ",", null_handling="skip")
    columns = [
        guarded(queries).take(rows["query"].to_numpy()),
        ontology.ids.take(terms).take(term),
        decimals(rows["score"].to_numpy(), SCORE_DECIMALS),
        strings(ASPECTS).take(ontology.aspect[terms]).take(term),
        guarded(ontology.names.take(terms)).take(term),
        support,
        *(rows[name] for name in ("evalue", "confidence", "basis")),
        *(rows[name].round(6) if rows[name].dtype.kind == "f" else guarded(rows[name]) for name in own),
    ]
    return joined(columns)
