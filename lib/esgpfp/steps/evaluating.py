"""`evaluate`: any number of prediction files against one truth."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import pandas as pd
import pyarrow as pa

from esgpfp.annotations import Annotations, Ledger
from esgpfp.arrays import Array, Matrix, matrix, one_hot, positions, to_numpy
from esgpfp.errors import InputError, UsageError, examples
from esgpfp.evaluation import information, papers
from esgpfp.evaluation.evaluator import Evaluator
from esgpfp.evaluation.tables import TABLES, evaluation_tables
from esgpfp.evaluation.tallies import Truth
from esgpfp.formats import two_columns
from esgpfp.formats.annotation_rows import read_annotations
from esgpfp.formats.obo import read_ontology
from esgpfp.formats.score_rows import read_models
from esgpfp.formats.table import reference_facts, write_frame
from esgpfp.ontology import Ontology
from esgpfp.outputs import new_file, new_files
from esgpfp.progress import log
from esgpfp.reference import Reference
from esgpfp.scores import Scores
from esgpfp.settings import (
    EVIDENCE_FILTERS,
    PLOT_FORMATS,
    EvaluateSettings,
    FilePath,
    Resources,
    listed,
    require_choice,
)

_FILES = {f"{name}.tsv": f"evaluation-{name}" for name in TABLES}
_STATED_SETTINGS = ("propagation", "step", "max_terms", "roots", "mode", "bootstrap", "seed")


def evaluate(
    predictions: FilePath | Sequence[FilePath],
    *,
    truth: FilePath,
    output: FilePath,
    ontology: FilePath | None = None,
    reference: FilePath | None = None,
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
) -> pd.DataFrame:
    """Write the tables to the folder `output`, and give the summary.

    Term frequencies come from `annotations`, else from the reference, else from the truth itself.
    """
    if (domains is None) != (pfam2go is None):
        raise UsageError("domain recall needs both --domains and --pfam2go")
    require_choice("evidence", evidence, EVIDENCE_FILTERS)
    plot_format = plot and Path(plot).suffix.lower().removeprefix(".")
    if plot and plot_format not in PLOT_FORMATS:
        raise UsageError("the name after --plot must end in .pdf or .png")
    files = listed(predictions)
    names = _method_names(files, listed(names))
    inputs = [*files, truth, ontology, reference, annotations, ia, known, groups, domains, pfam2go]

    with ExitStack() as stack:
        staged_plot, staged_ia = (
            stack.enter_context(new_file(path, inputs)) if path else None for path in (plot, write_ia)
        )
        folder = stack.enter_context(new_files(output, _FILES, inputs))
        opened = Reference(reference) if reference else None
        graph = _ontology(ontology, opened)
        true = read_annotations(truth, graph, evidence=evidence)
        background = _background(annotations, opened, true, graph)
        weights = two_columns.read_ia(ia, graph) if ia else information.accretion(background, graph)
        similarity = papers.Similarity(graph, information.frequencies(background, graph))
        of_term, of_protein = _families(domains, pfam2go, true.proteins, graph) if domains and pfam2go else (None, None)
        answers = Truth(true.terms, _known_terms(known, true.proteins, graph), of_protein)
        evaluator = Evaluator(graph, answers, settings, weights, similarity, of_term, resources.workers)

        methods = _read_methods(files, names, true.proteins, graph)
        tables = evaluation_tables(methods, evaluator, true.proteins, _group_members(groups, true.proteins))
        rules = {name.replace("_", "-"): getattr(settings, name) or "no" for name in _STATED_SETTINGS}
        origin = {**(reference_facts(opened) if opened else {}), "go-release": graph.release}
        facts = {**origin, **rules, "ia": "from a file" if ia else "computed"}
        for name, table in tables.items():
            write_frame(folder / f"{name}.tsv", f"evaluation-{name}", facts, table)
        if staged_ia:
            two_columns.write_ia(staged_ia, weights, graph)
        if staged_plot:
            from esgpfp.report.curves import plot_curves

            plot_curves(staged_plot, str(plot_format), tables["curves"], tables["summary"])
    log.info(f"Wrote {', '.join(f'{name}.tsv' for name in tables)} to {output}")
    return tables["summary"]


def _ontology(path: FilePath | None, reference: Reference | None) -> Ontology:
    if path is not None:
        return read_ontology(path)
    if reference is None:
        raise UsageError("give --ontology or -r")
    return reference.ontology


def _method_names(predictions: Sequence[FilePath], names: Sequence[str]) -> list[str]:
    """File names without endings; with their folders, or with numbers, where that tells them apart."""
    if not predictions or (names and len(names) != len(predictions)):
        raise UsageError("give at least one predictions file, and one --name for each or none")
    chosen = [" ".join(name.split()) or "unnamed" for name in names]
    if not names:
        paths = [Path(path).absolute() for path in predictions]
        chosen = [re.sub(r"(\.(tsv|txt|csv|tab|gaf|zip|gz|bz2|xz|zst))+$", "", path.name) for path in paths]
        if len(set(chosen)) < len(chosen):
            chosen = [f"{path.parent.name}/{name}" for path, name in zip(paths, chosen, strict=True)]
    return [name if chosen.count(name) == 1 else f"{name} ({number})" for number, name in enumerate(chosen, 1)]


def _read_methods(
    predictions: Sequence[FilePath], names: Sequence[str], proteins: pa.Array, ontology: Ontology
) -> Iterator[tuple[str, Matrix]]:
    for path, name in zip(predictions, names, strict=True):
        for model, blocks in read_models(path).items():
            ledger = Ledger(path)
            units = Scores.collect(blocks, ontology, ledger, proteins).units
            ledger.report()
            yield f"{name} {model}".strip(), units


def _background(
    annotations: FilePath | None, reference: Reference | None, truth: Annotations, ontology: Ontology
) -> Matrix:
    if annotations:
        return read_annotations(annotations, ontology).terms
    if reference is None:
        log.info("Term frequencies are the truth's own; --annotations or -r gives a wider background")
        return truth.terms
    if reference.ontology is ontology:
        return reference.annotations.terms
    return reference.annotations.terms @ one_hot(ontology.find(reference.ontology.ids), len(ontology))


def _known_terms(path: FilePath | None, proteins: pa.Array, ontology: Ontology) -> Matrix:
    if path is None:
        return Matrix((len(proteins), len(ontology)), dtype=bool)
    known = read_annotations(path, ontology)
    rows = positions(proteins, known.proteins)
    if (rows < 0).all():
        ids = examples(to_numpy(known.proteins[:3])), examples(to_numpy(proteins[:3]))
        raise InputError("names proteins like {}, and the truth like {}; use the same ids in both".format(*ids), path)
    return ontology.propagate(one_hot(rows, len(known.proteins)) @ known.terms)


def _group_members(path: FilePath | None, proteins: pa.Array) -> dict[str, Array]:
    if path is None:
        return {}
    values = two_columns.values_for(to_numpy(proteins), path, "group")
    return {str(group): rows for group, rows in values.groupby(values.to_numpy()).indices.items()}


def _families(domains: FilePath, pfam2go: FilePath, proteins: pa.Array, ontology: Ontology) -> tuple[Matrix, Matrix]:
    """Term x Pfam family, and protein x family."""
    mapping, own = two_columns.read_pfam2go(pfam2go, ontology), two_columns.read_values(domains, "Pfam family")
    own = own.assign(protein=positions(own["protein"], proteins), family=own["value"].str.findall(r"PF\d+"))
    own = own[own["protein"] >= 0].explode("family").dropna()
    if own.empty:
        raise InputError(
            "gives no protein of the truth a Pfam family; put the protein first, then ids like PF00069", domains
        )
    codes, families = pd.factorize(pd.concat([mapping["family"], own["family"].astype(str)]))
    of_term = matrix(mapping["term"], codes[: len(mapping)], True, (len(ontology), len(families)))
    return of_term, matrix(own["protein"], codes[len(mapping) :], True, (len(proteins), len(families)))
