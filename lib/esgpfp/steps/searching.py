"""`search`: sequences against a reference."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import numpy as np

from esgpfp.errors import examples
from esgpfp.formats import hits as hits_format
from esgpfp.formats.fasta import read_fasta
from esgpfp.formats.table import heading, open_output, reference_facts
from esgpfp.formats.text import TextFile
from esgpfp.hits import MAX_EVALUE, Search, searchable
from esgpfp.outputs import new_file
from esgpfp.progress import count, log, progress
from esgpfp.reference import NEIGHBORS, Reference
from esgpfp.search.levels import STORED_NEIGHBORS, Searcher
from esgpfp.search.process import scratch_folder
from esgpfp.search.repeats import Repeats
from esgpfp.settings import FilePath, Resources, SearchSettings

Batch = tuple[list[str], list[str]]


def search(
    queries: FilePath,
    *,
    reference: FilePath,
    output: FilePath,
    settings: SearchSettings = SearchSettings(),
    resources: Resources = Resources(),
) -> None:
    """Search a FASTA file's proteins, and the proteins that they hit, and write the hits."""
    with new_file(output, [queries, reference]) as staged:
        write_hits(queries, Reference(reference), staged, settings, resources)
    log.info(f"Wrote {output}")


def describe(reference: Reference, settings: SearchSettings, version: str = "") -> Search:
    stored = NEIGHBORS in reference.bundle and settings.hits_per_level <= STORED_NEIGHBORS
    return Search(settings, reference.manifest["engine"]["name"], version, stored)


def write_hits(
    queries: FilePath, reference: Reference, path: Path, settings: SearchSettings, resources: Resources
) -> None:
    searcher = Searcher(reference, resources)
    how = describe(reference, settings, searcher.version)
    start = heading("hits", {**reference_facts(reference), **hits_format.search_facts(how)}, hits_format.COLUMNS)
    reached = np.zeros(len(reference), bool)
    with _checked_queries(queries, searcher.engine.batch_size) as (batches, repeats), open_output(path, start) as file:
        log.info(f"Searching {count(len(repeats), 'protein')} against {len(reference):,} with {searcher.name}")
        with progress("Searching", len(repeats)) as advance:
            for hits in searcher.first_level(batches, settings, repeats):
                file.write(hits_format.first_level_text(hits, reference))
                reached[hits.best(settings.hits_per_level, MAX_EVALUE)["subject"]] = True
                advance(len(hits))
        if settings.levels > 1 and not how.stored_neighbors:
            log.info(f"Searching from the {count(reached.sum(), 'protein')} hit (`build --neighbors` saves this step)")
            for level, rows in searcher.deeper_levels(reached, settings):
                file.write(hits_format.deeper_level_text(level, rows, reference))


@contextmanager
def _checked_queries(path: FilePath, batch_size: int) -> Iterator[tuple[Iterator[Batch], Repeats]]:
    """Read the whole file before any search starts, so that a fault shows at once, and keep it on disk."""
    unsearchable: list[str] = []
    with scratch_folder() as folder, (folder / "queries").open("w+", encoding="utf-8") as spool:

        def sequences() -> Iterator[str]:
            for record in read_fasta(TextFile(path)):
                spool.write(f"{record.id} {record.sequence}\n")
                if not searchable(record.sequence):
                    unsearchable.append(record.id)
                yield record.sequence

        def batches() -> Iterator[Batch]:
            spool.seek(0)
            while records := [line[:-1].split(" ") for line in islice(spool, batch_size)]:
                yield [name for name, _ in records], [sequence for _, sequence in records]

        repeats = Repeats(sequences())
        if unsearchable:
            number = count(len(unsearchable), "record")
            log.info(f"{path}: not searching {number} empty or too short, such as {examples(unsearchable)}")
        yield batches(), repeats
