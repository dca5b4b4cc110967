"""What every format is given."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pandas as pd
import pyarrow as pa

from esgpfp.core.arrays import Matrix, keep_entries, one_hot, strings, to_numpy
from esgpfp.core.filler import informative
from esgpfp.core.reference import Reference
from esgpfp.core.scores import Scores
from esgpfp.core.vocabulary import CONFIDENT
from esgpfp.formats.two_columns import values_for
from esgpfp.runtime.errors import InputError
from esgpfp.runtime.progress import count, log
from esgpfp.settings import ExportSettings, FilePath


class CafaMethod(Protocol):
    """What a submission needs to know of the method."""

    keywords: tuple[str, ...]
    cafa_advice: str


@dataclass(frozen=True, eq=False)
class Export:
    source: FilePath
    scores: Scores
    header: Mapping[str, str]
    reference: Reference
    settings: ExportSettings
    method: CafaMethod
    genes: FilePath | None
    taxa: FilePath | None

    def confident_terms(self, default: str) -> tuple[pa.Array, Matrix]:
        """Proteins or genes, and their informative terms: "specific" or with "ancestors", unless the user chose."""
        scores, lowest, ontology = self.scores, self.settings.confidence, self.reference.ontology
        if lowest != "any" and (scores.confidence < 0).any():
            raise InputError("does not say which terms are confident; give --confidence any to export all", self.source)
        names, terms = scores.proteins, scores.graded({"any": None, "high": ["high"], "medium": CONFIDENT}[lowest])
        if self.genes:
            proteins = to_numpy(names)
            gene = values_for(proteins, self.genes, "gene").to_numpy(object)
            codes, distinct = pd.factorize(np.where(pd.isna(gene), proteins, gene))
            names, terms = strings(list(distinct)), one_hot(codes, len(distinct)).T.tocsr() @ terms
        terms = informative(terms, self.reference).sorted_indices()
        if (self.settings.terms or default) == "ancestors":
            terms = ontology.propagate(terms)
            terms = keep_entries(terms, ontology.depth[terms.indices] > 0)
        filled = count((np.diff(terms.indptr) > 0).sum(), "gene" if self.genes else "protein")
        log.info(f"Exporting {count(terms.nnz, 'term')} of {filled}")
        return names, terms
