"""What every format is given."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
import pandas as pd
import pyarrow as pa

from esgpfp.core.arrays import Matrix, keep_entries, one_hot, positions, strings, to_numpy, values_at
from esgpfp.core.filler import informative
from esgpfp.core.reference import Reference
from esgpfp.core.scores import Scores
from esgpfp.core.vocabulary import CONFIDENT
from esgpfp.formats.genes import gene_members
from esgpfp.formats.results import Results
from esgpfp.runtime.errors import InputError
from esgpfp.runtime.progress import count, log
from esgpfp.settings import ExportSettings, FilePath


class CafaMethod(Protocol):
    """What a submission needs to know of the method."""

    keywords: tuple[str, ...]
    cafa_advice: str


@dataclass(frozen=True, eq=False)
class Export:
    results: Results
    scores: Scores
    reference: Reference
    settings: ExportSettings
    method: CafaMethod | None = None
    genes: FilePath | None = None
    taxa: FilePath | None = None
    gff: FilePath | None = None
    slim: FilePath | None = None
    is_named: bool = True  # unlike a pipe or the screen

    @property
    def header(self) -> dict[str, str]:
        return self.results.header("predictions")

    @cached_property
    def proteins(self) -> pa.Array:
        """Those with predictions, then those that only the summary has."""
        others = self.summary([]).index.difference(to_numpy(self.scores.proteins), sort=False)
        return pa.concat_arrays([self.scores.proteins, strings(list(others))])

    @cached_property
    def _genes(self) -> tuple[pa.Array, Matrix]:
        if self.genes:
            return gene_members(self.proteins, self.genes)
        return self.proteins, one_hot(np.arange(len(self.proteins)), len(self.proteins))

    def gene_of(self, proteins: Sequence[str]) -> list[str]:
        return [self._gene_of[protein] for protein in proteins]

    @cached_property
    def _gene_of(self) -> dict[str, str]:
        genes, members = self._genes
        return dict(zip(self.proteins.to_pylist(), genes.take(Matrix(members.T).indices).to_pylist(), strict=True))

    def summary(self, columns: list[str], *, required: bool = False) -> pd.DataFrame:
        """Columns of the summary, by protein. They are empty if the results lack them."""
        if "summary" in self.results.tables:
            return self._summary.reindex(columns=columns, fill_value="")
        if required:
            log.info("Products, genes and EC numbers are in the summary; give the whole folder, or --summary")
        return pd.DataFrame("", to_numpy(self.scores.proteins), columns)

    @cached_property
    def _summary(self) -> pd.DataFrame:
        """A summary does not name its queries' digest, so it is checked by its terms."""
        rows = self.results.summary.set_index("protein")
        stated = rows["terms"].str.split(",").explode().loc[lambda terms: terms != ""]
        protein, term = positions(stated.index, self.scores.proteins), self.reference.ontology.find(stated)
        known = (protein >= 0) & (term >= 0)
        if values_at(self.scores.graded(None), protein[known], term[known]).sum() < 0.9 * len(stated):
            problem = f"does not belong with {self.results.name('predictions')}: they have different terms"
            raise InputError(f"{problem}; give the files of one run", self.results.name("summary"))
        return rows

    def confident_terms(self, default: str) -> tuple[pa.Array, Matrix]:
        """Proteins or genes, and their informative terms: "specific" or with "ancestors", unless the user chose."""
        scores, lowest, ontology = self.scores, self.settings.confidence, self.reference.ontology
        if lowest != "any" and (scores.confidence < 0).any():
            problem = "does not say which terms are confident; give --confidence any to use all"
            raise InputError(problem, self.results.name("predictions"))
        names, members = self._genes
        terms = scores.graded({"any": None, "high": ["high"], "medium": CONFIDENT}[lowest])
        terms = informative(members[:, : len(scores.proteins)] @ terms, self.reference).sorted_indices()
        if (self.settings.terms or default) == "ancestors":
            terms = ontology.propagate(terms)
            terms = keep_entries(terms, ontology.depth[terms.indices] > 0)
        filled = count((np.diff(terms.indptr) > 0).sum(), "gene" if self.genes else "protein")
        log.info(f"Using {count(terms.nnz, 'term')} of {filled}")
        return names, terms
