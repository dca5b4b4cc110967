from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from esgpfp.commands.options import ReferenceLike, ResultsLike, columns, command, file, output, plot_format, reference
from esgpfp.runtime.outputs import new_file, new_files
from esgpfp.runtime.progress import log
from esgpfp.settings import EVIDENCE_FILTERS, PRESETS, EvaluateSettings, FilePath, Resources, dashed, listed

if TYPE_CHECKING:
    import pandas as pd


def evaluate(
    predictions: "ResultsLike | Sequence[ResultsLike]",
    *,
    truth: FilePath,
    output: FilePath | None = None,
    ontology: FilePath | None = None,
    reference: "ReferenceLike | None" = None,
    names: Sequence[str] = (),
    evidence: str = "all",
    annotations: FilePath | None = None,
    ia: FilePath | None = None,
    known: FilePath | None = None,
    groups: FilePath | None = None,
    domains: FilePath | None = None,
    pfam2go: FilePath | None = None,
    write_ia: FilePath | None = None,
    plot: FilePath | None = None,
    settings: EvaluateSettings = EvaluateSettings(),
    resources: Resources = Resources(),
) -> "pd.DataFrame":
    """Score predictions, ours or anyone's, against a truth.

    Args:
        predictions: Results, folders or files, one for each method. The result is the summary of their measures.
        truth: GAF, or a table of proteins and terms.
        output: A folder for summary.tsv, curves.tsv and the other tables.
        ontology: The Gene Ontology.
        reference: A reference, for its ontology and term frequencies.
        names: A method's name, once for each file.  [default: the file's]
        evidence: Which of the truth to count.
        annotations: Take term frequencies from these.  [default: the reference's, else the truth's]
        ia: Information accretion: term and weight.  [default: from the term frequencies]
        known: Terms known beforehand, which leave both truth and predictions.
        groups: Protein and group, such as species: results for each group.
        domains: Protein and Pfam family, for domain recall.
        pfam2go: InterPro's mapping, for domain recall.
        write_ia: Write the information accretion that was used.
        plot: Draw the curves, as .pdf or .png.
        settings: The rules, and the extras to compute.
        resources: Cores and memory.

    >>> measures = api.evaluate("test-data/stored", truth="test-data/truth.tsv", reference="test-data/reference")
    >>> measures.query("aspect == 'MFO' and metric == 'proteins'")["value"].item()
    5.0
    """
    from esgpfp.core.reference import Reference
    from esgpfp.evaluation import inputs
    from esgpfp.evaluation.tables import TABLES, evaluation_tables
    from esgpfp.formats import two_columns
    from esgpfp.formats.results import Results
    from esgpfp.formats.table import reference_header, write_frame

    kind = plot and plot_format(plot)
    runs = [Results.of(own, "predictions") for own in listed(predictions)]
    names, opened = inputs.method_names(runs, listed(names)), Reference.of(reference) if reference else None
    files = inputs.TruthFiles(truth, evidence, ontology, annotations, ia, known, domains, pfam2go)
    given = [*(run.tables["predictions"] for run in runs), truth, ontology, annotations, ia, known, domains, pfam2go]
    given += [reference, groups]
    with ExitStack() as stack:
        staged_plot, staged_ia = (
            stack.enter_context(new_file(path, given)) if path else None for path in (plot, write_ia)
        )
        kinds = {f"{name}.tsv": f"evaluation-{name}" for name in TABLES}
        optional = kinds.keys() - {"summary.tsv", "curves.tsv", "terms.tsv"}
        folder = None if output is None else stack.enter_context(new_files(output, kinds, given, optional))
        evaluator, proteins = files.read(opened, settings, resources.workers)
        methods = inputs.read_methods(runs, names, proteins, evaluator.ontology)
        tables = evaluation_tables(methods, evaluator, proteins, inputs.group_members(groups, proteins))
        if folder:
            rules = ("propagation", "step", "max_terms", "roots", "by_knowledge", "mode", "bootstrap", "seed")
            header = {**(reference_header(opened) if opened else {}), "go-release": evaluator.ontology.release}
            header |= {dashed(name): getattr(settings, name) or "no" for name in rules}
            header["ia"] = "from a file" if ia else "computed"
            for name, table in tables.items():
                write_frame(folder / f"{name}.tsv", f"evaluation-{name}", header, table)
        if staged_ia:
            two_columns.write_ia(staged_ia, evaluator.ia, evaluator.ontology)
        if staged_plot:
            from esgpfp.report.curves import plot_curves

            plot_curves(staged_plot, str(kind), tables["curves"], tables["summary"])
    if output is not None:
        log.info(f"Wrote {', '.join(f'{name}.tsv' for name in tables)} to {output}")
    return tables["summary"]


def _evaluate(preset: str, settings: EvaluateSettings, **given: Any) -> str:
    source = click.get_current_context().get_parameter_source
    unset = {name: own for name, own in PRESETS[preset].items() if source(name) == click.core.ParameterSource.DEFAULT}
    summary = evaluate(settings=replace(settings, **unset), **given)
    shown = ["fmax", "wfmax", "smin", "coverage", "funsim", "confident_f"]
    rows = summary[summary["metric"].isin(shown)]
    table = rows.pivot_table("value", ["method", "aspect"], "metric", "first", sort=False)
    return table[shown].reset_index().to_string(index=False, float_format="{:.3f}".format)


COMMAND = command(
    evaluate,
    *(click.Argument(["predictions"], nargs=-1, required=True), file("--truth", required=True), output("DIR")),
    *(file("--ontology"), reference(required=False), file("--name", "names", metavar="TEXT", multiple=True)),
    click.Option(["--evidence"], type=click.Choice(EVIDENCE_FILTERS), default="all"),
    *map(file, ("--annotations", "--ia", "--write-ia", "--known", "--groups", "--domains", "--pfam2go", "--plot")),
    columns(),
    click.Option(["--preset"], type=click.Choice(PRESETS), default="cafa2", help="Sets the next five options."),
    run=_evaluate,
    settings=EvaluateSettings,
    resources=Resources,
)
