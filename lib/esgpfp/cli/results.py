"""Commands that show predictions or hand them on."""

from typing import Any

import click

from esgpfp.cli import options
from esgpfp.cli.options import setting, take
from esgpfp.errors import InputError
from esgpfp.settings import (
    EXPORT_CONFIDENCES,
    EXPORT_FORMATS,
    EXPORT_TERMS,
    SUBMISSION_FORMATS,
    ExportSettings,
    ScoreSettings,
)


@click.command()
@click.argument("predictions")
@options.reference()
@options.output("FILE", "The file to write.")
@click.option("--format", type=click.Choice(EXPORT_FORMATS), required=True)
@setting(ExportSettings, "author", str, "cafa: the team's name.")
@setting(ExportSettings, "model", int, "cafa: the model's number, 1 to 3.")
@setting(ExportSettings, "keywords", str, "cafa: keywords with commas between.  [default: the method's]")
@setting(ExportSettings, "zip", bool, "cafa: a zip with a file for each taxon, as when FILE ends in .zip.")
@options.file("--taxa", "cafa: target and taxon, for ids that do not show it.")
@setting(ExportSettings, "cafa_round", int, "cafa: before round 4, file names lack _go.")
@setting(ExportSettings, "max_terms", int, "cafa, kaggle: terms for each target.")
@setting(ExportSettings, "confidence", EXPORT_CONFIDENCES, "gaf, pairs, topgo, gmt: the lowest confidence to keep.")
@setting(ExportSettings, "terms", EXPORT_TERMS, "[default: ancestors for pairs and gmt, specific for gaf and topgo]")
@options.file("--genes", "gaf, pairs, topgo, gmt: protein and gene, to merge isoforms.")
@setting(ExportSettings, "taxon", int, "gaf: the organism's NCBI id.")
def export(**given: Any) -> None:
    """Write predictions for CAFA or for an enrichment tool."""
    from esgpfp.steps import exporting

    exporting.export(settings=take(ExportSettings, given), **given)


@click.command()
@click.argument("submission")
@click.option("--format", type=click.Choice(SUBMISSION_FORMATS), help="[default: cafa if it has a header]")
@options.file("--ontology", "Also check that each term is in this ontology.")
@options.reference(required=False, text="Or in this reference's.")
def validate(**given: Any) -> None:
    """Check a CAFA or Kaggle submission, plain or zipped."""
    from esgpfp.steps import validating

    problems = validating.validate(**given)
    for problem in problems:
        click.echo(problem, err=True)
    if problems:
        raise InputError("the submission is not valid; mend the lines above")
    click.echo("The submission is valid.")


@click.command()
@click.argument("predictions")
@options.file("--hits", "The hits behind the predictions.", required=True)
@options.reference()
@options.output("FILE.pdf", "The report.")
@click.option(
    "--protein",
    "proteins",
    metavar="ID",
    multiple=True,
    help="Show it in detail; may be repeated.  [default: all, if there are 10 or fewer]",
)
@click.option("--slim", metavar="FILE|NAME", help="A GO slim, or a subset of the ontology.  [default: goslim_generic]")
@options.file("--fam", "The FAM behind the predictions, if it is not the reference's.")
@options.imported_queries
def report(**given: Any) -> None:
    """Draw a PDF report of a proteome, and of chosen proteins."""
    from esgpfp.steps import reporting

    reporting.report(**given)


@click.command()
@click.argument("protein")
@click.argument("term")
@options.file("--hits", "The hits to score.", required=True)
@options.reference()
@options.file("--predictions", "Use this file's method and settings, in place of the options below.")
@options.imported_queries
@options.scoring
def explain(**given: Any) -> None:
    """Say why PROTEIN got its score for TERM, a GO id or name."""
    from esgpfp.steps import explaining

    click.echo(explaining.explain(settings=take(ScoreSettings, given), **given))


COMMANDS = [report, explain, export, validate]
