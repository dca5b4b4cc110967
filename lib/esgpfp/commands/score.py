from pathlib import Path
from typing import TYPE_CHECKING

import click

from esgpfp.commands.options import ReferenceLike, ResultsLike, columns, command, file, output, reference
from esgpfp.runtime.errors import UsageError
from esgpfp.settings import FilePath, Resources, ScoreSettings

if TYPE_CHECKING:
    from esgpfp.formats.results import Results


def score(
    hits: ResultsLike,
    *,
    reference: ReferenceLike,
    output: FilePath | None = None,
    summary: FilePath | None = None,
    queries: FilePath | None = None,
    settings: ScoreSettings = ScoreSettings(),
    resources: Resources = Resources(),
) -> "Results":
    """Turn hits into predictions.

    HITS come from `search` or `predict`, or are a table from BLAST, PSI-BLAST, DIAMOND or MMseqs2.

    Args:
        hits: Results, their folder, or a table of hits.
        reference: The reference that `build` made.
        output: The table of predictions.
            Without one, they are held in memory.
        summary: Also write one row for each query.
        queries: The FASTA file behind hits that lack their queries' sequences, as other programs' do.
        settings: How to score.
        resources: Cores and memory.

    >>> top = api.ScoreSettings(method="top")
    >>> results = api.score("test-data/stored/hits.tsv", reference="test-data/reference", settings=top)
    >>> sorted(results.predictions.query("protein == 'Q63RL5' and aspect == 'MFO'")["name"])
    ['hydrolase activity', 'nickel cation binding', 'urease activity']
    """
    from esgpfp.core.reference import Reference
    from esgpfp.formats.results import Results, ResultWriter
    from esgpfp.methods.added_terms import AddedTerms
    from esgpfp.methods.scoring import Scorer

    if summary and output and Path(summary).resolve() == Path(output).resolve():
        raise UsageError("give --summary and -o different names")
    reference, searched = Reference.of(reference), Results.of(hits, "hits")
    with ResultWriter(
        reference, [*searched.tables.values(), queries, settings.fam, *settings.add_terms], searched
    ) as writer:
        writer.open("predictions", output)
        if summary or not output:
            writer.open("summary", summary)
        added = AddedTerms(settings.add_terms, reference.ontology)
        source = searched.open_hits(reference, queries)
        writer.write_scores(
            Scorer(reference, settings, source, added=added, resources=resources), source.search, resources
        )
    return writer.results


COMMAND = command(
    score,
    *(click.Argument(["hits"]), reference(), output("PREDICTIONS"), file("--summary"), file("--queries")),
    columns(),
    settings=ScoreSettings,
    resources=Resources,
)
