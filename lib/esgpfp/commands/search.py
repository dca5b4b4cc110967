from typing import TYPE_CHECKING

import click

from esgpfp.commands.options import ReferenceLike, Sequences, command, output, reference
from esgpfp.settings import FilePath, Resources, SearchSettings

if TYPE_CHECKING:
    from esgpfp.formats.results import Results


def search(
    queries: Sequences,
    *,
    reference: ReferenceLike,
    output: FilePath | None = None,
    settings: SearchSettings = SearchSettings(),
    resources: Resources = Resources(),
) -> "Results":
    """Find the homologs of proteins in a reference.

    Args:
        queries: A FASTA file, a dict of ids and sequences, or Biopython's SeqRecords.
        reference: The reference that `build` made.
        output: The table of hits.
            Without one, they are held in memory.
        settings: How to search.
        resources: Cores and memory.

    >>> found = api.search("test-data/queries.fasta", reference="test-data/reference")
    >>> found.hits.loc[1, ["query", "subject", "identity"]].tolist()
    ['A7UXE4', 'Q2HAN0', np.float64(0.927)]
    """
    from esgpfp.core.reference import Reference
    from esgpfp.formats.queries import Queries
    from esgpfp.formats.results import ResultWriter
    from esgpfp.search.run import SearchRun

    reference = Reference.of(reference)
    with ResultWriter(reference, [queries]) as writer:
        writer.open("hits", output)
        run = SearchRun(writer.enter_context(Queries(queries, settings.genetic_code)), reference, settings, resources)
        for _ in run.source(writer.start_hits(run.search)).batches:
            pass
    return writer.results


COMMAND = command(
    search, click.Argument(["queries"]), reference(), output("HITS"), settings=SearchSettings, resources=Resources
)
