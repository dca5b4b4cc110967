"""What the methods share. Nearly all are a weighted vote: weights (query x protein) times terms."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np
import pandas as pd

from esgpfp.arrays import Array, Matrix, entry_rows, matrix
from esgpfp.hits import Graph, Hits, Search
from esgpfp.methods.taxon_filter import TaxonFilter
from esgpfp.reference import Reference
from esgpfp.settings import ScoreSettings

if TYPE_CHECKING:
    from esgpfp.methods.model import Model

LOW, MEDIUM, HIGH = range(3)
TermsOf = Callable[[Array], Matrix]


@dataclass(frozen=True, eq=False)
class Setup:
    """Everything a method may draw on besides the hits."""

    reference: Reference
    settings: ScoreSettings
    search: Search
    graph: Graph | None = None
    fam: Matrix | None = None  # given x term, if the user named a file
    model: "Model | None" = None
    taxon_filter: TaxonFilter | None = None


@dataclass(frozen=True, eq=False)
class Ballot:
    """Who votes for what, and with what weight."""

    queries: int
    voters: pd.DataFrame  # query, subject, weight, and evalue (NaN past level 1); a query's best come first
    terms: Matrix  # distinct voter x term: how fully it carries the term, 0 to 1
    rows: Array  # each voter's row of `terms`
    own_terms: Matrix | None = None  # `terms` as they would be with no FAM, if one is in use

    @classmethod
    def cast(
        cls, queries: int, voters: pd.DataFrame, terms_of: TermsOf, own_terms_of: TermsOf | None = None
    ) -> "Ballot":
        voters = voters[voters["weight"] > 0]
        proteins, rows = np.unique(voters["subject"].to_numpy(), return_inverse=True)
        return cls(queries, voters, terms_of(proteins), rows, None if own_terms_of is None else own_terms_of(proteins))

    def weights(self) -> Matrix:
        shape = self.queries, self.terms.shape[0]
        return matrix(self.voters["query"], self.rows, self.voters["weight"].to_numpy(float), shape)

    def tally(self) -> Matrix:
        return self.weights() @ self.terms


def entries(scores: Matrix, name: str = "score") -> pd.DataFrame:
    """A query x term matrix as rows."""
    return pd.DataFrame({"query": entry_rows(scores), "term": scores.indices, name: scores.data})


def significance(log_evalue: Array, max_evalue: float) -> Array:
    """b - log E, where b is the logarithm of the largest E-value in use (ESG Eq. 1 and 10)."""
    return np.maximum(np.log10(max_evalue) - log_evalue, 0)


@dataclass(frozen=True, eq=False)
class Scored:
    rows: pd.DataFrame  # query, term, score, and the method's own columns
    ballot: Ballot
    known: Matrix | None = None  # query x term: shown by experiment for an identical entry


class Method(ABC):
    options: ClassVar[frozenset[str]] = frozenset()  # the fields of ScoreSettings that only some methods read
    columns: ClassVar[tuple[str, ...]] = ()  # its own output columns
    cutoffs: Array = np.array([[0.35, 0.7]] * 3)  # by aspect: the lowest medium and the lowest high score
    note: str | None = None  # something that the user should be told

    def __init__(self, setup: Setup):
        self.setup, self.reference, self.settings = setup, setup.reference, setup.settings
        self.ontology = setup.reference.ontology

    @abstractmethod
    def facts(self) -> dict[str, object]:
        """The settings in force, for the output's heading."""

    @abstractmethod
    def score(self, hits: Hits) -> Scored: ...

    def grade(self, rows: pd.DataFrame) -> Array:
        """LOW, MEDIUM or HIGH for each row. Rows come by query, with falling scores."""
        cutoffs = self.cutoffs[self.ontology.aspect[rows["term"]]]
        return (rows["score"].to_numpy()[:, None] >= cutoffs).sum(axis=1)

    def direct_terms(self, proteins: Array) -> Matrix:
        return self.reference.annotations.terms[proteins]

    def propagated_terms(self, proteins: Array) -> Matrix:
        return self.ontology.propagate(self.direct_terms(proteins))
