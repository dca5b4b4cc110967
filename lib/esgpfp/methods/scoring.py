"""A method made ready for one run: chosen, checked against the hits, and given the organism."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array, Matrix
from esgpfp.core.hits import HitList, Hits, HitSource, InferredOrganism
from esgpfp.core.reference import NAMES, Reference
from esgpfp.core.vocabulary import LEFT_OUT
from esgpfp.formats.fam import read_fam
from esgpfp.formats.hits import search_header
from esgpfp.formats.table import Header, organism_header, reference_header
from esgpfp.methods.added_terms import AddedTerms
from esgpfp.methods.method import Method, Setup
from esgpfp.methods.predictions import prediction_rows, without_implied
from esgpfp.methods.summary import summarize
from esgpfp.organisms.choice import OrganismChoice, knows_organisms, node_of
from esgpfp.organisms.clades import Clades
from esgpfp.organisms.inference import infer_from_hits
from esgpfp.registry import METHODS, load
from esgpfp.search.run import listed
from esgpfp.settings import Resources, ScoreSettings, dashed

COMMON_OPTIONS = ("method", "min_score", "ancestors", "top_k", "taxon", "ignore_better_than", "add_terms")


class Scorer:
    def __init__(
        self,
        reference: Reference,
        settings: ScoreSettings,
        source: HitSource,
        fam: Matrix | None = None,
        added: AddedTerms | None = None,
        resources: Resources = Resources(),
    ):
        """`fam` stands in for a file that the settings do not name."""
        self.reference, self.is_default, self._source = reference, settings.method is None, source
        settings = replace(settings, method=settings.method or next(iter(METHODS)))
        fam = fam if settings.fam is None else read_fam(settings.fam, reference)
        self.added = added if added and added.sources else None
        setup = Setup(reference, settings, source.search, source.graph, fam, self.added.stated if self.added else None)
        self.method: Method = load(METHODS, str(settings.method))(setup)
        self.columns = self.method.columns + ("source",) * bool(self.added)
        self.organisms = self._organisms(
            str(settings.taxon or self.method.default_taxon).strip(), source.search.organism
        )
        # The shorter lists would be left with little, if their best hits are to be ignored.
        self.hit_list = HitList.LONG if settings.ignore_better_than else self.method.hit_list
        self.batches = listed(self._source, self.hit_list, reference, resources)
        self.terse = self.method.terse and not (settings.ancestors or settings.top_k or self.added)

    def _organisms(self, taxon: str, inferred: InferredOrganism | None) -> OrganismChoice | None:
        known = taxon.lower() != "none" and knows_organisms(self.reference)
        if taxon.lower() in ("auto", "none") and not known:
            return None
        if known and (inferred is None or node_of(inferred, self.reference) is None):
            held = list(self._source.batches)
            self._source, inferred = (
                replace(self._source, batches=iter(held)),
                infer_from_hits(held, self.reference.once(Clades)),
            )
        return OrganismChoice(
            self.reference, "auto" if taxon.lower() == "auto" else taxon, inferred or InferredOrganism()
        )

    def header(self) -> Header:
        """All that the scores rest on."""
        method, settings, search, organisms = (
            self.method,
            self.method.settings,
            self.method.setup.search,
            self.organisms,
        )
        searched = {**search_header(search), "first-level-hits": search.settings.first_level_hits}
        optional = {"top-k": settings.top_k, "ignore-better-than": settings.ignore_better_than, "add-terms": self.added}
        return {
            **reference_header(self.reference),
            **{key: searched[key] for key in ("queries", "engine", "sensitivity", "first-level-hits", "exclude-self")},
            "list": search.lists and str(self.hit_list.name).lower(),
            "method": settings.method,
            "model": self.reference.bundle.fingerprint(method.model) if method.model else None,
            **method.header(),
            "min-score": method.min_score,
            LEFT_OUT: "implied terms" if self.terse else None,
            "taxon": organisms.taxon if organisms else "none",
            **organism_header("organism", organisms.inferred if organisms and not organisms.is_given else None),
            "taxonomy": organisms and self.reference.bundle.fingerprint("taxonomy"),
            **{key: value for key, value in optional.items() if value},
        }

    def notes(self) -> Iterator[str]:
        method, settings = self.method, self.method.settings
        if self.is_default:
            yield f"Using the method {settings.method}"
        given = (name for name, _ in settings.options() if getattr(settings, name) != getattr(ScoreSettings, name))
        if unused := sorted(f"--{dashed(name)}" for name in given if name not in (*COMMON_OPTIONS, *method.options)):
            yield f"The method {settings.method} does not use {', '.join(unused)}"
        yield from method.notes
        if method.setup.search.settings.exclude_self and method.trained and not method.trained.folds:
            bias = "favors the entries that it was fitted to even with --exclude-self"
            yield f"Warning: this model is from an earlier esgpfp, and {bias}; for a fair test, {method.retraining()}"
        yield from self.organisms.notes() if self.organisms else ()
        if NAMES not in self.reference.bundle:
            yield "The reference has no names, so products are empty; `build` it again from UniProt's files to get them"

    def closing_notes(self) -> Iterator[str]:
        return self.added.closing_notes() if self.added else iter(())

    def groups(self, hits: Hits) -> Iterator[tuple[Method, Array]]:
        """The method as it stands for each organism and fold, and the queries that are judged by that."""
        method, everyone = self.method, np.arange(len(hits))
        folds = method.trained.fold_of(hits.excluded, self.reference) if method.trained else np.full(len(hits), -1)
        for organism, queries in self.organisms.groups(hits) if self.organisms else [(method.organism, everyone)]:
            for fold in np.unique(folds[queries]).tolist():
                yield method.for_organism(organism).for_fold(fold), queries[folds[queries] == fold]

    def tables(self, hits: Hits) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The predictions and the summary."""
        parts, kinds = [], np.full(len(hits), -1)
        for method, queries in self.groups(hits):
            own, kinds[queries] = hits.take(queries), method.organism.kind
            rows, _ = prediction_rows(own, method)
            rows = self.added.join(rows, own, method) if self.added else rows
            parts.append(rows.assign(query=queries[rows["query"]]))
        rows = parts[0] if len(parts) == 1 else pd.concat(parts).sort_values("query", kind="stable")
        summary = summarize(hits, rows, self.reference, kinds)
        return without_implied(rows, self.reference) if self.terse else rows, summary
