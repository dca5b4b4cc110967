"""A whole search: the queries' hits batch by batch, and the deeper levels that ESG walks."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pandas as pd

from esgpfp.core.arrays import from_lists, strings, to_lists
from esgpfp.core.bundle import read_arrow, write_arrow
from esgpfp.core.hits import MAX_EVALUE, Graph, Hits, HitSource, Search, in_scoring_batches, searchable
from esgpfp.core.reference import NEIGHBORS, Reference
from esgpfp.formats.hits import HitsWriter
from esgpfp.formats.queries import Queries
from esgpfp.organisms.choice import knows_organisms
from esgpfp.organisms.clades import Clades
from esgpfp.organisms.inference import MIN_PROTEINS, infer_from_hits
from esgpfp.runtime.errors import examples
from esgpfp.runtime.process import scratch_folder
from esgpfp.runtime.progress import count, log, progress
from esgpfp.search.levels import STORED_NEIGHBORS, Searcher
from esgpfp.search.repeats import Repeats
from esgpfp.settings import Resources, SearchSettings


def planned_search(reference: Reference, settings: SearchSettings) -> Search:
    stored = NEIGHBORS in reference.bundle and settings.hits_per_level <= STORED_NEIGHBORS
    return Search(settings, reference.manifest["engine"]["name"], stored_neighbors=stored)


class SearchRun:
    def __init__(self, queries: Queries, reference: Reference, settings: SearchSettings, resources: Resources):
        self.queries, self.reference, self.settings = queries, reference, settings
        self.searcher = Searcher(reference, resources)
        self._graph: Graph | None = None
        if short := [name for name, sequence in queries if not searchable(sequence)]:
            records = count(len(short), "record")
            log.info(f"{queries.name}: not searching {records} empty or too short, such as {examples(short)}")
        log.info(f"Searching {count(len(queries), 'protein')} against {len(reference):,} with {self.searcher.name}")

        # The sample goes first, so that scoring can start with the first batch. Its hits are held, not sought twice.
        known = knows_organisms(reference)
        sample = queries.sample if known and len(queries.sample) >= MIN_PROTEINS else {}
        self._repeats = Repeats(chain(sample.values(), (sequence for _, sequence in queries)))
        organism = infer_from_hits(list(self._hits(iter(sample.items()))), reference.once(Clades)) if known else None
        planned = planned_search(reference, settings)
        self.search = replace(planned, engine_version=self.searcher.version, queries=queries.digest, organism=organism)

    def source(self, writer: HitsWriter) -> HitSource:
        """The search runs as the batches are asked for. Its graph is whole by the first one."""
        batches = self._first_level(writer)
        if self.settings.levels > 1 and not self.search.stored_neighbors:
            batches = self._after_deeper_levels(batches, writer)
        return HitSource(self.search, in_scoring_batches(batches), lambda: self._graph or self.reference.neighbors)

    def _hits(self, records: Iterator[tuple[str, str]]) -> Iterator[Hits]:
        batches = iter(lambda: dict(islice(records, self.searcher.engine.batch_size)), {})
        return self.searcher.first_level(batches, self.settings, self._repeats)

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
                reached[hits.best(self.settings.hits_per_level, MAX_EVALUE)["subject"]] = True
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
    write_arrow(path, {**about, "identical": to_lists(hits.identical), "excluded": to_lists(hits.excluded)})
    hits.rows.to_feather(path.with_suffix(".rows"))
    return path


def _taken_back(path: Path, proteins: int) -> Hits:
    about, rows = read_arrow(path), pd.read_feather(path.with_suffix(".rows"))
    entries = (from_lists(about[name], proteins) for name in ("identical", "excluded"))
    return Hits(about["id"].to_pylist(), about["sequence"].to_pylist(), rows, *entries)
