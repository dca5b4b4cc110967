"""A method made ready for one run: chosen, checked against the hits, and given the organism."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import pandas as pd

from esgpfp.core.arrays import Matrix
from esgpfp.core.hits import Graph, Hits, Search
from esgpfp.core.reference import Reference
from esgpfp.formats.fam import read_fam
from esgpfp.formats.hits import search_header
from esgpfp.formats.table import Header, reference_header
from esgpfp.methods.method import Method, Scored, Setup, Unsuitable
from esgpfp.methods.predictions import prediction_rows
from esgpfp.methods.summary import summarize
from esgpfp.registry import METHODS, load
from esgpfp.settings import ScoreSettings, dashed

# With no --method, the first that suits the reference, the hits and the settings.
DEFAULT_METHODS = ("blend", "esg")
COMMON_OPTIONS = ("method", "min_score", "top_k", "taxon", "ignore_better_than")


class Scorer:
    def __init__(
        self,
        reference: Reference,
        settings: ScoreSettings,
        search: Search,
        graph: Callable[[], Graph | None] = lambda: None,
        fam: Matrix | None = None,
    ):
        """`fam` stands in for a file that the settings do not name."""
        self._choice = ""
        fam = fam if settings.fam is None else read_fam(settings.fam, reference)
        names, reason = [settings.method] if settings.method else DEFAULT_METHODS, ""
        for name in names:
            try:
                setup = Setup(reference, replace(settings, method=name), search, graph, fam)
                self.method: Method = load(METHODS, name)(setup)
                self._choice = "" if settings.method else f"Using the method {name}{reason}"
                break
            except Unsuitable as error:
                if name == names[-1]:
                    raise
                reason = f", since {error.cause}"
        self.columns = self.method.columns

    def header(self) -> Header:
        """All that the scores rest on."""
        method, settings, search = self.method, self.method.settings, self.method.setup.search
        searched = {**search_header(search), "first-level-hits": search.settings.first_level_hits}
        optional = {"top-k": settings.top_k, "ignore-better-than": settings.ignore_better_than}
        return {
            **reference_header(method.reference),
            **{key: searched.get(key) for key in ("queries", "engine", "sensitivity", "first-level-hits")},
            "exclude-self": search.settings.exclude_self,
            "method": settings.method,
            "model": method.model and method.reference.bundle.fingerprint(method.model),
            **method.header(),
            "min-score": settings.min_score,
            "taxon": "none" if method.taxon_filter is None else method.taxon_filter.taxon,
            "taxonomy": method.taxon_filter and method.reference.bundle.fingerprint("taxonomy"),
            **{key: value for key, value in optional.items() if value},
        }

    def notes(self) -> Iterator[str]:
        method, settings = self.method, self.method.settings
        given = (name for name, _ in settings.options() if getattr(settings, name) != getattr(ScoreSettings, name))
        if unused := sorted(f"--{dashed(name)}" for name in given if name not in (*COMMON_OPTIONS, *method.options)):
            yield f"The method {settings.method} does not use {', '.join(unused)}"
        yield from filter(None, [self._choice, *method.notes, method.taxon_filter and method.taxon_filter.note])

    def predictions(self, hits: Hits) -> tuple[pd.DataFrame, Scored]:
        return prediction_rows(hits, self.method)

    def tables(self, hits: Hits) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The predictions and the summary."""
        rows, _ = self.predictions(hits)
        return rows, summarize(hits, rows, self.method.reference)
