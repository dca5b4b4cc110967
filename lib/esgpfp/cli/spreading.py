"""Commands for spreading a job over machines."""

from typing import Any

import click

from esgpfp.cli import options
from esgpfp.cli.options import take
from esgpfp.settings import DEFAULT_PARTS, Resources


@click.command()
@click.argument("queries", required=False)
@options.reference(required=False, text="Split this reference's sequences instead, for `neighbors`.")
@options.output("DIR", "A new folder for the parts.")
@click.option("--parts", type=int, default=DEFAULT_PARTS, help="How many.")
def split(**given: Any) -> None:
    """Cut a FASTA file into parts."""
    from esgpfp.steps import spreading

    spreading.split(**given)


@click.command()
@click.argument("tables", nargs=-1, required=True)
@options.output("FILE", "The joined table.")
def merge(**given: Any) -> None:
    """Join the predictions, summaries or hits of the parts."""
    from esgpfp.steps import spreading

    spreading.merge(**given)


@click.command()
@click.argument("part")
@options.reference()
@options.output("SHARD", "The neighbors of this part, for `build --from --neighbor-shard`.")
@options.resources
def neighbors(**given: Any) -> None:
    """Find the neighbors of one part of a reference, from `split -r`."""
    from esgpfp.steps import spreading

    spreading.neighbors(resources=take(Resources, given), **given)


COMMANDS = [split, merge, neighbors]
