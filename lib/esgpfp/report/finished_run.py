"""A finished run, opened again with the method that made it, so that chosen queries can be inspected."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Matrix, positions
from esgpfp.core.fam import fingerprint, strong_associations
from esgpfp.core.hits import Hits, InferredOrganism
from esgpfp.core.identifiers import accessions
from esgpfp.core.propagation import UNIT
from esgpfp.core.reference import Reference
from esgpfp.formats.fam import read_fam
from esgpfp.formats.results import Results
from esgpfp.formats.table import header_values, require_agreement, stated_organism, stated_settings
from esgpfp.formats.text import require_rereadable
from esgpfp.methods.case import Case
from esgpfp.methods.scoring import Scorer
from esgpfp.runtime.errors import InputError
from esgpfp.settings import FilePath, ScoreSettings


class FinishedRun:
    def __init__(
        self,
        results: Results,
        reference: Reference,
        fam: FilePath | None,
        queries: FilePath | None,
        settings: ScoreSettings = ScoreSettings(),
    ):
        """`settings` count only if the results have no predictions."""
        self.results, self.reference, self.scores, used_fam = results, reference, None, None
        self.hits_name = results.name("hits")
        self.header: dict[str, str] = {}
        if "predictions" in results.tables:
            name = results.name("predictions")
            require_rereadable(name)
            self.scores, self.header = results.read_scores(reference)
            if "method" not in self.header:
                raise InputError("does not say how it was made; give the file as `score` or `predict` wrote it", name)
            stated = {**self.header, "fam": "", "add-terms": "", "no-fam": "yes" * (self.header.get("fam") == "none")}
            settings, used_fam = (
                stated_settings(ScoreSettings, stated, name),
                _fam_behind(self.header, fam, reference, name),
            )
        source = results.open_hits(reference, queries)
        if self.header:
            organism = stated_organism("organism", self.header) or InferredOrganism()
            source = replace(source, search=replace(source.search, organism=organism))
        self.scorer = Scorer(reference, settings, source, used_fam)
        self.source = replace(source, batches=self.scorer.batches)
        if self.header:
            require_agreement(
                header_values(self.scorer.header()), self.header, f"{self.hits_name}, on this reference", name
            )

    def case(self, hits: Hits) -> Case:
        """One query, scored again. Tables that carry no digests are checked by their scores."""
        case = Case.of(hits, self.scorer)
        if "add-terms" in self.header:
            return replace(case, rows=self._with_added_terms(case))
        if self.scores is not None and (row := positions(hits.queries, self.scores.proteins)[0]) >= 0:
            stated = self.scores.units[[row]]
            again = case.rows.set_index("term")["score"].reindex(stated.indices).to_numpy()
            uncertain = stated.data < 0.99 * UNIT  # any run may be sure of the rest
            if 2 * (~np.isclose(again, stated.data / UNIT, atol=3e-4))[uncertain].sum() > uncertain.sum():
                problem = f"these hits and this reference do not give the scores in {self.results.name('predictions')}"
                raise InputError(f"{problem}; give those of the same run, or score again", self.hits_name)
        return case

    def _with_added_terms(self, case: Case) -> pd.DataFrame:
        """The other tool's file is not at hand, so the rows are the stated ones."""
        rows = self.results.predictions
        rows = rows[rows["protein"] == case.hits.queries[0]]
        return rows.assign(term=self.reference.ontology.find(rows["term"]))


def _fam_behind(header: Mapping[str, str], fam: FilePath | None, reference: Reference, name: FilePath) -> Matrix | None:
    if header.get("fam", "none") == "none":
        return None
    for own in [reference.fam, strong_associations(reference.fam)] if fam is None else [read_fam(fam, reference)]:
        if fingerprint(own) == header["fam"]:
            return own
    raise InputError("was made with another FAM; give that file as --fam", name)


def hits_named(hits: Hits, names: Iterable[str]) -> Iterator[tuple[str, Hits]]:
    """Those of the named queries that are in this batch, by id or accession."""
    bare = accessions(hits.queries).to_pylist()
    for name in names:
        if ids := next((ids for ids in (hits.queries, bare) if name in ids), None):
            yield name, hits.take(np.array([ids.index(name)]))
