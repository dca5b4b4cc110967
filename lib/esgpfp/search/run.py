"""A whole search: the queries' hits batch by batch, and the deeper levels that ESG walks."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import batched, chain
from pathlib import Path

import numpy as np
import pandas as pd

from esgpfp.core.arrays import from_lists, strings, to_lists
from esgpfp.core.bundle import read_arrow, write_arrow
from esgpfp.core.hits import (
    EVERY_LIST,
    MAX_EVALUE,
    Graph,
    HitList,
    Hits,
    HitSource,
    Search,
    in_scoring_batches,
    searchable,
)
from esgpfp.core.reference import NEIGHBORS, Reference
from esgpfp.formats.fasta import Record
from esgpfp.formats.hits import HitsWriter
from esgpfp.formats.nucleotides import EUKARYOTE_REMEDY
from esgpfp.formats.queries import Queries
from esgpfp.organisms.choice import is_eukaryote, knows_organisms
from esgpfp.organisms.clades import Clades
from esgpfp.organisms.inference import MIN_PROTEINS, infer_from_hits
from esgpfp.runtime.errors import InputError, examples
from esgpfp.runtime.process import scratch_folder
from esgpfp.runtime.progress import count, log, progress
from esgpfp.search.levels import STORED_NEIGHBORS, Searcher, lists_for
from esgpfp.search.repeats import Repeats
from esgpfp.settings import Resources, SearchSettings


def planned_search(reference: Reference, settings: SearchSettings, wanted: HitList = EVERY_LIST) -> Search:
    stored = NEIGHBORS in reference.bundle and settings.hits_per_level <= STORED_NEIGHBORS
    lists = lists_for(reference, settings, wanted)
    return Search(settings, reference.manifest["engine"]["name"], stored_neighbors=stored, lists=lists)


def listed(source: HitSource, wanted: HitList, reference: Reference, resources: Resources) -> Iterator[Hits]:
    """One list of these hits. If they are from `predict` and its method needed another, it is searched for now."""
    if source.search.lists is None or wanted in source.search.lists:
        yield from (hits.on(wanted) for hits in source.batches)
        return
    log.info("These hits were found for another method, so the queries are searched again; `search` serves all methods")
    searcher = Searcher(reference, resources)
    for hits in source.batches:
        queries = {query: sequence or "" for query, sequence in zip(hits.queries, hits.sequences, strict=True)}
        found = searcher.first_level(queries, source.search.settings, wanted)
        yield replace(found.on(wanted), descriptions=hits.descriptions)


class SearchRun:
    def __init__(
        self,
        queries: Queries,
        reference: Reference,
        settings: SearchSettings,
        resources: Resources,
        wanted: HitList = EVERY_LIST,
    ):
        self.queries, self.reference, self.settings, self.wanted = queries, reference, settings, wanted
        self.searcher = Searcher(reference, resources)
        self._graph: Graph | None = None
        if short := [query.id for query in queries if not searchable(query.sequence)]:
            records = count(len(short), "record")
            log.info(f"{queries.name}: not searching {records} empty or too short, such as {examples(short)}")
        log.info(f"Searching {count(len(queries), 'protein')} against {len(reference):,} with {self.searcher.name}")

        # The sample goes first, so that scoring can start with the first batch. Its hits are held, not sought twice.
        known = knows_organisms(reference)
        sample = queries.sample if known and len(queries.sample) >= MIN_PROTEINS else []
        self._repeats = Repeats(query.sequence for query in chain(sample, queries))
        organism = infer_from_hits(list(self._hits(iter(sample))), reference.once(Clades)) if known else None
        if queries.gff and organism and is_eukaryote(organism, reference):
            raise InputError(
                f"its hits show a eukaryote's genome, where genes have introns; {EUKARYOTE_REMEDY}", queries.name
            )
        planned = planned_search(reference, settings, wanted)
        self.search = replace(
            planned, engine_version=self.searcher.version, queries=queries.digest, part=queries.part, organism=organism
        )

    def source(self, writer: HitsWriter) -> HitSource:
        """The search runs as the batches are asked for. Its graph is whole by the first one."""
        batches = self._first_level(writer)
        if self.settings.levels > 1 and not self.search.stored_neighbors:
            batches = self._after_deeper_levels(batches, writer)
        return HitSource(self.search, in_scoring_batches(batches), lambda: self._graph or self.reference.neighbors)

    def _hits(self, records: Iterator[Record]) -> Iterator[Hits]:
        for batch in batched(records, self.searcher.engine.batch_size, strict=False):
            queries = {own.id: own.sequence for own in batch}
            hits = self.searcher.first_level(queries, self.settings, self.wanted, self._repeats)
            yield replace(hits, descriptions={own.id: own.description for own in batch})

    def _first_level(self, writer: HitsWriter) -> Iterator[Hits]:
        with progress("Searching", len(self.queries)) as advance:
            for hits in self._hits(iter(self.queries)):
                writer.first_level(hits)
                advance(len(hits))
                yield hits

    def _after_deeper_levels(self, batches: Iterator[Hits], writer: HitsWriter) -> Iterator[Hits]:
        """Each protein is searched once for all the queries that reach it, so the batches wait, on disk."""
        reached = np.zeros(len(self.reference), bool)
        with scratch_folder() as folder:
            waiting = []
            for number, hits in enumerate(batches):
                for own in (HitList.MEDIUM, HitList.LONG):
                    reached[hits.on(own).best(self.settings.hits_per_level, MAX_EVALUE)["subject"]] = True
                waiting.append(_set_aside(hits, folder / str(number)))
            log.info(f"Searching from the {count(reached.sum(), 'protein')} hit (`build --neighbors` saves this step)")
            edges = [pd.DataFrame({"query": [], "subject": [], "evalue": []})]
            for level, rows in self.searcher.deeper_levels(reached, self.settings):
                writer.deeper_level(level, rows)
                edges.append(rows[["query", "subject", "evalue"]])
            self._graph = Graph.from_rows(pd.concat(edges), len(self.reference))
            yield from (_taken_back(path, len(self.reference)) for path in waiting)


def _set_aside(hits: Hits, path: Path) -> Path:
    about = {"id": strings(hits.queries), "sequence": strings(hits.sequences)}
    about["description"] = strings([hits.descriptions[query] for query in hits.queries])
    write_arrow(path, {**about, "identical": to_lists(hits.identical), "excluded": to_lists(hits.excluded)})
    hits.rows.to_feather(path.with_suffix(".rows"))
    return path


def _taken_back(path: Path, proteins: int) -> Hits:
    about, rows = read_arrow(path), pd.read_feather(path.with_suffix(".rows"))
    identical, excluded = (from_lists(about[name], proteins) for name in ("identical", "excluded"))
    ids, sequences, descriptions = (about[name].to_pylist() for name in ("id", "sequence", "description"))
    return Hits(ids, sequences, rows, identical, excluded, dict(zip(ids, descriptions, strict=True)))
