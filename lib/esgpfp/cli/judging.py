"""Commands that make a benchmark and score methods on one."""

from typing import Any

import click

from esgpfp.cli import options
from esgpfp.cli.options import setting, take
from esgpfp.settings import (
    ENGINES,
    EVIDENCE_FILTERS,
    MODES,
    PRESETS,
    PROPAGATIONS,
    BenchmarkSettings,
    EvaluateSettings,
    Resources,
)


@click.command()
@click.argument("predictions", nargs=-1, required=True)
@options.file("--truth", "GAF, or a table of proteins and terms.", required=True)
@options.file("--ontology", "The Gene Ontology.")
@options.reference(required=False, text="A reference, for its ontology and term frequencies.")
@options.output("DIR", "Folder for summary.tsv, curves.tsv and the other tables.")
@click.option("--name", "names", multiple=True, help="A method's name, once for each file.  [default: the file's]")
@click.option("--evidence", type=click.Choice(EVIDENCE_FILTERS), default="all", help="Which of the truth to count.")
@options.file("--annotations", "Take term frequencies from these.  [default: the reference's, else the truth's]")
@options.file("--ia", "Information accretion: term and weight.  [default: from the term frequencies]")
@options.file("--write-ia", "Write the information accretion that was used.")
@options.file("--known", "Terms known beforehand, which leave both truth and predictions.")
@click.option("--preset", type=click.Choice(list(PRESETS)), default="cafa2", help="Sets the next four options.")
@click.option("--propagation", type=click.Choice(PROPAGATIONS), help="[cafa2: max, kaggle: fill]")
@click.option("--step", type=float, help="Between thresholds.  [cafa2: 0.01, kaggle: 0.001]")
@click.option("--max-terms", type=int, help="For each protein and aspect.  [cafa2: all, kaggle: 500]")
@click.option("--roots/--no-roots", default=None, help="Count the three root terms.  [cafa2: no, kaggle: yes]")
@setting(EvaluateSettings, "mode", MODES, "Average over all proteins, or over those with a prediction.")
@click.option(
    "--cutoff",
    "cutoffs",
    type=float,
    multiple=True,
    default=EvaluateSettings.cutoffs,
    help="For the papers' measures; may be repeated.",
)
@setting(EvaluateSettings, "min_positives", int, "Proteins that a term needs to have an AUC.")
@setting(EvaluateSettings, "bootstrap", int, "Resamples for 95% intervals and paired tests; CAFA2 used 10000.")
@setting(EvaluateSettings, "seed", int, "For the resamples.")
@options.file("--groups", "Protein and group, such as species: results for each group.")
@setting(EvaluateSettings, "per_protein", bool, "Write a row for each protein.")
@setting(EvaluateSettings, "by_depth", bool, "Write PFP's specificity and coverage by GO depth.")
@options.file("--domains", "Protein and Pfam family, for domain recall.")
@options.file("--pfam2go", "InterPro's mapping, for domain recall.")
@options.file("--plot", "Draw the curves, as .pdf or .png.")
@options.resources
def evaluate(preset: str, **given: Any) -> None:
    """Score prediction files, ours or anyone's, against a truth."""
    from esgpfp.steps import evaluating

    chosen = {name: given.pop(name) for name in EvaluateSettings.__dataclass_fields__}
    settings = EvaluateSettings.preset(preset, **{name: value for name, value in chosen.items() if value is not None})
    summary = evaluating.evaluate(settings=settings, resources=take(Resources, given), **given)
    shown = ["fmax", "wfmax", "smin", "coverage", "funsim"]
    table = summary[summary["metric"].isin(shown)].pivot_table(
        "value", ["method", "aspect"], "metric", "first", sort=False
    )
    click.echo(table[shown].reset_index().to_string(index=False, float_format="{:.3f}".format))


@click.command()
@options.file("--sequences", "Protein FASTA, or a UniProt flat file.", required=True)
@options.file("--annotations", "As for `build`. In a time split, the earlier release.")
@options.file("--ontology", "The Gene Ontology.", required=True)
@options.output("DIR", "Folder for the targets, the truth, and the files to build a reference from.")
@options.file("--later", "Time split: a later release of the annotations.")
@setting(BenchmarkSettings, "date", str, "Time split of one GAF: rows after this day are new.", metavar="YYYY-MM-DD")
@setting(
    BenchmarkSettings,
    "evidence",
    EVIDENCE_FILTERS,
    "What counts as truth.  [default: all; experimental in a time split]",
)
@click.option("--species", type=int, multiple=True, help="An NCBI id; may be repeated.  [default: all]")
@setting(BenchmarkSettings, "per_species", int, "Hold-out: targets for each species.")
@setting(BenchmarkSettings, "seed", int, "Hold-out: chooses the targets.")
@setting(BenchmarkSettings, "require_hit", bool, "Hold-out: only targets with an annotated hit below E = 0.01.")
@setting(BenchmarkSettings, "max_identity", float, "Hold-out: only targets with no significant hit above this, 0 to 1.")
@setting(BenchmarkSettings, "engine", ENGINES, "For the two rules above.  [default: as for `build`]")
@options.resources
def benchmark(**given: Any) -> None:
    """Make a fair test set: a seeded hold-out, or a CAFA time split."""
    from esgpfp.steps import benchmarking

    benchmarking.benchmark(settings=take(BenchmarkSettings, given), resources=take(Resources, given), **given)


COMMANDS = [evaluate, benchmark]
