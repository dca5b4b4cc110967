from dataclasses import replace
from typing import TYPE_CHECKING

import click

from esgpfp.commands.options import ReferenceLike, Sequences, columns, command, output, reference
from esgpfp.settings import FilePath, Resources, ScoreSettings, SearchSettings

if TYPE_CHECKING:
    from esgpfp.formats.results import Results


def predict(
    queries: Sequences,
    *,
    reference: ReferenceLike,
    output: FilePath | None = None,
    searching: SearchSettings = SearchSettings(),
    scoring: ScoreSettings = ScoreSettings(),
    resources: Resources = Resources(),
) -> "Results":
    """Predict GO terms for proteins: search and score in one go.

    QUERIES are proteins, coding sequences, or a prokaryote's contigs.

    Args:
        queries: A FASTA file, a dict of ids and sequences, or Biopython's SeqRecords.
        reference: The reference that `build` made.
        output: A folder for summary.tsv, predictions.tsv and hits.tsv.
            Without one, the results are held in memory.
        searching: How to search.
        scoring: How to score.
        resources: Cores and memory.

    >>> lsm6 = "MENGATSQSEGKDPSGFLSEIIGNPVTVKLNSGVVYKGELQSVDGYMNIALEKTEEFINGVKRRSYGDAFVRGNNVMYISAD"
    >>> results = api.predict({"lsm6": lsm6}, reference="test-data/reference")
    >>> "RNA binding" in results.summary["molecular_function"][0]
    True
    """
    from esgpfp.core.hits import HitSource
    from esgpfp.core.reference import Reference
    from esgpfp.formats.queries import Queries
    from esgpfp.formats.results import ResultWriter
    from esgpfp.methods.added_terms import AddedTerms
    from esgpfp.methods.scoring import Scorer
    from esgpfp.search.run import SearchRun, planned_search

    reference = Reference.of(reference)
    # What scoring would refuse is refused before the search.
    planned = planned_search(reference, searching)
    plan = Scorer(reference, scoring, HitSource(planned, iter(()), lambda: None))
    if plan.method.levels == 1 and not planned.stored_neighbors:
        searching = replace(searching, levels=1)
    with ResultWriter(reference, [queries, scoring.fam, *scoring.add_terms]) as writer:
        writer.open_folder(output)
        added = AddedTerms(scoring.add_terms, reference.ontology)
        proteins = writer.enter_context(Queries(queries, searching.genetic_code))
        writer.write_genes(proteins)
        run = SearchRun(proteins, reference, searching, resources, plan.hit_list)
        source = run.source(writer.start_hits(run.search))
        writer.write_scores(Scorer(reference, scoring, source, added=added), source.search, resources)
    return writer.results


COMMAND = command(
    predict,
    *(click.Argument(["queries"]), reference(), output("DIR"), columns()),
    searching=SearchSettings,
    scoring=ScoreSettings,
    resources=Resources,
)
