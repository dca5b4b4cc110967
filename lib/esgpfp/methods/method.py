"""What the methods share. Nearly all are a weighted vote: weights (query x protein) times terms."""

import shlex
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array, Matrix, matrix
from esgpfp.core.hits import Graph, HitList, Hits, Search
from esgpfp.core.reference import Reference
from esgpfp.learning.new_proteins import draw_labelled
from esgpfp.learning.sample import Sample
from esgpfp.learning.store import Model
from esgpfp.learning.training import Training
from esgpfp.organisms.organism import Organism
from esgpfp.search.levels import Searcher
from esgpfp.settings import BuildSettings, ScoreSettings

ESG_PAPER = "Chitale et al. 2009, doi:10.1093/bioinformatics/btp309"
PFP_PAPER = "Hawkins et al. 2006, Protein Science 15:1550"
LOW, MEDIUM, HIGH = range(3)
TermsOf = Callable[[Array], Matrix]


@dataclass(frozen=True, eq=False)
class Setup:
    """Everything a method may draw on besides the hits."""

    reference: Reference
    settings: ScoreSettings
    search: Search
    graph: Callable[[], Graph | None] = lambda: None  # to be called once there are hits
    fam: Matrix | None = None  # given x term, if the user named a file
    added: Callable[[Hits], Matrix] | None = None  # query x term: other tools' terms, if the user gave any


@dataclass(frozen=True, eq=False)
class Ballot:
    """Who votes for what, and with what weight."""

    queries: int
    voters: pd.DataFrame  # query, subject, weight, and evalue (NaN past level 1); a query's best come first
    terms: Matrix  # distinct voter x term: how fully it carries the term, 0 to 1
    rows: Array  # each voter's row of `terms`
    own_terms: Matrix | None = None  # `terms` as they would be with no FAM, if one is in use

    @classmethod
    def cast(cls, queries: int, voters: pd.DataFrame, terms_of: TermsOf, own_terms_of: TermsOf | None = None) -> Ballot:
        voters = voters[voters["weight"] > 0]
        proteins, rows = np.unique(voters["subject"].to_numpy(), return_inverse=True)
        return cls(queries, voters, terms_of(proteins), rows, None if own_terms_of is None else own_terms_of(proteins))

    def weights(self) -> Matrix:
        shape = self.queries, self.terms.shape[0]
        return matrix(self.voters["query"], self.rows, self.voters["weight"].to_numpy(float), shape)

    def tally(self) -> Matrix:
        return self.weights() @ self.terms


@dataclass(frozen=True, eq=False)
class Scored:
    rows: pd.DataFrame  # query, term, score, and the method's own columns
    ballot: Ballot
    known: Matrix | None = None  # query x term: shown by experiment for an identical entry


class Method(ABC):
    """The constructor takes what the method needs from the setup, and raises `UsageError` if it is not there."""

    citation: ClassVar[str]  # completes "GO terms were predicted by"
    keywords: ClassVar[tuple[str, ...]] = ()  # CAFA's, beyond those for homology
    cafa_advice: ClassVar[str] = "for CAFA, predict with --method blend, which is trained for what experiments record"
    options: ClassVar[tuple[str, ...]] = ()  # the fields of ScoreSettings that it reads, beyond the common ones
    columns: ClassVar[tuple[str, ...]] = ()  # its own output columns
    model: ClassVar[str] = ""  # the folder of a reference that `train` fills
    trained_as: ClassVar[str] = "blend"  # the method whose training makes that model
    quick_to_train: ClassVar[bool] = False  # if not, a large reference gets its model only on request
    default_taxon: ClassVar[str] = "none"
    additive: ClassVar[bool] = True  # whether the hits' parts in a score add up to it
    scores_ancestors = False  # whether each term comes with all that are above it
    terse: ClassVar[bool] = False  # whether its table leaves out the terms that only repeat one below them
    min_score = 0.01  # unless the user sets it
    hit_list = HitList.LONG  # of the search, that it uses
    levels = 1  # likewise
    cutoffs: Array = np.array([[0.35, 0.7]] * 3)  # by aspect: the lowest medium and the lowest high score
    fam: Matrix | None = None  # the associations in use
    trained: Model | None = None  # the model in use
    fold = -1  # the model's member that never saw these queries' labels, if another one did
    weighs_added = False  # whether it takes `setup.added` as evidence

    def __init__(self, setup: Setup):
        self.setup, self.reference, self.settings = setup, setup.reference, setup.settings
        self.ontology = setup.reference.ontology
        self.organism = Organism(setup.reference)
        self.min_score = self.min_score if self.settings.min_score is None else self.settings.min_score
        self.notes: list[str] = []  # for the user

    def for_organism(self, organism: Organism) -> Self:
        """The same method, blind to the annotations that this organism cannot have."""
        method = copy(self)
        method.organism = organism
        return method

    def for_fold(self, fold: int) -> Self:
        """The same method, blind to what its model learned from the proteins of this fold."""
        method = copy(self)
        method.fold = fold
        return method

    @classmethod
    def draw(cls, searcher: Searcher, settings: BuildSettings) -> Sample | None:
        """The sample for its model."""
        return draw_labelled(searcher, settings)

    @classmethod
    def train(cls, training: Training) -> pd.DataFrame:
        """Fill `training.model`, and give the predictions for its report card."""
        raise NotImplementedError

    def retraining(self) -> str:
        """The remedy for a model that is missing or outdated."""
        command = ["esgpfp", "build", "--from", str(self.reference.folder), "--train-for", self.trained_as]
        return f"train it with `{shlex.join([*command, '-o', f'{self.reference.folder}-trained'])}`"

    @abstractmethod
    def header(self) -> dict[str, object]:
        """The settings in force."""

    @abstractmethod
    def score(self, hits: Hits) -> Scored: ...

    def evidence(self, hits: Hits, term: int) -> Iterable[tuple[float, str]]:
        """What it weighed for one query besides the hits' parts, for `explain`."""
        return ()

    def grade(self, rows: pd.DataFrame) -> Array:
        """LOW, MEDIUM or HIGH for each row. Rows come by query, with falling scores."""
        cutoffs = self.cutoffs[self.ontology.aspect[rows["term"]]]
        return (rows["score"].to_numpy()[:, None] >= cutoffs).sum(axis=1)

    def grading(self, medium: float, high: float) -> str:
        """The rule of `grade`, in words."""
        return f"scores are medium from {medium:g} and high from {high:g}"

    def direct_terms(self, proteins: Array) -> Matrix:
        return self.organism.possible(self.reference.annotations.terms[proteins])

    def propagated_terms(self, proteins: Array) -> Matrix:
        return self.ontology.propagate(self.direct_terms(proteins))

    def known_terms(self, hits: Hits) -> Matrix:
        """Query x term: shown by experiment for an entry with the query's sequence."""
        return self.ontology.propagate(hits.identical @ self.reference.annotations.experimental)
