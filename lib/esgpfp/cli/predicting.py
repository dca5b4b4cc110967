"""Commands that lead from sequences to predictions."""

from typing import Any

import click

from esgpfp.cli import options
from esgpfp.cli.options import take
from esgpfp.settings import Resources, ScoreSettings, SearchSettings


@click.command()
@click.option("-o", "--output", metavar="DIR", default="esgpfp-demo", help="Where to put the results.")
@options.threads
def demo(**given: Any) -> None:
    """Run every step on a small slice of Swiss-Prot."""
    from esgpfp.steps import demo

    click.echo(demo.demo(resources=take(Resources, given), **given))


@click.command()
@click.argument("queries")
@options.reference()
@options.output("DIR", "Folder for predictions.tsv, summary.tsv and hits.tsv.")
@options.searching
@options.scoring
@options.resources
def predict(**given: Any) -> None:
    """Predict GO terms for a FASTA file: search and score in one go."""
    from esgpfp.steps import scoring

    searching, settings = take(SearchSettings, given), take(ScoreSettings, given)
    scoring.predict(searching=searching, scoring=settings, resources=take(Resources, given), **given)


@click.command()
@click.argument("queries")
@options.reference()
@options.output("HITS", "The table of hits.")
@options.searching
@options.resources
def search(**given: Any) -> None:
    """Find the homologs of a FASTA file's proteins in a reference."""
    from esgpfp.steps import searching

    searching.search(settings=take(SearchSettings, given), resources=take(Resources, given), **given)


@click.command()
@click.argument("hits")
@options.reference()
@options.output("PREDICTIONS", "The table of predictions.")
@options.file("--summary", "Also write one row for each query.")
@options.imported_queries
@options.scoring
@options.resources
def score(**given: Any) -> None:
    """Turn hits into predictions.

    HITS comes from `esgpfp search`, or is a table from BLAST, PSI-BLAST, DIAMOND or MMseqs2.
    """
    from esgpfp.steps import scoring

    scoring.score(settings=take(ScoreSettings, given), resources=take(Resources, given), **given)


COMMANDS = [demo, predict, search, score]
